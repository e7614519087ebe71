"""The app for writer identification and signatures. It has no pages yet."""
