"""Ask an image service, of version 1, 2 or 3, for a size that it offers."""

import math
from typing import Any

WANTED = 3200  # px of the longer side: small book hands need it, and more adds nothing
ENOUGH = 2000


def image_address(service: str, info: dict[str, Any]) -> str:
    """Raises `LookupError`, `TypeError` or `ValueError` if `info` is no `info.json`."""
    profile = info.get("profile")
    parts = profile if isinstance(profile, list) else [profile]
    limits = info | next((own for own in parts if isinstance(own, dict)), {})
    context = f"{info.get('@context')} {info.get('type')}"
    third, first = (
        "image/3" in context or "Service3" in context,
        "image/1" in context or "1.1" in context,
    )
    width, height = int(info["width"]), int(info["height"])
    widest = limits.get("maxWidth", math.inf)
    allowed = min(
        1,
        widest / width,
        limits.get("maxHeight", widest) / height,
        math.sqrt(limits.get("maxArea", math.inf) / (width * height)),
    )
    scale = min(allowed, WANTED / max(width, height))
    listed = sorted((int(own["width"]), int(own["height"])) for own in info.get("sizes") or [])
    offered = [
        own for own in listed if ENOUGH <= max(own) <= 1.5 * WANTED and own[0] <= width * allowed
    ]
    scales = "level0" not in str(parts[0]) or "sizeByW" in str(limits)
    if offered or (not scales and allowed < 1 and listed):
        across, down = (offered or listed)[-1]
        size = f"{across},{down if third else ''}"
    elif scales and scale < 1:
        size = f"{int(width * scale)},"
    else:
        size = "max" if third else "full"
    return f"{service}/full/{size}/0/{'native' if first else 'default'}.jpg"
