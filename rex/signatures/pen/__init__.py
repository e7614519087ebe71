"""Signatures as recordings of a pen."""
