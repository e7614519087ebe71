"""Shapes to experiment on, and the lessons that show what the orientation instrument sees."""
