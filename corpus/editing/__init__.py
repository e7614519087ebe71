"""Changes to how pages are measured and who wrote their parts. Each one can be undone."""
