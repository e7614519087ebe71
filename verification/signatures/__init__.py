"""Signatures in the site: their findings, the drawings that explain them, and evaluations."""
