"""Figures in templates: `descriptor|words:value`, `descriptor|figures:value`, shares and lines."""

from itertools import pairwise

from django import template

from corpus.pictures.svg import spelt
from rex.descriptors import Descriptor

register = template.Library()
register.filter("words", Descriptor.in_words)
register.filter("figures", Descriptor.in_figures)


@register.filter
def margin(descriptor: Descriptor, uncertainty: float) -> str:
    """Never rounded down to nothing."""
    return (
        f"±\N{NO-BREAK SPACE}{max(uncertainty, 10**-descriptor.decimals):.{descriptor.decimals}f}"
    )


@register.filter
def scale(descriptor: Descriptor) -> list[tuple[str, str]]:
    """Each of its words, with the values that it stands for."""
    bounds = [descriptor.in_figures(bound) for bound in descriptor.bounds]
    between = [f"{low} to {high}" for low, high in pairwise(bounds)]
    spans = [f"below {bounds[0]}", *between, f"from {bounds[-1]}"]
    return list(zip(descriptor.words, spans, strict=True))


@register.simple_tag
def polyline(values: list[float | None], top: float, width: int, height: int) -> str:
    """SVG points for values from 0 to `top`, spread evenly across."""
    step, top = width / max(len(values) - 1, 1), top or 1
    points = (
        (at * step, height * (1 - own / top)) for at, own in enumerate(values) if own is not None
    )
    return spelt(points)


@register.simple_tag(takes_context=True)
def without(context: template.RequestContext, names: list[str]) -> str:
    """This page's parameters, but for those."""
    kept = context.request.GET.copy()
    for name in (*names, "page", "asked", "unknown", "match"):
        kept.pop(name, None)
    return f"?{kept.urlencode()}"


@register.filter
def percent(share: float) -> str:
    """Never rounded up to certainty."""
    return f"{min(round(100 * share), 99 if share < 1 else 100)}%"
