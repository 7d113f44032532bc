"""One-time links that create an organiser's account."""

from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.core.signing import BadSignature, TimestampSigner
from django.urls import reverse

INVITATION_LIFE = timedelta(days=7)


def count_organisers() -> int:
    """The demo's guests have no password, and do not count."""
    return User.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX).count()


def invitation_path() -> str:
    """Signs the number of organisers, so the link dies as soon as there is one more."""
    return reverse("welcome", args=[_signer().sign(str(count_organisers()))])


def is_open_invitation(token: str) -> bool:
    try:
        return _signer().unsign(token, max_age=INVITATION_LIFE) == str(count_organisers())
    except BadSignature:
        return False


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="invitation", sep=".")
