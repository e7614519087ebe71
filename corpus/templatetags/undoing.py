from django import template

from corpus.editing.history import losses_of

register = template.Library()
register.filter("losses", losses_of)
