"""`figures|outcome`: a result's decision, as a report words it."""

from django import template

from verification.reports.casework import outcome

register = template.Library()
register.filter("outcome", outcome)
