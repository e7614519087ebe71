"""What the pages show of a document. All of it is made from the original, when first asked for."""
