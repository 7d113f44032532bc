"""Nothing that a judge can receive depends on who the partner is, in any format."""

import json
import re

import pytest

from bots.typist.habits import fitted_habits
from contest.formats import FORMATS
from contest.models import Participant
from judging.models import Conversation
from judging.rounds.pacing import start_round
from judging.rounds.stages import lock_contest, reveal_contest
from tests.factories import make_contest, play_round, run_out_of_time, seats_of
from tests.judging.answers import answer
from tests.servers import on_each_web_server

pytestmark = pytest.mark.once

PLANTED = ["Zebulon-the-human", "Quixotron-the-program", "megahal", "planted-setting"]


def twin_contests(format_key, **choices):
    """Two contests alike in all but which of the two players has each of the judge's panes."""
    players = {"humans": PLANTED[:1], "programs": PLANTED[1:2], "engine": "megahal"}
    twins = [make_contest(format_key=format_key, **players, **choices) for _ in range(2)]
    for contest, step in zip(twins, (1, -1), strict=True):
        panes = Conversation.objects.filter(pairing__round__contest=contest)
        panes = panes.order_by("pairing__round__number", "side")
        for pane, partner in zip(panes, seats_of(contest)[1:][::step], strict=True):
            pane.partner = partner
            pane.save()
    Participant.objects.filter(role="program").update(settings={"persona": PLANTED[3]})
    return twins


def anonymised(text, contest):
    """Conversations' keys and the judge's own link are random, whoever the partner is."""
    panes = Conversation.objects.filter(pairing__round__contest=contest)
    for pane in panes.select_related("pairing__round"):
        text = text.replace(pane.key, f"<{pane.pairing.round.number} {pane.side}>")
    text = text.replace(seats_of(contest)[0].token, "<own link>")
    return re.sub(r'"remaining":\d+', '"remaining":0', text)


@pytest.mark.parametrize(
    ("format_key", "whole_messages"), [*((key, False) for key in FORMATS), ("three-party", True)]
)
@on_each_web_server
def test_one_script_gives_the_judge_identical_frames(server, sit, format_key, whole_messages):
    twins = twin_contests(format_key, whole_messages=whole_messages)
    judges = []
    for contest in twins:
        start_round(contest, 1, None)
        judges.append(sit(server, seats_of(contest)[0]))
        pane = Conversation.objects.get(pairing__round=contest.rounds.first(), side="left")
        partner = sit(server, pane.partner)
        if pane.partner.role == "confederate":
            # As a browser on a bad network: an autocorrection, then a reconnection.
            partner.type(pane.key, "teh ")
            partner.edit(pane.key, 1, "he", deleted=2)
            partner.expect("ack", seq=5)
            partner = sit(server, pane.partner)
        else:
            # As a program with its own habits: another clock, spacing, order and an extra field.
            edits = [(0, 0, "teh "), (3, 1, ""), (2, 1, ""), (1, 1, ""), (1, 0, "he ")]
            for seq, (at, deleted, text) in enumerate(edits, start=1):
                frame = {"text": text, "model": PLANTED[2], "deleted": deleted, "at": at, "time": 7}
                frame |= {"seq": seq, "conversation": pane.key, "type": "edit"}
                partner.connection.send(json.dumps(frame, indent=3))
            partner.seqs[pane.key] = len(edits)
        partner.write("end_line", pane.key)

    records = []
    for contest, judge in zip(twins, judges, strict=True):
        judge.expect("message") if whole_messages else judge.expect("key", key="Return")
        reloaded = sit(server, seats_of(contest)[0])
        run_out_of_time(contest)
        reloaded.expect("state")
        records.append([anonymised(frame, contest) for frame in judge.heard + reloaded.heard])
    assert records[0] == records[1]
    assert any('"text":"the' in frame for frame in records[0])


def test_a_program_is_told_how_to_type_and_people_are_not(server, sit):
    contest = make_contest()
    start_round(contest, 1, None)
    judge, human, program = ("".join(sit(server, seat).heard) for seat in seats_of(contest))
    assert all('"type":"open"' in frames for frames in (judge, human, program))
    assert f'"reaction":{fitted_habits().reaction}' in program
    assert "typist" not in judge + human


def everything_a_judge_fetches(client, contest):
    """The judge's page, headers too, at each step from waiting to the locked contest."""
    judge = seats_of(contest)[0]
    pages = []

    def look():
        response = client.get(judge.get_absolute_url())
        pages.append(anonymised(response.serialize().decode(), contest))
        return response

    for _ in contest.rounds.all():
        look()
        play_round(contest, [(0, "Who are you?"), (1, "Somebody")], meanwhile=look)
        while (page := look()).context["state"].step in ("verdict", "ballot"):
            refused = client.post(judge.get_absolute_url(), {"action": page.context["state"].step})
            pages.append(anonymised(refused.text, contest))
            answer(client, judge)
    lock_contest(contest, None)
    look()
    return [re.sub(r"Expires: .*", "", page) for page in pages]


@pytest.mark.parametrize("format_key", FORMATS)
def test_planted_identities_reach_no_page_until_the_reveal(db, client, format_key):
    twins = twin_contests(format_key)
    one, other = (everything_a_judge_fetches(client, contest) for contest in twins)
    assert one == other
    assert any("Somebody" in page for page in one)
    links = [player.token for player in seats_of(twins[0])[1:]]
    assert [secret for secret in PLANTED + links if secret.lower() in "".join(one).lower()] == []

    reveal_contest(twins[0], None)
    revealed = client.get(seats_of(twins[0])[0].get_absolute_url()).text
    assert PLANTED[0] in revealed
    assert PLANTED[1] in revealed


def test_sides_do_not_follow_the_seed(db):
    def sides():
        contest = make_contest(judges=6, humans=6, programs=6, seed=1)
        panes = Conversation.objects.filter(partner__contest=contest, partner__role="program")
        return list(panes.order_by("pairing").values_list("side", flat=True))

    first = sides()
    assert set(first) == {"left", "right"}
    assert first != sides()
