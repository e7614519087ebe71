from typing import Any

from django import template

from rex.site.models import Shared

register = template.Library()


@register.filter
def shared_with(shared: Shared, person: Any) -> bool:
    """Return whether the person has logged in, and is one of the viewers or editors."""
    return bool(person and person.pk) and shared.is_shared_with(person)


@register.filter
def whose(shared: Shared, person: Any) -> str:
    """Say, in a list, who owns a collection or a case and who else can see it."""
    if not person:
        return ""  # Without accounts, everything belongs to the reader.
    is_public = getattr(shared, "public", False)
    if shared.owner_id != person.pk:
        visibility = "public" if is_public else "shared with you"
        return f"{shared.owner}’s, {visibility}"
    if is_public:
        return "public"
    return "shared" if shared.is_shared_with() else ""
