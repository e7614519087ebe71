"""From scores to evidence: calibration, error rates and the verbal scale."""
