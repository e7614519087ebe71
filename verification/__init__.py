"""The app for writer identification and for signatures."""
