"""Stop the guessing of passwords, by counting failed logins for each name and each IP address.

django-axes 9.1 supports this Django, but behaves differently. It counts a failure only after the
password has been checked, so guesses that arrive together can all pass its limit. It also compares
one limit with the highest of its counts, whereas an address that a whole school shares needs a
higher limit than a name does.
"""

import datetime

from django.utils import timezone

from rex.site.models import Attempt

WINDOW = datetime.timedelta(minutes=15)  # A failure is forgotten after this long.
MAX_FAILURES_PER_NAME = 10
MAX_FAILURES_PER_ADDRESS = 100
MAX_USERNAME_LENGTH = 150  # characters, as in Django's `User`


def admit_attempt(username: str, address: str) -> bool:
    """Record a login as failed before it is tried, and return whether it may be tried.

    Counting first means that sending many guesses at once gains nothing.
    """
    Attempt.objects.filter(at__lt=timezone.now() - WINDOW).delete()
    name = _stored_name(username)
    attempt = Attempt.objects.create(name=name, client=address)
    if (
        Attempt.objects.filter(name=name).count() > MAX_FAILURES_PER_NAME
        or Attempt.objects.filter(client=address).count() > MAX_FAILURES_PER_ADDRESS
    ):
        attempt.delete()  # A refused attempt does not prolong the lock-out.
        return False
    return True


def forget_failures(username: str) -> None:
    Attempt.objects.filter(name=_stored_name(username)).delete()


def _stored_name(username: str) -> str:
    """Fold the letter case, and escape the name so that any database can store it."""
    return ascii(username.casefold()[:MAX_USERNAME_LENGTH])
