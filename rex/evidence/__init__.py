"""From scores to evidence: calibration, error rates, validation and the verbal scale.

A *trial* is a comparison whose answer is known. In a *same-writer* trial, one person wrote both
sides, and in a *different-writer* trial, two did. Likelihood ratios are given as their log10.
"""
