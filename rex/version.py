"""The version of the measuring pipeline, which every stored figure carries."""

# Raise this with any change that moves a measured value. Stored documents are then measured again.
PIPELINE = 2
