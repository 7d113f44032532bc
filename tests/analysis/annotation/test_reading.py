"""A reading test, from the organiser's form to the rates."""

from random import Random

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from analysis.annotation.assignment import deal
from analysis.annotation.panel import add_annotators, set_dropped
from analysis.annotation.reading import readers
from analysis.annotation.reading.links import configure_link
from analysis.annotation.reading.results import ReadingResults
from analysis.annotation.sheets import save_answer
from analysis.annotation.studies import set_closed
from analysis.models import Reader, ReadingTest, Sheet
from analysis.rankings.maths.clusters import clustered_rate
from analysis.rankings.maths.rates import Outcomes
from contest.backup.erasures import apply_erasures
from judging.erasure.people import erase_person
from judging.lobby import joining
from judging.lobby.recruitment import Identity
from tests.analysis.transcripts.samples import import_files
from tests.browsers import assert_accessible
from tests.factories import pass_time
from tests.judging.lobby import studies as lobby
from tests.studies import make_games, make_reading_test, rows_of, text_of


@pytest.fixture(autouse=True)
def own_notes_of_erasures(request, settings, tmp_path):
    if "server" not in request.fixturenames:
        settings.DATA_HOME = tmp_path


def table_of_games(count):
    """Wren fools its live judge in three games of four, and Eliza never. The human is B."""
    rows = ["game_id,judge,conversation_label,is_human,witness,verdict,transcript"]
    for game in range(count):
        program, verdict = ("Eliza", "B") if game % 2 else ("Wren", "A" if game % 8 else "B")
        for side, witness, word in (("A", program, "Cold"), ("B", "Human", "Warm")):
            said = "\n".join(f"I: Question {n}\nW: {word} {n} of {game}" for n in (1, 2, 3))
            judge = "Ann Lee" if game < 2 else f"Judge {game}"
            rows.append(f'{game},{judge},{side},{side == "B"},{witness},{verdict},"{said}"')
    return "\n".join(rows)


def start(client, **fields):
    form = client.get(url := reverse("reading-new")).context["form"]
    page = client.post(url, form.initial | {"items_each": 4} | fields, follow=True)
    test = ReadingTest.objects.latest("pk")
    assert test.get_absolute_url() in page.text
    return test


@pytest.fixture
def reading(organiser_client):
    import_files(organiser_client, {"games.csv": table_of_games(8)})
    return start(organiser_client, name="Wren against Eliza")


def agree(test, query="", client=None, **typed):
    client, url = client or Client(), test.get_absolute_url() + query
    fields = lobby.hidden_fields(client.get(url)) | {"action": "agree"} | typed
    return client.post(url, fields, follow=True)


def arrive(test, recruitment_id="", **options):
    return readers.join(test, Identity(recruitment_id), test.wording.version, **options)


def read_all(annotator, is_fooled=lambda sheet: False):
    """The item's first pane is the program's."""
    while hand := deal(annotator):
        for sheet in hand:
            assert save_answer(sheet, ["A" if is_fooled(sheet) != sheet.swapped else "B"], 70, "")


def games_dealt(annotator):
    return {sheet.item.dialogue.transcript for sheet in deal(annotator)}


def test_the_form_offers_the_strongest_first_and_takes_those_ticked(organiser_client):
    url = reverse("reading-new")
    assert "no game with a program" in organiser_client.get(url).text
    import_files(organiser_client, {"games.csv": table_of_games(8)})
    offered = "Wren: 4 games, taken for a human by 75% of live judges Eliza: 4 games"
    assert offered in text_of(organiser_client.get(url))
    assert "Tick at least one" in organiser_client.post(url, {"name": "None"}).text
    study = start(organiser_client, programs=[b"Wren".hex()]).study
    assert [item.dialogue.played_by for item in study.items.all()] == ["Wren"] * 4


