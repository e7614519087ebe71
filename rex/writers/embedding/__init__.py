"""From the ink of a page to its embedding, and on to coordinates that suit a collection."""
