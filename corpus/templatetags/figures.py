"""Numbers in templates: `descriptor|words:value`, `descriptor|figures:value`, shares and lines."""

from itertools import pairwise

from django import template

from corpus.pictures.svg import format_svg_points
from rex.descriptors import Descriptor

# These parameters belong to one list of results, and lose their meaning when a filter is removed.
TRANSIENT_PARAMETERS = ("page", "asked", "unknown", "match")

register = template.Library()
register.filter("words", Descriptor.in_words)
register.filter("figures", Descriptor.in_figures)


@register.filter
def margin(descriptor: Descriptor, uncertainty: float) -> str:
    """Write an uncertainty after a ± sign. It is never rounded down to zero."""
    decimals = descriptor.decimals
    visible_uncertainty = max(uncertainty, 10**-decimals)
    return f"±\N{NO-BREAK SPACE}{visible_uncertainty:.{decimals}f}"


@register.filter
def scale(descriptor: Descriptor) -> list[tuple[str, str]]:
    """Pair each of a descriptor's words with the range of values that it stands for."""
    bounds = [descriptor.in_figures(bound) for bound in descriptor.bounds]
    inner_ranges = [f"{low} to {high}" for low, high in pairwise(bounds)]
    ranges = [f"below {bounds[0]}", *inner_ranges, f"from {bounds[-1]}"]
    return list(zip(descriptor.words, ranges, strict=True))


@register.simple_tag
def polyline(values: list[float | None], top: float, width: int, height: int) -> str:
    """Return SVG points for values from 0 to `top`, spread evenly across the width."""
    spacing = width / max(len(values) - 1, 1)
    top = top or 1
    points = [
        (index * spacing, height * (1 - value / top))
        for index, value in enumerate(values)
        if value is not None
    ]
    return format_svg_points(points)


@register.simple_tag(takes_context=True)
def without(context: template.RequestContext, names: list[str]) -> str:
    """Return this page's query string without the named parameters."""
    parameters = context.request.GET.copy()
    for name in (*names, *TRANSIENT_PARAMETERS):
        parameters.pop(name, None)
    return f"?{parameters.urlencode()}"


@register.filter
def percent(share: float) -> str:
    """Write a share in whole per cent. It is never rounded up to certainty."""
    ceiling = 99 if share < 1 else 100
    return f"{min(round(100 * share), ceiling)}%"
