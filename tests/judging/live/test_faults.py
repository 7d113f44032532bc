"""Parts fail during a live round. Nothing is lost, doubled or reordered, and it ends just once."""

import json
import os
import signal
import time

import pytest
from django.db import connection

from judging.models import Edit
from tests.judging.live.typists import Typists
from tests.servers import BARE
from tests.services import wait_until


def closings(contest):
    return contest.audit_events.filter(action="closed a round").count()


def time_given_back(contest):
    events = contest.audit_events.filter(action__startswith="gave back time")
    return sum(event.details["seconds"] for event in events)


@pytest.fixture
def cluster(start_server, redis):
    return [start_server(*BARE, REDIS_URL=redis.url) for _ in range(2)]


@pytest.mark.once
def test_a_killed_server_loses_nothing_and_gives_the_time_back(start_server, running):
    server = start_server(*BARE)
    game = running(round_seconds=3)
    deadline = game.contest.rounds.get().ends_at
    with Typists(game, server, server) as typists:
        server.kill()
        time.sleep(3)
        server.start()
        typists.see_keys_arrive()
    assert (game.contest.rounds.get().ends_at - deadline).total_seconds() > 3
    assert time_given_back(game.contest) > 3
    assert closings(game.contest) == 1


def refuse_keys(refusing):
    """Makes every insert fail with an arithmetic error, or stops doing so."""
    if connection.vendor == "sqlite":
        start = "CREATE TRIGGER no BEFORE INSERT ON judging_edit BEGIN SELECT abs(1 << 63); END"
        stop = "DROP TRIGGER no"
    else:
        start = "ALTER TABLE judging_edit ADD CONSTRAINT no CHECK (seq / 0 = 0) NOT VALID"
        stop = "ALTER TABLE judging_edit DROP CONSTRAINT no"
    with connection.cursor() as cursor:
        cursor.execute(start if refusing else stop)


def test_while_the_database_refuses_keys_none_is_shown_and_seats_are_told(start_server, running):
    server = start_server(*BARE)
    game = running(round_seconds=3)
    with Typists(game, server, server) as typists:
        refuse_keys(True)
        try:
            wait_until(lambda: typists.errors)
            assert typists.delivered == Edit.objects.count() < typists.sent
        finally:
            refuse_keys(False)
        typists.see_keys_arrive()
    assert "Reconnect" in typists.errors[0]
    assert time_given_back(game.contest) > 2
    assert closings(game.contest) == 1


@pytest.mark.once
def test_a_stalled_reader_is_dropped_and_replayed_while_an_idle_one_stays(
    start_server, running, sit
):
    server = start_server(*BARE)
    game = running()
    stalled, idle = sit(server, game.judge), sit(server, game.program)
    human = sit(server, game.human)
    human.type(game.key, "anyone?\n")
    for _ in range(9):
        assert idle.during(1) == []
        human.during(1.3)
    assert stalled.close_code() == 4408
    judge = sit(server, game.judge, cursors={game.key: 0})
    assert '"n":8,"key":"Return"' in "".join(judge.heard)
    judge.type(game.program.conversations.get().key, "a")
    assert idle.keys(1) == ["a"]


@pytest.mark.on_postgres
def test_a_conversation_across_two_servers_outlives_redis(cluster, running, redis):
    game = running(round_seconds=4)
    with Typists(game, *cluster) as typists:
        redis.crash()
        typists.see_keys_arrive()
        redis.start()
        typists.see_keys_arrive()
    assert typists.errors == []
    assert time_given_back(game.contest) == 0
    assert closings(game.contest) == 1


@pytest.mark.on_postgres
def test_a_conversation_across_two_servers_outlives_postgresql(cluster, running, postgres):
    game = running(round_seconds=4)
    with Typists(game, *cluster) as typists:
        connection.close()
        postgres.crash()
        time.sleep(2)
        postgres.start()
        typists.see_keys_arrive()
    assert 2 < time_given_back(game.contest) < 30
    assert closings(game.contest) == 1


@pytest.mark.on_postgres
def test_keys_cross_between_servers_by_redis_and_not_by_the_slow_check(cluster, running, sit):
    game = running()
    judge, human = sit(cluster[0], game.judge), sit(cluster[1], game.human)
    # An edit that only Redis has seen: the rule hides it from the table.
    with connection.cursor() as cursor:
        cursor.execute("CREATE RULE hide AS ON INSERT TO judging_edit DO INSTEAD NOTHING")
        try:
            human.type(game.key, "abc")
            assert judge.keys(3) == [*"abc"]
        finally:
            cursor.execute("DROP RULE hide ON judging_edit")


@pytest.mark.on_postgres
def test_one_seat_open_on_two_servers_keeps_one_consistent_log(cluster, running, sit):
    game = running()
    judge, old_tab = sit(cluster[1], game.judge), sit(cluster[0], game.human)
    # The first server is frozen, so that it takes keys before it learns of the new tab.
    os.kill(cluster[0].process.pid, signal.SIGSTOP)
    try:
        old_tab.type(game.key, "old tab")
        new_tab = sit(cluster[1], game.human)
        new_tab.type(game.key, "new")
        new_tab.expect("ack", seq=3)
    finally:
        os.kill(cluster[0].process.pid, signal.SIGCONT)
    assert old_tab.close_code() in (4409, 4503)
    assert not any('"ack"' in frame for frame in old_tab.heard)
    assert [frame["key"] for frame in judge.during(1.5)] == [*"new"]
    assert [edit.text for edit in Edit.objects.order_by("seq")] == [*"new"]


@pytest.mark.once
def test_a_second_bot_host_takes_over_from_one_killed_mid_reply(
    start_server, start_process, sit, bot_home, running
):
    server = start_server(*BARE)
    game = running(engine="megahal")
    key = game.program.conversations.get().key
    judge = sit(server, game.judge)

    def start_host():
        return start_process("bots", "--server", server.url, PARLOUR_BOT_HOME=str(bot_home))

    first = start_host()
    judge.type(key, "Hi\n")
    judge.expect("key", seconds=60)
    first.kill()
    start_host()
    judge.during(0.5)
    judge.type(key, "Hello?\n")
    judge.expect("key", key="Return", seconds=60)
    frames = [json.loads(frame) for frame in judge.heard[3:]]
    assert {frame["type"] for frame in frames} == {"key", "ack"}
    keys = [frame for frame in frames if frame["type"] == "key"]
    assert [frame["n"] for frame in keys] == list(range(1, len(keys) + 1))
    saved = Edit.objects.filter(author=1).order_by("seq")[: len(keys)]
    assert [e.text or ("Return" if e.ends_line else "BackSpace") for e in saved] == [
        f["key"] for f in keys
    ]
