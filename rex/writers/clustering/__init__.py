"""Sort pages or lines into hands without labels: a tree, a map, and points of change."""