def test_a_reader_from_prolific_consents_reads_and_is_sent_back(reading, organiser_client):
    form = organiser_client.get(url := reverse("reader-recruitment", args=[reading.study_id]))
    chosen = form.context["form"].initial | {"identification": "prolific"}
    assert "need a completion code" in organiser_client.post(url, chosen).text
    chosen |= {"finished_code": "DONE1", "recorded_parameters": "source"}
    assert "PROLIFIC_PID={{%PROLIFIC_PID%}}" in organiser_client.post(url, chosen, follow=True).text

    client, query = Client(), "?PROLIFIC_PID=abc123&SESSION_ID=s1&source=web"
    pages = [client.get(reading.get_absolute_url() + query), agree(reading, query, client)]
    reader = Reader.objects.get()
    last, home = reader.get_absolute_url(), reader.annotator.get_absolute_url()
    pages.append(client.get(home + "next/", follow=True))
    assert "Cold 3" in pages[-1].text
    assert not [word for page in pages for word in ("Wren", "Eliza", "Ann") if word in page.text]
    assert "DONE1" not in client.post(last, {"action": "finish"}, follow=True).text

    assert Client().get(reading.get_absolute_url() + query).url == home
    other_session = Client().get(reading.get_absolute_url() + "?PROLIFIC_PID=ABC123")
    assert "already taken part" in other_session.text and home not in other_session.text
    assert "are fixed" in organiser_client.post(url, chosen | {"consent": "Other"}).text

    read_all(reader.annotator, lambda sheet: sheet.position == 1)
    assert "Finish and see my score" in client.get(home).text
    done = client.post(last, {"action": "finish"}, follow=True)
    assert "3 of 4" in done.text and "submissions/complete?cc=DONE1" in done.text
    assert client.post(home + "save/", {"changes": []}, "application/json").status_code == 409
    assert client.get(home + "next/").url == last

    [paid], [came] = (
        rows_of(organiser_client.get(reverse(name, args=[reading.study_id])))
        for name in ("reader-payments", "readers-file")
    )
    assert (paid["id"], paid["owed"], paid["verdicts"]) == ("abc123", "in full", "4")
    assert (came["reader"], came["link_source"]) == ("Reader 1", "web")
    assert "abc123" not in str(came) and came["consent"] == reading.design.consent


def test_agreeing_twice_going_back_and_declining(reading):
    client, url = Client(), reading.get_absolute_url()
    fields = lobby.hidden_fields(client.get(url)) | {"action": "agree"}
    assert Client().post(url, fields).url == client.post(url, fields).url
    assert "already joined from this browser" in client.get(url).text
    agree(reading, client=client)
    assert Reader.objects.count() == 1
    agree(reading, client=client, someone_else="on")
    assert "You have not joined" in client.post(url, {"action": "decline"}).text
    assert [str(one) for one in Reader.objects.all()] == ["Reader 1"]
    assert "wording changed" in agree(reading, wording="1").text


def test_the_link_closes_when_full_stopped_or_flooded(reading, organiser_client, monkeypatch):
    configure_link(reading, places=2)
    read_all(arrive(reading).annotator)
    arrive(reading)
    assert "is full" in Client().get(url := reading.get_absolute_url()).text
    pass_time(3_600)
    monkeypatch.setattr(joining, "ARRIVALS_AN_ADDRESS", 0)
    assert agree(reading).status_code == 429
    organiser_client.post(reverse("study-readers", args=[reading.study_id]), {"action": "stop"})
    assert "not taking anyone new" in Client().get(url).text


def test_one_who_is_reading_when_it_closes_is_owed_in_full(reading):
    configure_link(reading, finished_code="DONE1", unfinished_code="PART1")
    leaver, stayer = arrive(reading), arrive(reading)
    deal(leaver.annotator), deal(stayer.annotator)
    page = Client().post(leaver.get_absolute_url(), {"action": "leave"}, follow=True)
    assert "PART1" in page.text and sum(item.taken for item in reading.study.items.all()) == 4
    set_closed(reading.study, True)
    page = Client().post(stayer.get_absolute_url(), {"action": "finish"}, follow=True)
    assert "DONE1" in page.text


def test_nobody_reads_a_game_that_they_played_under_their_name(organiser_client):
    import_files(organiser_client, {"games.csv": table_of_games(6)})
    test = start(organiser_client, items_each=6)
    [named] = add_annotators(test.study, ["LEE, Ann"])
    agree(test, played_as="ann")
    others = [arrive(test, played_as=name).annotator for name in ("Judge 2", "Bo")]
    judges = [
        sorted(game.judge for game in games_dealt(one))
        for one in (named, Reader.objects.first().annotator, *others)
    ]
    assert judges[0] == judges[1] == ["Judge 2", "Judge 3", "Judge 4", "Judge 5"]
    assert (len(judges[2]), "Judge 2" in judges[2], len(judges[3])) == (5, False, 6)


def test_players_of_an_open_study_are_known_and_take_their_games_when_erased(
    organiser, organiser_client
):
    played = lobby.make_study(organiser, games=1, identification="typed")
    judge, witness = lobby.play_a_game(played, "id1", "id2")
    other, _ = lobby.play_a_game(played, "id3", "id4")
    test = start(organiser_client)
    link = f"https://example.org{judge.participant.get_absolute_url()}"
    for reader in (arrive(test, witness.recruitment_id.upper()), arrive(test, played_as=link)):
        assert [game.pairing.judge for game in games_dealt(reader.annotator)] == [other.participant]
    read_all(arrive(test).annotator)
    results = ReadingResults(test.study)
    assert (len(results.readers), [one.is_right for one in results.live]) == (2, [True, True])

    erase_person(witness.participant, organiser)
    results = ReadingResults(test.study)
    assert (test.study.items.count(), len(results.readers), len(results.live)) == (1, 1, 1)


