"""Runs on a collection: identifying its writers, reviewing that, and evaluating it."""
