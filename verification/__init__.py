"""The app for writer identification, cases, reports and validation."""
