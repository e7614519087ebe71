"""A descriptor's value in a template: `descriptor|words:value`, `descriptor|figures:value`."""

from itertools import pairwise

from django import template

from rex.descriptors import Descriptor

register = template.Library()
register.filter("words", Descriptor.in_words)
register.filter("figures", Descriptor.in_figures)


@register.filter
def margin(descriptor: Descriptor, uncertainty: float) -> str:
    """Never rounded down to nothing."""
    return f"± {max(uncertainty, 10**-descriptor.decimals):.{descriptor.decimals}f}"


@register.filter
def scale(descriptor: Descriptor) -> list[tuple[str, str]]:
    """Each of its words, with the values that it stands for."""
    bounds = [descriptor.in_figures(bound) for bound in descriptor.bounds]
    between = [f"{low} to {high}" for low, high in pairwise(bounds)]
    spans = [f"below {bounds[0]}", *between, f"from {bounds[-1]}"]
    return list(zip(descriptor.words, spans, strict=True))
