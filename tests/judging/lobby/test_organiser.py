"""An organiser's way through the pages, from a new study to its payments."""

from dataclasses import replace
from datetime import timedelta

from django.urls import reverse

from contest.entries.setup import configure_entry
from contest.people import add_participants
from judging.design.changes import create_study
from judging.kinds import behaviour_of
from judging.lobby.overview import overview_of_study
from judging.models import OpenStudy
from tests.judging.design.pages import submit
from tests.judging.lobby.studies import arrive, connect, make_study, play_a_game, start_a_game, tick


def save(client, study, page="study-recruitment", **changes):
    return submit(client, reverse(page, args=[study.contest_id]), **changes).text


def press(client, study, action):
    return client.post(
        reverse("act", args=[study.contest_id]), {"action": action}, follow=True
    ).text


def test_a_study_goes_from_its_first_page_to_its_payments(organiser_client):
    client = organiser_client
    new = {"name": "Class of 27", "format_key": "three-party", "round_minutes": 2}
    client.post(reverse("new-open-study"), new)
    study = OpenStudy.objects.get()
    assert "is saved" in save(client, study, "open-study", games=1)
    save(client, study, identification="prolific")
    assert "Add a program first" in press(client, study, "open")
    client.post(
        reverse("people", args=[study.contest_id]), {"role": "program", "program-engine": "eliza"}
    )
    assert "completion code" in press(client, study, "open")
    assert "not its address" in save(client, study, finished_code="https://a.test/?cc=C0DE")
    save(client, study, finished_code=" C0DE ")
    assert "No program is ready" in press(client, study, "open")

    connect(study.contest.participants.get())
    study.refresh_from_db()
    play_a_game(study, "p1", "p2")
    assert "Everyone has finished" in press(client, study, "stop-admitting")
    assert "Unlock" in press(client, study, "lock")
    people = reverse("members", args=[study.contest_id])
    assert client.get(people).text.count("<td>In full") == 2
    assert client.get(people, {"q": " P2 "}).text.count("<td>In full") == 1


def test_once_it_is_open_the_games_are_fixed_and_the_code_must_stay(organiser, organiser_client):
    study = make_study(organiser, identification="prolific", finished_code="C0DE")
    assert "need a completion code" in save(organiser_client, study, finished_code="")
    save(organiser_client, study, "open-study", games=9, places=7)
    study.refresh_from_db()
    assert (study.design.games, study.design.places, study.design.finished_code) == (2, 7, "C0DE")
    assert study.wording_for("").version == 1


def test_a_failing_program_is_the_first_thing_in_the_control_room(organiser, organiser_client):
    study = make_study(organiser)
    study.contest.participants.update(fault="timed-out")
    page = organiser_client.get(reverse("control-room", args=[study.contest_id]))
    assert "<li>Program: It timed out." in page.text


def test_a_rest_stops_a_models_games_and_one_failure_does_not(organiser, organiser_client):
    study = make_study(organiser)
    programs = study.contest.participants.filter(role="program")
    programs.update(fault="no-credit", is_resting=True)
    start_a_game(study)
    assert not study.games.exists()
    page = organiser_client.get(reverse("control-room", args=[study.contest_id])).text
    assert "Program gets no games" in page
    assert "No program is ready" in page
    programs.update(fault="timed-out", is_resting=False)
    tick(study)
    assert study.games.exists()


def test_a_study_does_not_open_with_a_model_that_cannot_play(
    organiser, organiser_client, fake_model, monkeypatch
):
    study = create_study(organiser, name="Study", format_key="three-party")
    [model] = add_participants(study.contest, organiser, "program", ["Jo"], engine="llm")
    assert "Jo is not set up. It has no model" in press(organiser_client, study, "open")
    refused = organiser_client.post(reverse("act", args=[study.contest_id]), {"action": "open"})
    assert refused.url == reverse("people", args=[study.contest_id])
    configure_entry(model, organiser, model="tiny")
    with monkeypatch.context() as patch:
        patch.delenv("PARLOUR_LLM_URL")
        assert "It has no endpoint" in press(organiser_client, study, "open")
    study.contest.participants.update(fault="bad-key", is_resting=True)
    assert "Jo gets no games" in press(organiser_client, study, "open")
    study.contest.participants.update(fault="", is_resting=False)
    assert "The study is open" in press(organiser_client, study, "open")


def test_only_its_organiser_reads_the_consent_page_early_and_cannot_join(
    organiser, organiser_client
):
    study = create_study(organiser, name="Study", format_key="three-party")
    link = study.get_absolute_url()
    assert "you are an adult" in organiser_client.get(link).text
    organiser_client.post(link, {"action": "agree", "wording": 1})
    assert not study.members.exists()
    study.contest.organisers.clear()
    assert "you are an adult" not in organiser_client.get(link).text
    organiser_client.logout()
    assert "you are an adult" not in organiser_client.get(link).text


def test_a_program_that_reconnects_as_the_control_room_is_drawn_does_not_leave_it_stale(
    organiser, organiser_client, monkeypatch
):
    study = make_study(organiser)
    program = study.contest.participants.get()

    def drop_meanwhile(contest):
        contest.participants.update(connected_until=None)
        return overview_of_study(contest)

    control_room = reverse("control-room", args=[study.contest_id])
    with monkeypatch.context() as patch:
        racing = replace(behaviour_of(study.contest), overview_of=drop_meanwhile)
        patch.setattr("judging.control.views.room.behaviour_of", lambda _: racing)
        page = organiser_client.get(control_room)
    assert "No program is ready" in page.text
    connect(program)
    seen = {"seen": page.context["fingerprint"]}
    fresh = organiser_client.get(control_room, seen)
    assert "Connected" in fresh.text
    assert organiser_client.get(control_room, {"seen": fresh.context["fingerprint"]}).text == ""


def test_minutes_are_never_negative(organiser):
    member = arrive(make_study(organiser))
    member.ended_at = member.joined_at - timedelta(seconds=1)
    assert str(member.minutes_spent) == "0.0"
