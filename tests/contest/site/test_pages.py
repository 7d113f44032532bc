"""However many ask at once, pages take a fixed number of threads and connections."""

import asyncio
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from django.db import connection, connections, transaction

from contest.changes import announce_change
from contest.downloads import file_response
from contest.site.pages import THREADS_FOR_OTHERS, PageHandler
from tests.factories import make_contest
from tests.services import wait_until

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture
def ask(server):
    """Sends a request, and does not wait for its answer."""
    with ExitStack() as opened:

        def ask(path, form=None, headers=FORM):
            http = HTTPConnection("127.0.0.1", server.port, timeout=30)
            opened.enter_context(closing(http))
            http.request("POST" if form else "GET", path, form, headers)
            return http

        yield ask


@pytest.mark.on_postgres
def test_two_hundred_seat_pages_at_once_need_few_connections(ask, organiser):
    seat = make_contest(organiser).participants.first().get_absolute_url()
    asked = [ask(seat) for _ in range(200)]
    assert [http.getresponse().status for http in asked] == [200] * 200
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()")
        assert cursor.fetchone()[0] < 25


def test_a_player_gets_a_page_while_forms_and_organisers_are_kept_waiting(
    ask, organiser, organiser_client
):
    contest, token = make_contest(organiser), "t" * 32
    seat = contest.participants.first().get_absolute_url()
    cookie = {"Cookie": f"sessionid={organiser_client.session.session_key}; csrftoken={token}"}
    pause = (f"/contests/{contest.pk}/rounds/1/act/", "action=pause")
    with transaction.atomic():
        announce_change(contest)
        held = [
            one
            for _ in range(THREADS_FOR_OTHERS + 1)
            for one in (
                ask(seat, "action=help"),
                ask(*pause, FORM | cookie | {"X-CSRFToken": token}),
            )
        ]
        assert ask(seat).getresponse().status == 200
    assert {http.getresponse().status for http in held} == {302}


def test_a_form_that_waits_its_turn_is_acted_on_though_its_sender_has_gone(ask, organiser):
    contest = make_contest(organiser)
    first, last = contest.participants.exclude(role="program")[:2]
    with transaction.atomic():
        announce_change(contest)
        list(contest.participants.select_for_update())
        for _ in range(4):
            ask(first.get_absolute_url(), "action=help")
        gone = ask(last.get_absolute_url(), "action=help")
        ask("/login/").getresponse()
        gone.close()
        ask("/login/").getresponse()
    wait_until(contest.participants.filter(pk=last.pk, wants_help=True).exists)


@pytest.mark.parametrize("messages_read", [0, 1, 2, 3])
def test_a_download_leaves_no_connection_or_copy_behind_whenever_its_reader_goes(
    monkeypatch, tmp_path, messages_read
):
    (copy := tmp_path / "copy").write_bytes(b"a backup")
    response, closings = file_response(copy, {}, delete=True), []
    monkeypatch.setattr(response, "close", lambda: closings.append("response"))
    monkeypatch.setattr(connections, "close_all", lambda: closings.append("database"))

    async def download():
        handler, from_reader, sent = PageHandler(), asyncio.Queue(), []
        handler._respond = lambda scope, body: response
        from_reader.put_nowait({"type": "http.request"})

        async def send(message):
            if len(sent) < messages_read:
                sent.append(message)
            if len(sent) == messages_read:
                # Servers say this of a response that is complete, too.
                from_reader.put_nowait({"type": "http.disconnect"})
                if messages_read < 3:
                    await asyncio.Future()

        await handler({"method": "GET", "path": "/"}, from_reader.get, send)
        await asyncio.gather(
            *asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True
        )

    asyncio.run(download())
    assert closings == ["response", "database"]
    assert not copy.exists()
