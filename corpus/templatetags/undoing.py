"""The filter `edit|losses`, with which a page warns of what undoing an edit would discard."""

from django import template

from corpus.editing.history import losses_of

register = template.Library()
register.filter("losses", losses_of)
