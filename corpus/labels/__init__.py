"""Writers and metadata: read from a table, matched to files, and put on documents."""
