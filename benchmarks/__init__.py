"""Each module prints ratios to a baseline of the same run: `python -m benchmarks.NAME`."""
