from django import template
from django.http import HttpRequest

from rex.site.manual import address_of, help_topics

register = template.Library()


@register.simple_tag
def help_address(request: HttpRequest) -> str:
    """The address of the part of the manual that explains this page, or nothing."""
    match = getattr(request, "resolver_match", None)
    topic = help_topics().get(match.url_name) if match else None
    return address_of(topic) if topic else ""
