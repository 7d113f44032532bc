import json
from types import SimpleNamespace

import pytest

from bots.protocol import CloseCode
from contest.clock import unix_ms
from judging.audience.reader import LinkGone, LogFollower
from judging.audience.watched import make_projector_link, revoke_projector_link, token_for
from judging.models import Conversation, Pairing
from judging.rounds.pacing import current_round, start_round
from judging.rounds.stages import lock_contest, reveal_contest
from judging.rounds.voiding import void_pairing
from judging.verdicts.decisions import give_verdict
from tests.factories import make_contest, make_organiser, play_round, seats_of, type_lines

pytestmark = pytest.mark.django_db

PLANTED = {"judges": ["Planted judge"], "humans": ["Planted human"], "programs": ["Planted bot"]}


def with_projector(contest):
    make_projector_link(contest, None)
    contest.refresh_from_db()
    return contest


def broadcast(human_side, **choices):
    """Every frame of a round in which the left pane says one thing and the right another."""
    contest = with_projector(make_contest(**PLANTED, **choices))
    _, human, program = seats_of(contest)
    start_round(contest, 1, None)
    for conversation in Conversation.objects.filter(pairing__round__contest=contest):
        conversation.partner = human if conversation.side == human_side else program
        conversation.save()
        type_lines(conversation, [(0, "Hi"), (1, conversation.side)])
    reader, start = LogFollower(contest.watch_token), unix_ms(current_round(contest).started_at)
    return [reader.advance(start + ms, with_scene=True) for ms in range(0, 7_000, 250)]


def keys_in(frames):
    batches = [json.loads(news).get("keys", []) for news, _ in frames if news]
    return [(pane, is_judge, key) for keys in batches for _, pane, is_judge, key in keys]


def test_the_audience_gets_the_same_bytes_whichever_side_the_human_is_on():
    frames = broadcast("left")
    assert frames == broadcast("right")
    assert [key for pane, by_judge, key in keys_in(frames) if (pane, by_judge) == (1, False)] == [
        *"right",
        "Return",
    ]
    assert json.loads(frames[-1][1])["tables"][0]["panes"][0] == [
        {"mine": True, "text": "Hi", "ended": True},
        {"mine": False, "text": "left", "ended": True},
    ]


def test_the_audience_sees_no_key_before_the_judge_nor_any_typing_in_whole_messages():
    first = [
        next(n for n, frame in enumerate(frames) if keys_in([frame]))
        for frames in (broadcast("left"), broadcast("left", release_delay_ms=1_300))
    ]
    assert first[1] - first[0] == 1_000 / 250
    messages = keys_in(broadcast("left", whole_messages=True))
    assert sorted(key for _, _, key in messages) == ["Hi", "Hi", "left", "right"]


def test_the_projector_names_nobody_until_the_reveal_and_then_only_programs(client):
    contest = with_projector(make_contest(**PLANTED))
    judge, _, program = seats_of(contest)
    play_round(contest)
    give_verdict(judge, 1, [program.conversations.get().side], 90, "")
    lock_contest(contest, None)
    link = f"/watch/{contest.watch_token}/"
    assert "Planted" not in client.get(link).text
    reveal_contest(contest, None)
    page = client.get(link).text
    assert "<bdi>Planted bot</bdi> <strong>1 of 1" in page and "Planted bot wins" in page
    assert page.count("Planted") == page.count("Planted bot")


def test_a_void_pairing_leaves_the_projector_while_its_organiser_can_still_read_it():
    organiser = make_organiser()
    contest = with_projector(make_contest(organiser))
    start_round(contest, 1, None)
    pairing = Pairing.objects.get()
    type_lines(pairing.conversations.first(), [(0, "Something rude")])
    void_pairing(pairing, organiser, "Abuse")
    token = token_for(pairing, organiser)
    assert b"rude" not in LogFollower(contest.watch_token).advance(2**50, True)[1]
    scene = LogFollower(token).advance(2**50, True)[1]
    assert b"rude" in scene
    assert json.loads(scene)["status"] == "over"
    for wrong in (token_for(pairing, make_organiser()), f"9{token}", ""):
        with pytest.raises(LinkGone):
            LogFollower(wrong).advance(0, True)


def test_spectators_follow_a_live_round_until_the_link_is_revoked(server, open_socket):
    contest = with_projector(make_contest(**PLANTED))
    link = SimpleNamespace(get_absolute_url=lambda: f"/watch/{contest.watch_token}/")
    early, judge = open_socket(server, link), open_socket(server, seats_of(contest)[0])
    early.expect("scene", status="waiting")
    start_round(contest, 1, None)
    early.expect("scene", status="running")
    conversation = judge.expect("open", side="left")["conversation"]
    judge.type(conversation, "é")
    assert early.expect("keys")["keys"][0][1:] == [0, True, "é"]
    late = open_socket(server, link)
    assert late.expect("scene")["tables"][0]["panes"][0][0]["text"] == "é"

    revoke_projector_link(contest, None)
    assert early.close_code() == late.close_code() == CloseCode.UNKNOWN_LINK
    assert not any(secret in "".join(early.heard) for secret in ("Planted", conversation))
