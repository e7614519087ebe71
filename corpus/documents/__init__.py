"""A document's life: its original, its measurements, and its deletion."""
