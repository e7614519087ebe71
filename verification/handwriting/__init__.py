"""Comparison of handwriting in the site: its populations, its findings and its validation."""
