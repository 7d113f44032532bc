"""The limits on requests, downloads and sockets, which are the same on both web servers."""

import shutil
import struct
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from socket import SO_LINGER, SOL_SOCKET, create_connection

import pytest
from axes.models import AccessAttempt
from websockets import CloseCode, ConnectionClosed

from benchmarks.relay.wire import Wire
from contest.backup import kept
from contest.serving.limits import MAX_MESSAGE_BYTES
from judging.rounds.pacing import start_round
from tests.factories import make_contest, seats_of
from tests.servers import BARE, on_each_web_server

pytestmark = [pytest.mark.once, on_each_web_server]

MEGABYTE = 2**20
UPLOAD = {"Content-Type": "multipart/form-data; boundary=x"}


@pytest.fixture
def http(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=20)
    yield connection
    connection.close()


def resident_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status")
    if not status.exists():
        pytest.skip("memory is read from /proc")
    return int(status.read_text().partition("VmRSS:")[2].split()[0]) // 1024


def test_an_upload_that_is_too_large_is_refused_before_a_byte_of_it_is_sent(http):
    http.request("POST", "/login/", headers=UPLOAD | {"Content-Length": str(129 * MEGABYTE)})
    answer = http.getresponse()
    assert answer.status == 413
    assert "An upload can be 128.0\xa0MB" in answer.read().decode()


def test_a_body_of_unstated_length_is_refused_on_passing_the_limit(http):
    http.request("POST", "/login/", headers={"Transfer-Encoding": "chunked"})
    http.send(b"%x\r\n%s\r\n" % (3 * MEGABYTE, bytes(3 * MEGABYTE)))
    assert http.getresponse().status == 413


def test_a_sender_that_reads_nothing_until_it_has_finished_is_still_told_why(http):
    http.request("POST", "/login/", bytes(30 * MEGABYTE))
    assert http.getresponse().status == 413


def test_an_upload_within_the_limit_reaches_its_page(http):
    http.request("POST", "/login/", bytes(4 * MEGABYTE), UPLOAD)
    assert "This form has expired" in http.getresponse().read().decode()


def test_a_slow_download_does_not_pile_up_in_memory(server, http, organiser_client):
    # Erasures that earlier tests left there would be added to the download.
    shutil.rmtree(kept.folder(), ignore_errors=True)
    kept.folder().mkdir()
    path = kept.folder() / "parlour-2020-01-01-000000.000000-request.zip"
    with path.open("wb") as file:
        file.truncate(200 * MEGABYTE)
    before = resident_megabytes(server)
    cookie = {"Cookie": f"sessionid={organiser_client.session.session_key}"}
    http.request("GET", f"/backups/{path.name}", headers=cookie)
    answer = http.getresponse()
    path.unlink()
    time.sleep(1)
    assert resident_megabytes(server) - before < 30
    assert len(answer.read()) == 200 * MEGABYTE
    http.request("GET", "/healthz")
    assert http.getresponse().read() == b"ok\n"


def test_headers_that_never_end_are_refused(http):
    http.connect()
    http.send(b"GET / HTTP/1.1\r\n" + b"Padding: %s\r\n" % (b"x" * 1000) * 17)
    assert http.sock.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize("pieces", [1, 4])
def test_a_message_past_the_limit_closes_its_socket_unread(server, open_socket, pieces):
    socket = open_socket(server, make_contest().participants.first(), hello=False)
    with suppress(ConnectionClosed):
        socket.connection.send(["x" * (MAX_MESSAGE_BYTES // pieces + 1)] * pieces)
    assert socket.close_code() in (CloseCode.MESSAGE_TOO_BIG, CloseCode.ABNORMAL_CLOSURE)
    assert socket.heard == []


def test_keys_cross_between_seats_uncompressed(server, open_socket):
    contest = make_contest(release_delay_ms=0)
    start_round(contest, 1, None)
    judge, human = (open_socket(server, seat) for seat in seats_of(contest)[:2])
    human.type(human.expect("open")["conversation"], "hé\n")
    assert judge.keys(3) == ["h", "é", "Return"]
    assert human.connection.protocol.extensions == []


def test_a_visitor_cannot_choose_their_own_address(http):
    token = "x" * 32
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Cookie": f"csrftoken={token}",
        "X-Forwarded-For": "192.0.2.1",
    }
    http.request("POST", "/login/", f"csrfmiddlewaretoken={token}&username=a&password=b", headers)
    http.getresponse().read()
    assert AccessAttempt.objects.get().ip_address == "127.0.0.1"


def test_a_socket_that_is_closed_waits_for_a_slow_answer(server):
    wire = Wire(server.port, "/seat/nobody/")
    wire.send(b"no hello")
    wire.socket.settimeout(20)
    heard = b""
    while not heard.endswith((4400).to_bytes(2)):
        heard += wire.socket.recv(1)
    wire.socket.settimeout(1.2)
    with wire.socket, pytest.raises(TimeoutError):
        wire.socket.recv(1)


def test_a_visitor_who_drops_the_connection_leaves_nothing_in_the_log(
    start_server, web_server, capfd
):
    server = start_server(*BARE, "--server", web_server)
    post = b"POST /login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\nab"
    requests = [
        b"GET /login/ HTTP/1.1\r\nHost: localhost\r\n\r\n",
        post % 2,
        post % 9,
        post % 10**7,
    ]
    for request, by_reset, wait in product(requests, [0, 1], [0, 0, 0.001, 0.01]):
        with create_connection(("127.0.0.1", server.port)) as visitor:
            visitor.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", by_reset, 0))
            visitor.sendall(request)
            time.sleep(wait)
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as stays:
        stays.request("GET", "/login/")
        assert stays.getresponse().status == 200
    server.process.terminate()
    assert server.process.wait(20) == 0
    assert capfd.readouterr().err == ""
