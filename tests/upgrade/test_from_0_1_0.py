"""Data of release 0.1.0 opens whole. After adding a migration, check here what it should give."""

import csv
import json
import re
from contextlib import suppress
from hashlib import sha256
from html import unescape
from math import isclose

import pytest
from django.apps import apps
from django.conf import settings

from analysis.annotation.assignment import deal
from analysis.models import Annotator
from contest.audit.sentences import sentences
from contest.models import Contest, Participant
from judging.models import Member, OpenStudy, Pairing, Trial
from tests.factories import body_of, make_contest, play_round, run_out_of_time
from tests.judging.lobby.studies import answers_of
from tests.upgrade.release import ANSWERS, DATA, old_contest, old_rows

# By the end of an address: columns and keys whose values have changed on purpose.
CHANGED = {"audit.csv": {"who", "what", "details"}}


def parse(lines, content_type):
    if "csv" in content_type:
        return list(csv.DictReader(line.removeprefix("\ufeff") + "\n" for line in lines))
    if content_type.startswith("application/json") and "jsonl" not in content_type:
        return json.loads("\n".join(lines))
    return [json.loads(line) for line in lines] if "json" in content_type else lines


def shared_with(old, new, changed):
    """`new`, less the keys and columns that have been added since, and any rounding error."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = (key for key in old if key in new)
        return {k: old[k] if k in changed else shared_with(old[k], new[k], changed) for k in kept}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [shared_with(*pair, changed) for pair in zip(old, new, strict=True)]
    with suppress(TypeError, ValueError):
        if "." in str(old) and isclose(float(old), float(new)):
            return old
    return new


def test_downloads_keep_their_addresses_and_say_the_same(owner_client):
    for address, old in ANSWERS.items():
        if old["type"] != "page":
            response = owner_client.get(address)
            assert (response.status_code, response["Content-Type"]) == (200, old["type"]), address
            text = body_of(response) if response.streaming else response.text
            was, now = (parse(one, old["type"]) for one in (old["lines"], text.splitlines()))
            changed = CHANGED.get(address.rpartition("/")[2], ())
            assert shared_with(was, now, changed) == was, address


def test_pages_and_private_links_keep_their_addresses_and_show_the_same_names(owner_client):
    # Only a trial's own socket ever had these.
    examiners = {
        f"/seat/{row['token']}/" for row in old_rows("contest.participant", name="Examiner")
    }
    for address, old in ANSWERS.items():
        if old["type"] == "page" and address not in examiners:
            response = owner_client.get(address, follow=True)
            assert response.status_code == 200, address
            text = unescape(response.text)
            assert [name for name in old["shows"] if name not in text] == [], address


@pytest.mark.parametrize(
    "label",
    [
        *("contest.appearance", "judging.conversation", "judging.edit"),
        *("judging.pairing", "judging.verdict", "judging.ballot", "judging.answer"),
        *("judging.score", "judging.member", "judging.abusereport", "analysis.transcript"),
    ],
)
def test_no_row_is_lost(upgraded, db, label):
    ids = apps.get_model(label).objects.values_list("pk", flat=True)
    assert sorted(ids) == [row["id"] for row in old_rows(label)] != []


def test_every_audit_row_of_a_contest_reads_as_a_sentence_with_its_actor(upgraded, db):
    for contest in Contest.objects.all():
        old = old_rows("contest.auditevent", contest_id=contest.pk)
        new = list(sentences(contest, contest.audit_events.all()))
        actors = [re.sub("^the (clock|lobby)$", "Parlour", row["actor"]) for row in old]
        assert [one.who for one in new] == actors
        assert all(one.what and one.html for one in new)
    contest = Contest.objects.get(name="Revealed contest")
    entered = sentences(contest, contest.audit_events.filter(action="entered_verdict"))
    assert any(re.search(r"the human was on the (left|right), \d+% sure", s.what) for s in entered)


def test_void_reasons_become_codes_and_read_the_same(upgraded, db):
    assert {one.pk: one.void_reason for one in Pairing.objects.all()} == {
        row["id"]: row["void_reason"] for row in old_rows("judging.pairing")
    }
    assert not Pairing.objects.exclude(void_code="by-organiser").exclude(void_note="").exists()


def test_trials_and_selections_are_contests_no_longer(upgraded, db):
    trials, selections = old_rows("contest.trial"), old_rows("judging.selection")
    assert Contest.objects.count() == len(old_rows("contest.contest")) - len(trials + selections)
    moved = Trial.objects.order_by("pk").values_list(
        "round__pairings__conversations__key", "outcome"
    )
    assert list(moved) == [(row["conversation"], row["outcome"]) for row in trials]


def test_an_open_studys_settings_and_answers_become_its_design_and_responses(upgraded, db):
    for old in old_rows("judging.openstudy"):
        design = OpenStudy.objects.get(pk=old["id"]).design
        assert (design.games, design.closing) == (old["games_each"], old["debrief"])
        asked = [" | ".join([one.text, *one.options]) for one in design.questions]
        assert asked == old["questions"].splitlines()
    answered = [json.loads(row["answers"]) for row in old_rows("judging.member")]
    assert [answers_of(member) for member in Member.objects.all()] == answered
    assert any(answered)


def test_entries_keep_their_files_and_settings(upgraded, db):
    assert (Participant.objects.get(name="Taught").folder / "lines.source").is_file()
    assert {name: (settings.DATA_HOME / name).read_text() for name in DATA["files"]} == DATA[
        "files"
    ]
    assert Participant.objects.get(name="Refused").settings["token_cap"] == 1000


def test_a_lasting_fault_becomes_a_code_and_a_rest(upgraded, db):
    model = Participant.objects.get(is_resting=True)
    assert (model.name, model.fault, model.appearances.get().fault) == ("Refused", *["bad-key"] * 2)
    assert model.fault_text == "The endpoint refused the key."


def test_an_invitation_outlasts_an_upgrade_but_not_a_restore(upgraded, db, client):
    page = client.get(f"/welcome/{DATA['invitation']['token']}/")
    assert ("Contest in play" in page.text) == (upgraded == "migrated")


def test_a_round_that_was_running_can_be_finished_and_judged(owner_client):
    contest = Contest.objects.get(pk=old_contest("Contest in play"))
    run_out_of_time(contest)
    pairing = contest.rounds.get(number=2).pairings.filter(conversations__edits__seq=1).first()
    verdict = {"round": 2, "human": "left", "confidence": 80, "reason": "", "action": "verdict"}
    owner_client.post(pairing.judge.get_absolute_url(), verdict)
    assert pairing.verdicts.get().human_sides == ["left"]


def test_a_decided_ranking_outlasts_the_removal_of_its_finalist(owner_client):
    contest = Contest.objects.get(pk=old_contest("Decided selection"))
    owner_client.post(f"/people/{contest.participants.get(name='Finalbot').pk}/remove/")
    assert not contest.participants.filter(name="Finalbot").exists()
    address = f"/contests/{contest.pk}/selection/download/"
    assert owner_client.get(address).json() == json.loads("\n".join(ANSWERS[address]["lines"]))


def test_eliminated_entrants_come_back_once_their_names_are_free(owner_client):
    contest = Contest.objects.get(pk=old_contest("Decided selection"))
    eliminated, namesake = old_rows("contest.participant", name="Twicebot")

    def undo():
        address = f"/contests/{contest.pk}/selection/act/"
        return unescape(owner_client.post(address, {"action": "undo"}, follow=True).text)

    assert "another “Twicebot”" in undo()
    owner_client.post(f"/people/{namesake['id']}/remove/")
    people = f"/contests/{contest.pk}/people/"
    assert "Lastbot" not in owner_client.get(people).text
    undo()
    assert "Lastbot" in owner_client.get(people).text
    assert contest.participants.get(name="Twicebot").token == eliminated["token"]


def test_an_annotators_bookmarks_and_unsent_work_still_find_their_dialogues(upgraded, db, client):
    annotator = Annotator.objects.filter(dropped=False).last()
    study, link = annotator.study, annotator.get_absolute_url()
    type(study).objects.update(stage="tagging")
    for item in study.items.all():
        salted = f"{study.seed} {annotator.pk} {item.pk}".encode()
        key = int.from_bytes(sha256(salted).digest()[:6]) + 1
        change = {"dialogue": key, "field": "note", "line": 1, "value": "Late", "stamp": 2**50}
        client.post(f"{link}save/", {"changes": [change]}, "application/json")
        assert annotator.sheets.get(item=item).notes["1"] == "Late"
        assert client.get(f"{link}{key}/").status_code == 200
    deal(annotator)
    assert annotator.sheets.count() == study.items.count() > 0


def test_new_rows_can_be_added_beside_the_old(upgraded, db):
    contest = make_contest(Contest.objects.get(name="Open study").organisers.get())
    assert play_round(contest, [(0, "Hello?")]).pk > old_rows("judging.round")[-1]["id"]
