"""Instruments turn ink into distributions, kept apart for each patch of the page."""
