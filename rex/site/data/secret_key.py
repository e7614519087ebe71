"""The key that Django signs with: made on first use, and kept with the data."""

import secrets
from pathlib import Path


def secret_key(folder: Path) -> str:
    """Return the key that is kept in the folder, and make one first if there is none."""
    path = folder / "secret-key"
    path.touch(mode=0o600)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text()
