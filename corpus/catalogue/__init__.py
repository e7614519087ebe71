"""A collection as arrays in memory, and ranking, filtering and exporting it."""
