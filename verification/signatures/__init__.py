"""Signature cases and their evaluation, in the site."""
