"""The versions of the methods, which every stored figure carries."""

# Raise this with any change that moves a measured value. Stored documents are then measured again.
# `tests/rex/test_version.py` fails when a value moves and this stays as it is.
PIPELINE = 3
# Raise this with any change that moves a likelihood ratio. Results record it, and never change.
CALIBRATION = 2
