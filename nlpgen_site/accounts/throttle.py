"""Slows the guessing of passwords. It counts by name, as a proxy may hide the address."""

import math
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from nlpgen_site.errors import Refusal
from nlpgen_site.models import SignInAttempt

MOST_ATTEMPTS = 5
WINDOW = timedelta(minutes=5)


@transaction.atomic
def count_attempt(name: str) -> None:
    """Call it before checking the password, so that guesses sent together all count."""
    now = timezone.now()
    SignInAttempt.objects.filter(at__lt=now - WINDOW).delete()
    recent = SignInAttempt.objects.filter(name_digest=_digest(name)).order_by("at")
    if len(recent) >= MOST_ATTEMPTS:
        minutes = math.ceil((recent[0].at + WINDOW - now) / timedelta(minutes=1))
        raise Refusal(
            f"Too many failed attempts. Try again in {minutes} min, or ask your PI for a link."
        )
    SignInAttempt.objects.create(name_digest=_digest(name))


def forgive(name: str) -> None:
    SignInAttempt.objects.filter(name_digest=_digest(name)).delete()


def _digest(name: str) -> str:
    return salted_hmac("sign-in attempt", name, algorithm="sha256").hexdigest()
