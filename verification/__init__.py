"""The app for writer identification: runs, their review, and their evaluation."""