def test_withdrawal_erases_answers_also_from_an_earlier_backup(reading, organiser_client):
    configure_link(reading, identification="typed")
    reader, stayer = arrive(reading, "s1"), arrive(reading, "s2")
    read_all(reader.annotator), read_all(stayer.annotator)
    set_closed(reading.study, True)
    with transaction.atomic():
        page = Client().post(reader.get_absolute_url(), {"action": "withdraw"}, follow=True)
        assert "have been erased" in page.text and Sheet.objects.count() == 4
        transaction.set_rollback(True)
    assert Sheet.objects.count() == 8
    apply_erasures()
    reader.refresh_from_db()
    assert {sheet.annotator for sheet in Sheet.objects.all()} == {stayer.annotator}
    assert (reader.recruitment_id, reader.payment_owed) == ("s1", "in full")

    url = reverse("study-readers", args=[reading.study_id])
    found = organiser_client.post(url, {"action": "find", "id": "S2"})
    assert stayer.get_absolute_url() in found.text
    organiser_client.post(url, {"action": "erase", "id": "S2"})
    assert (Sheet.objects.count(), Reader.objects.last().recruitment_id) == (0, "")


def test_rates_are_clustered_and_stand_beside_the_live_judges_and_by_turns(organiser_client):
    import_files(organiser_client, {"games.csv": table_of_games(16)})
    test, dice, given = start(organiser_client, items_each=8, cuts="1, all"), Random(1), []
    for number in range(13):
        annotator = arrive(test).annotator

        def is_fooled(sheet, number=number):
            fooled = dice.random() < (0.9 if number % 2 else 0.2)
            given.append(
                (sheet.item.dialogue.played_by, sheet.turns, fooled, number, sheet.item_id)
            )
            return fooled

        read_all(annotator, is_fooled)
    set_dropped(annotator, True)
    assert {sheet.swapped for sheet in Sheet.objects.all()} == {True, False}

    def rate(*turns):
        own = (x[2:] for x in given if x[0] == "Wren" and x[1] in turns and x[3] < 12)
        return clustered_rate(Outcomes.of(own))

    programs, by_turns, accuracy = ReadingResults(test.study).tables()
    wren, whole = next(row for row in programs.rows if row[0] == "Wren"), rate(0, 1)
    assert whole.weight < 0.8
    assert wren[1:6] == pytest.approx([whole.count, whole.total, whole.value, *whole.interval])
    assert wren[7:9] == [8, 0.75]
    assert [row[1:4] for row in by_turns.rows if row[0] == "Wren"] == [
        ["The first turn", rate(1).count, rate(1).total],
        ["The whole dialogue", rate(0).count, rate(0).total],
    ]
    right = sum(not x[2] for x in given if x[3] < 12)
    assert [row[:3] for row in accuracy.rows] == [["Readers", right, 96], ["Live judges", 10, 16]]
    page = organiser_client.get(reverse("study-rates", args=[test.study_id]))
    assert "This rests on 12 readers and 16 games" in page.text


def test_single_dialogues_give_the_humans_rate_too(organiser_client):
    import_files(organiser_client, {"games.csv": table_of_games(4)})
    test = start(organiser_client, unit="dialogue")
    for annotator in (arrive(test).annotator, arrive(test).annotator):
        assert len(games_dealt(annotator)) == 4
        for sheet in deal(annotator):
            save_answer(sheet, [sheet.item.dialogue.partner], 60, "")
    rows = {row[0]: (row[3], row[8]) for row in ReadingResults(test.study).tables()[0].rows}
    assert rows == {"Eliza": (0, 0), "Wren": (0, 0.5), "The hidden humans": (1, 0.75)}


@pytest.mark.once
def test_a_reader_on_a_phone_goes_from_the_link_to_their_score(server, new_page, organiser):
    test, page = make_reading_test(organiser, make_games(organiser, 3), items_each=2), new_page()
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(server.url + test.get_absolute_url())
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("link", name="Start reading").click()
    for number in (1, 2):
        expect(shown := page.get_by_role("article", name=f"Game {number} of 2")).to_be_visible()
        side = "a" if "Warm" in shown.locator(".partner").first.inner_text() else "b"
        for key in (side, "8", "Enter"):
            page.keyboard.press(key)
    page.locator("#finish").click()
    page.get_by_role("button", name="Finish and see my score").click()
    expect(page.get_by_text("2 of 2")).to_be_visible()
    assert_accessible(page)
