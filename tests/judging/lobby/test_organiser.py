"""An organiser's way through the pages, from a new study to its payments."""

from django.urls import reverse

from judging.models import OpenStudy
from tests.judging.lobby.studies import connect, make_study, play_a_game


def save(client, study, **changes):
    page = reverse("open-study", args=[study.contest_id])
    return client.post(page, client.get(page).context["form"].initial | changes, follow=True).text


def press(client, study, action):
    return client.post(
        reverse("act", args=[study.contest_id]), {"action": action}, follow=True
    ).text


def test_a_study_goes_from_its_first_page_to_its_payments(organiser_client):
    client = organiser_client
    new = {"name": "Class of 27", "format_key": "three-party", "round_minutes": 2}
    client.post(reverse("new-open-study"), new)
    study = OpenStudy.objects.get()
    assert "is saved" in save(client, study, games_each=1, identification="prolific")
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
    assert "need this code" in save(organiser_client, study, finished_code="")
    save(organiser_client, study, games_each=9, places=7)
    study.refresh_from_db()
    assert (study.games_each, study.places, study.finished_code) == (2, 7, "C0DE")
    assert study.wording.version == 1


def test_a_failing_program_is_the_first_thing_in_the_control_room(organiser, organiser_client):
    study = make_study(organiser)
    study.contest.participants.update(fault="The key was refused.")
    page = organiser_client.get(reverse("control-room", args=[study.contest_id]))
    assert "<li>Program: The key was refused." in page.text
