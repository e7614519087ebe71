"""Find the documents, or the letters, that are most like a query, and show why they are."""
