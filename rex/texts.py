"""Make text from outside fit to be stored."""


def storable(text: str) -> str:
    """Remove NUL, which PostgreSQL refuses, and put "?" for the stray bytes of a file's name."""
    return text.encode(errors="replace").decode().replace("\0", "")
