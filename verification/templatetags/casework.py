"""The filter `figures|outcome`, which gives a result's decision in the words of a report."""

from django import template

from verification.reports.casework import outcome

register = template.Library()
register.filter("outcome", outcome)
