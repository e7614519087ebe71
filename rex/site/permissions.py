"""Who may use each of the site's own addresses. A test fails if one is missing here."""

from rex.site.accounts.authorization import Rule
from rex.site.models import Job

RULES = [
    # An invitation's link is its own key.
    (Rule(anonymous="GET HEAD POST", needs_token=False), "invitation"),
    (Rule(needs_token=False), "health icon"),
    (Rule(anonymous="GET HEAD POST"), "login logout"),
    (Rule(), "api schema manual manual-page manual-picture"),
    (Rule(anonymous=""), "account api-job-list"),
    (Rule(Job), "api-job-detail api-job-cancel"),
]
