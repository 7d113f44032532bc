"""A conversation whose two ends are on different servers, while their services fail."""

import os
import signal
import time

import pytest
from django.db import connection

from judging.models import Edit
from tests.judging.live.typists import Typists, closings, time_given_back
from tests.servers import BARE
from tests.services import wait_until

pytestmark = pytest.mark.on_postgres


@pytest.fixture
def cluster(start_server, redis):
    return [start_server(*BARE, REDIS_URL=redis.url) for _ in range(2)]


def test_a_conversation_across_two_servers_outlives_redis(cluster, running, redis):
    game = running()
    with Typists(game, *cluster) as typists:
        redis.crash()
        typists.see_keys_arrive()
        redis.start()
        typists.see_keys_arrive()
    assert typists.errors == []
    assert time_given_back(game.contest) == 0
    assert closings(game.contest) == 1


def test_a_conversation_across_two_servers_outlives_postgresql(cluster, running, postgres):
    game = running()
    with Typists(game, *cluster) as typists:
        connection.close()
        postgres.crash()
        time.sleep(2)
        postgres.start()
        typists.see_keys_arrive()
        assert 2 < wait_until(lambda: time_given_back(game.contest)) < 30
    assert closings(game.contest) == 1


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
