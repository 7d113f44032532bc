"""The queue of jobs on a Redis that is not ours alone, or is far away."""

import os
import subprocess
import sys

import pytest
from django.utils import timezone
from redis import Redis

from contest.jobs.queue import OVERDUE, start_job
from contest.models import Job
from tests import services
from tests.contest.jobs import work
from tests.ports import free_port

CONNECT = """
from contest.site.celery import app
from redis import Redis
import sys
def outcome(connect):
    try:
        return connect() and "connected"
    except Exception as error:
        return "refused" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error)
jobs = outcome(lambda: app.connection().ensure_connection(max_retries=0))
print(jobs, outcome(Redis.from_url(sys.argv[1]).ping))
"""


@pytest.mark.once
def test_a_worker_leaves_another_applications_tasks_alone(transactional_db, redis, start_process):
    theirs = f"from celery import Celery; Celery(broker={redis.url!r}).send_task('send_invoice')"
    subprocess.run([sys.executable, "-c", theirs], check=True)
    client = Redis.from_url(redis.url)
    their_keys, [their_task] = set(client.keys()), client.lrange("celery", 0, -1)

    start_job("Greeting", work.greet, owner=None, name="you")
    # This process announces by file, so the worker's own sweep must send the job through Redis.
    Job.objects.update(touched_at=timezone.now() - OVERDUE)
    start_process("worker", REDIS_URL=redis.url)
    services.wait_until(Job.objects.filter(state=Job.State.DONE).exists)

    assert client.lrange("celery", 0, -1) == [their_task]
    assert {key.split(b":")[0] for key in set(client.keys()) - their_keys} == {b"parlour"}


@pytest.fixture(scope="module")
def secure_redis(tmp_path_factory):
    """Its port, and its own certificate, which is for 127.0.0.1."""
    folder, port = tmp_path_factory.mktemp("tls"), free_port()
    subprocess.run(services.CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    server = services.Redis(
        *("--tls-port", str(port), "--tls-auth-clients", "no"),
        *("--tls-cert-file", folder / "fullchain.pem", "--tls-key-file", folder / "privkey.pem"),
    )
    yield port, folder / "fullchain.pem"
    server.crash()


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("127.0.0.1:{}/0?ssl_ca_certs={}", "connected"),
        ("127.0.0.1:{}/0", "refused"),
        ("localhost:{}/0?ssl_ca_certs={}", "refused"),
    ],
)
def test_a_certificate_needs_a_known_authority_and_the_right_name(secure_redis, address, expected):
    url = "rediss://" + address.format(*secure_redis)
    environment = {"REDIS_URL": url, "DJANGO_SETTINGS_MODULE": "contest.site.settings"}
    command = [sys.executable, "-c", CONNECT, url]
    outcomes = subprocess.check_output(command, env=os.environ | environment, text=True)
    assert outcomes.split() == [expected, expected]
