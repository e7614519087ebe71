"""Ask a IIIF image service, of version 1, 2 or 3, for a size that it offers."""

import math
from typing import Any

# These are pixels of an image's longer side. Small book hands need the preferred size, and more
# adds nothing. A size that the service lists is taken instead if it lies within the bounds.
PREFERRED_SIDE = 3200
MIN_LISTED_SIDE = 2000
MAX_LISTED_SIDE = 1.5 * PREFERRED_SIDE


def image_address(service: str, info: dict[str, Any]) -> str:
    """Make the address of the whole image, at the best size that its `info.json` allows.

    Raises `LookupError`, `TypeError` or `ValueError` if `info` is not an `info.json`.
    """
    context = f"{info.get('@context')} {info.get('type')}"
    is_version_3 = "image/3" in context or "Service3" in context
    is_version_1 = "image/1" in context or "1.1" in context
    size = _size_parameter(info, is_version_3)
    quality = "native" if is_version_1 else "default"
    return f"{service}/full/{size}/0/{quality}.jpg"


def _size_parameter(info: dict[str, Any], is_version_3: bool) -> str:
    # In version 2, the profile is a list of the compliance level and of further properties.
    profile = info.get("profile")
    profiles = profile if isinstance(profile, list) else [profile]
    properties = info | next((part for part in profiles if isinstance(part, dict)), {})
    can_resize = "level0" not in str(profiles[0]) or "sizeByW" in str(properties)

    width = int(info["width"])
    height = int(info["height"])
    max_scale = _max_scale(properties, width, height)
    listed = sorted((int(size["width"]), int(size["height"])) for size in info.get("sizes") or [])
    suitable = [
        size
        for size in listed
        if MIN_LISTED_SIDE <= max(size) <= MAX_LISTED_SIDE and size[0] <= width * max_scale
    ]
    if not suitable and not can_resize and max_scale < 1:
        suitable = listed  # The full size is not allowed, and no other can be asked for.
    if suitable:
        listed_width, listed_height = suitable[-1]
        return f"{listed_width},{listed_height}" if is_version_3 else f"{listed_width},"

    scale = min(max_scale, PREFERRED_SIDE / max(width, height))
    if can_resize and scale < 1:
        return f"{int(width * scale)},"
    return "max" if is_version_3 else "full"


def _max_scale(properties: dict[str, Any], width: int, height: int) -> float:
    """Find the largest scale, up to 1, that the service's limits allow."""
    max_width = properties.get("maxWidth", math.inf)
    max_height = properties.get("maxHeight", max_width)
    max_area = properties.get("maxArea", math.inf)
    return min(1, max_width / width, max_height / height, math.sqrt(max_area / (width * height)))
