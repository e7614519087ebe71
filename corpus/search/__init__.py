"""Finding documents: by similar hands, by a question in words, and by a sketch."""
