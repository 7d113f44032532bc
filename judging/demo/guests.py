from django.conf import settings
from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User

# The space keeps it from ever being the name of a real account.
GUEST_NAME = "demo guest"


def demo_guest() -> User:
    return User.objects.get_or_create(
        username=GUEST_NAME, defaults={"password": make_password(None)}
    )[0]


class GuestBackend(BaseBackend):
    """Keeps a guest logged in only for as long as the server runs as a demo."""

    def get_user(self, user_id: int) -> User | None:
        return User.objects.filter(pk=user_id).first() if settings.DEMO else None
