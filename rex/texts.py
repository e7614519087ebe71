"""Text from outside, made fit to keep."""


def storable(text: str) -> str:
    """Without NUL, which PostgreSQL refuses, or the stray bytes of a badly encoded file name."""
    return text.encode(errors="replace").decode().replace("\0", "")
