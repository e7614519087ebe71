import secrets

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from rex.site.serving.idempotency import FIELD

register = template.Library()


@register.simple_tag
def once() -> SafeString:
    """Render the hidden field by which a form that is sent twice is done once."""
    return format_html('<input type="hidden" name="{}" value="{}">', FIELD, secrets.token_urlsafe())
