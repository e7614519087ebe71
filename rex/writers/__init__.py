"""Who wrote this: handprints, and searching, grouping and identifying by them."""
