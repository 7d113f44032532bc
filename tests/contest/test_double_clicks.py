import os
import re
from http.client import HTTPConnection
from time import monotonic
from urllib.parse import urlencode

import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client

from contest import double_clicks
from contest.changes import announce_change
from contest.models import Contest
from judging.rounds.pacing import start_round
from tests.factories import PASSWORD, make_contest
from tests.services import wait_until

FORM = "application/x-www-form-urlencoded"
NEW = {"name": "Once", "format_key": "loebner", "round_minutes": 5, "page_showing": "1"}


@pytest.fixture
def create(organiser_client, settings, tmp_path):
    settings.DATA_HOME = tmp_path
    organiser_client.get("/contests/new/")

    def create(**changes):
        return organiser_client.post("/contests/new/", NEW | changes)

    return create


def test_a_form_sent_twice_acts_once_and_leads_to_the_same_page(create):
    assert create(csrfmiddlewaretoken="a").url == create(csrfmiddlewaretoken="b").url
    assert Contest.objects.count() == 1


def test_an_edited_form_another_showing_and_a_later_minute_each_act(create, tmp_path):
    create(), create(name="Edited"), create(page_showing="2")
    for claim in tmp_path.glob("submissions/*"):
        os.utime(claim, (0, 0))
    create()
    assert Contest.objects.count() == 4


def test_old_claims_are_cleared_away_once_a_minute(create, tmp_path, monkeypatch):
    create()
    [old] = tmp_path.glob("submissions/*")
    os.utime(old, (0, 0))
    create(name="Soon after")
    assert old.exists()
    monkeypatch.setattr(double_clicks, "monotonic", lambda: monotonic() + 61)
    create(name="A minute later")
    assert not old.exists() and len(list(tmp_path.glob("submissions/*"))) == 2


def test_a_form_with_a_mistake_is_not_remembered(create, tmp_path):
    assert "required" in create(name="").text
    assert list(tmp_path.glob("submissions/*")) == []


def test_a_form_still_acts_if_no_claim_can_be_written(create, settings, tmp_path):
    settings.DATA_HOME = tmp_path / "missing"
    create()
    assert Contest.objects.count() == 1


def test_a_repeated_log_in_gets_the_session_unless_another_site_sent_it(organiser):
    first, second, visitor = (Client(enforce_csrf_checks=True) for _ in range(3))
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', first.get("/login/").text)[1]
    form = {"username": organiser.username, "password": PASSWORD, "csrfmiddlewaretoken": token}
    for client, site in [(first, "testserver"), (second, "testserver"), (visitor, "other.test")]:
        client.post("/login/", urlencode(form), FORM, headers={"Origin": f"http://{site}"})
    assert [one.get("/contests/").status_code for one in (first, second, visitor)] == [
        200,
        200,
        302,
    ]


def test_two_requests_at_once_add_one_minute_though_the_first_is_dropped(
    server, organiser_client, organiser
):
    contest, token = make_contest(organiser), "t" * 32
    start_round(contest, 1, organiser)
    organiser_client.post(address := f"/contests/{contest.pk}/rounds/1/act/", {"action": "pause"})
    before = contest.rounds.get().time_left
    headers = {
        "Cookie": f"sessionid={organiser_client.session.session_key}; csrftoken={token}",
        "Content-Type": FORM,
    }

    def click():
        http = HTTPConnection("127.0.0.1", server.port, timeout=30)
        form = urlencode({"action": "extend", "csrfmiddlewaretoken": token})
        http.request("POST", address, form, headers)
        return http

    # The contest's row is held, so that neither can finish before both have been sent.
    with transaction.atomic():
        announce_change(contest)
        first = click()
        wait_until(lambda: any(not f.stat().st_size for f in settings.DATA_HOME.glob("subm*/*")))
        first.close()
        second = click()
        (page := HTTPConnection("127.0.0.1", server.port)).request("GET", "/login/")
        page.getresponse().close()
    assert second.getresponse().status == 302
    assert (contest.rounds.get().time_left - before).total_seconds() == 60
