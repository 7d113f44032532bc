"""deploy/nginx.conf on loopback, with only its addresses and paths changed."""

import os
import re
import shutil
import ssl
import subprocess
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from websockets.exceptions import InvalidStatus

from judging.rounds.pacing import start_round
from tests.factories import PASSWORD, make_contest, seats_of
from tests.ports import free_port
from tests.servers import BARE
from tests.services import CERTIFY, not_installed, wait_until

pytestmark = pytest.mark.once

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"


@pytest.fixture
def proxy(start_server, tmp_path):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or not_installed("nginx")
    port, plain_port = free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    server = start_server(*BARE, PARLOUR_URL=url)
    subprocess.run(CERTIFY.split(), cwd=tmp_path, check=True, capture_output=True)

    text = CONFIGURATION.read_text()
    kinds = ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")
    for shipped, ours in {
        "server:8000": f"127.0.0.1:{server.port}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{plain_port}",
        "/etc/parlour/certificates": str(tmp_path),
        "/var/log/nginx": str(tmp_path),
        "\nhttp {": "\nhttp {" + "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds),
    }.items():
        assert shipped in text
        text = text.replace(shipped, ours)
    (tmp_path / "nginx.conf").write_text(text)
    alone = f"daemon off; master_process off; pid {tmp_path}/pid;"
    process = subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf", "-g", alone])
    wait_until(lambda: process.poll() is not None or (tmp_path / "pid").exists())
    tls = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
    # TLS 1.3's session tickets can hang websockets' threaded client, which reads as it writes.
    tls.maximum_version = ssl.TLSVersion.TLSv1_2

    def ask(path, form=None, source="127.0.0.1", **headers):
        https = HTTPSConnection("127.0.0.1", port, context=tls, source_address=(source, 0))
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        https.request("POST" if form else "GET", path, form and urlencode(form), headers)
        answer = https.getresponse()
        answer.text = answer.read().decode()
        https.close()
        return answer

    yield SimpleNamespace(url=url, ask=ask, tls=tls, server=server, plain_port=plain_port)
    process.terminate()
    process.wait()


def test_pages_are_served_only_over_tls_and_guessers_are_told_apart(proxy, organiser):
    for port, place in [(proxy.plain_port, "https://127.0.0.1"), (proxy.server.port, proxy.url)]:
        plain = HTTPConnection("127.0.0.1", port)
        plain.request("GET", "/login/")
        assert plain.getresponse().getheader("Location") == f"{place}/login/"
        plain.close()

    page = proxy.ask("/login/")
    assert page.getheader("Strict-Transport-Security") == "max-age=31536000"
    csrf = SimpleCookie(page.getheader("Set-Cookie"))["csrftoken"]
    assert csrf["secure"]

    def log_in(password, **more):
        form = {"username": organiser, "password": password, "csrfmiddlewaretoken": csrf.value}
        return proxy.ask("/login/", form, Cookie=f"csrftoken={csrf.value}", **more)

    assert log_in(PASSWORD, Origin="https://elsewhere.test").status == 403
    for n in range(8):
        claim = {"X-Forwarded-For": f"192.0.2.{n}"}
        answer = log_in("wrong", source="127.0.0.2", Origin=proxy.url, **claim)
    assert "Too many wrong passwords" in answer.text
    assert re.search("sessionid=[^\n]*Secure", str(log_in(PASSWORD, Origin=proxy.url).headers))

    too_large = proxy.ask("/login/", **{"Content-Length": str(129 * 2**20)})
    assert (too_large.status, too_large.text[:24]) == (413, "An upload can be 128 MB ")


def test_keys_pass_through_and_no_link_reaches_the_proxys_logs(proxy, open_socket, tmp_path):
    contest = make_contest(release_delay_ms=0)
    start_round(contest, 1, None)
    judge, human, _ = seats_of(contest)
    with pytest.raises(InvalidStatus):
        open_socket(proxy, judge, ssl=proxy.tls, origin="https://elsewhere.test")
    reader = open_socket(proxy, judge, ssl=proxy.tls, origin=proxy.url)
    reader.expect("state")
    typist = open_socket(proxy, human, ssl=proxy.tls)
    typist.type(typist.expect("open")["conversation"], "hé\n")
    assert reader.keys(3) == ["h", "é", "Return"]

    link = judge.get_absolute_url()
    assert proxy.ask(link).status == 200
    proxy.server.stop()
    assert proxy.ask(f"{link}?next={link}", Referer=proxy.url + link).status == 502
    wait_until(lambda: "GET /seat 502" in (tmp_path / "access.log").read_text())
    logs = (tmp_path / "access.log").read_text() + (tmp_path / "error.log").read_text()
    assert judge.token not in logs
