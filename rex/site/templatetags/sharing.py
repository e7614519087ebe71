from typing import Any

from django import template

from rex.site.models import Shared

register = template.Library()


@register.filter
def shared_with(shared: Shared, person: Any) -> bool:
    return bool(person and person.pk) and shared.is_shared_with(person)


@register.filter
def whose(shared: Shared, person: Any) -> str:
    """For a list. Nothing without accounts, where all is the reader's own."""
    public = getattr(shared, "public", False)
    if person and shared.owner_id != person.pk:
        return f"{shared.owner}’s, {'public' if public else 'shared with you'}"
    return "" if not person else "public" if public else "shared" * shared.is_shared_with()
