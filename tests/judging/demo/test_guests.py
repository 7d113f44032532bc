from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from analysis.models import Study
from contest.models import Contest, Stage
from judging.demo import game, guests
from tests.factories import play_round, seats_of


@pytest.fixture(autouse=True)
def demo(db, settings):
    settings.DEMO = True


def visit(action=None):
    (visitor := Client()).get("/demo/")
    if action:
        visitor.post("/demo/", {"action": action})
    return visitor


def control_room(visitor, **fields):
    return visitor.post("/demo/", {"action": "organise", **fields}).url


def test_each_visitor_has_a_game_and_a_study_that_no_other_can_reach():
    first, second = visit("stand-in"), visit()
    older, newer = Contest.objects.order_by("pk")
    assert control_room(first) == control_room(first, game=newer.pk) == older.get_absolute_url()
    assert seats_of(older)[0].token not in second.get("/demo/").text
    first.post("/studies/demo/", {"action": "tag"})
    study = Study.objects.get()
    second.post("/studies/demo/", {"action": "tag"})
    assert Study.objects.values("owner").distinct().count() == 2
    for address in (f"/contests/{older.pk}/settings/", f"/studies/{study.pk}/settings/"):
        assert first.get(address).status_code == 200
        assert second.get(address).status_code == second.post(address).status_code == 404


def test_a_seat_leads_to_its_own_games_control_room_and_only_its_owner():
    visitor = visit("stand-in")
    play_round(played := Contest.objects.get())
    visitor.post("/demo/", {"action": "again"})
    assert control_room(visitor, game=played.pk) == played.get_absolute_url()
    Contest.objects.update(stage=Stage.REVEALED)
    seat = seats_of(played)[0].get_absolute_url()
    assert f'name="game" value="{played.pk}"' in visitor.get(seat).text
    assert "Play again" not in visit().get(seat).text


def test_a_verdict_brings_the_reveal_at_once_with_ways_on_to_the_same_game():
    visitor = visit("stand-in")
    play_round(played := Contest.objects.get(), [(0, "Who is there?"), (1, "Only me")])
    judge, _, program = seats_of(played)
    verdict = {"action": "verdict", "round": 1, "confidence": 90}
    verdict["human"] = program.conversations.get().side
    page = visitor.post(judge.get_absolute_url(), verdict, follow=True).text
    assert all(words in page for words in ("MegaHAL wins", ">Wrong<", "Only me", "Play again"))

    assert control_room(visitor, game=played.pk).endswith("/results/")
    replay, tag = ({"action": action, "game": played.pk} for action in ("replay", "tag"))
    assert visitor.post("/studies/demo/", replay).url.endswith("/replay/")
    assert visitor.post("/studies/demo/", tag).url == visitor.post("/studies/demo/", tag).url
    assert Study.objects.get().items.filter(dialogue__transcript__contest=played).count() == 2
    assert visit().post("/studies/demo/", replay).url == "/demo/"


def test_a_game_in_which_nothing_was_typed_has_no_replay():
    visitor = visit("stand-in")
    play_round(played := Contest.objects.get())
    page = visitor.post("/studies/demo/", {"action": "tag", "game": played.pk}, follow=True)
    assert "no lines to show" in page.text


def test_a_guest_keeps_only_their_latest_games(monkeypatch):
    monkeypatch.setattr(game, "GAMES_KEPT", 2)
    visitor = visit()
    seats = [visitor.post("/demo/", {"action": "stand-in"}).url for _ in range(4)]
    assert [visitor.get(seat).status_code for seat in seats] == [404, 404, 200, 200]


def test_robots_take_each_others_places_and_not_those_of_people(monkeypatch):
    monkeypatch.setattr(guests, "MAX_GUESTS", 3)
    visit()
    play_round(Contest.objects.get())
    visit("stand-in")
    kept = set(Contest.objects.all())
    for _ in range(4):
        visit()
    assert kept < set(Contest.objects.all())
    assert guests.guests().count() == Contest.objects.count() == Session.objects.count() == 3


def test_a_full_demo_turns_people_away_until_a_guest_has_been_idle(monkeypatch):
    monkeypatch.setattr(guests, "MAX_GUESTS", 1)
    visit().post("/studies/demo/", {"action": "tag"})
    assert "The demo is full" in Client().get("/demo/").text
    guests.guests().update(last_login=timezone.now() - timedelta(hours=3))
    assert Client().get("/demo/").status_code == 200
    assert (Contest.objects.count(), Study.objects.count()) == (1, 0)


def test_a_guest_can_make_only_so_many_changes_and_an_organiser_any_number(
    monkeypatch, organiser_client
):
    monkeypatch.setattr(guests, "MAX_CHANGES", 2)
    form = {"name": "Mine", "format_key": "loebner", "round_minutes": 5}
    for client, last in [(visit(), 429), (organiser_client, 302)]:
        assert [client.post("/contests/new/", form).status_code for _ in range(3)][1:] == [
            302,
            last,
        ]
        assert client.post("/logout/").status_code == 302
