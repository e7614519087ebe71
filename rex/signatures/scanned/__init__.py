"""Signatures as images."""
