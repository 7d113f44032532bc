from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.db.models import F
from django.test import Client

from contest.access import client_address
from tests.factories import PASSWORD, make_organiser

LET_IN, WRONG, LOCKED = 302, 200, 429


@pytest.fixture(autouse=True)
def quick_hashing(monkeypatch):
    monkeypatch.setattr(PBKDF2PasswordHasher, "iterations", 1)


def log_in(user, password=PASSWORD, **request):
    return Client().post("/login/", {"username": user, "password": password}, **request).status_code


def test_eight_wrong_passwords_lock_one_account_at_one_address_for_a_quarter_of_an_hour(db):
    user, colleague = make_organiser(), make_organiser()
    assert [log_in(user, "wrong") for _ in range(8)] == [WRONG] * 7 + [LOCKED]
    assert log_in(user) == log_in(f" {user} ") == LOCKED
    assert log_in(colleague) == log_in(user, REMOTE_ADDR="192.0.2.9") == LET_IN
    for minutes, answer in [(14, LOCKED), (2, LET_IN)]:
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))
        assert log_in(user) == answer


def test_behind_a_proxy_a_guesser_locks_out_only_itself_whatever_it_claims(db, settings):
    settings.PROXIES = 1
    user = make_organiser()
    for n in range(8):
        log_in(user, "wrong", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}, 192.0.2.1")
    assert log_in(user, HTTP_X_FORWARDED_FOR="192.0.2.1") == LOCKED
    assert log_in(user, HTTP_X_FORWARDED_FOR="192.0.2.2") == LET_IN


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (2, "198.51.100.1, 192.0.2.1, 10.0.0.1", "192.0.2.1"),
        (2, "192.0.2.1", "127.0.0.1"),
        (1, "unknown", "127.0.0.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
    ],
)
def test_only_our_own_proxies_are_believed(rf, settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address
