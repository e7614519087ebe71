"""Sorting a collection into hands: its piles, and its stints along pages or lines."""
