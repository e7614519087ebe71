"""The export formats in templates, for download links."""

from django import template

from corpus.catalogue.exporting import FORMATS

register = template.Library()


@register.simple_tag
def export_suffixes() -> list[str]:
    """List the suffix of each format that a collection can be exported in."""
    return list(FORMATS)
