"""Requests through all of Django's middleware, in this process, so that CPU time is theirs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from statistics import median
from time import perf_counter, process_time
from typing import Any, NamedTuple

from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client

from benchmarks.product.visits import Visit
from contest.api_tokens import add_token, issue_secret

ENOUGH_MS = 300


class Answer(NamedTuple):
    status: int
    is_page: bool
    """Not a download or a POST, whose queries rightly grow: they move their rows in batches."""
    bytes: int
    queries: int
    wall_ms: float
    cpu_ms: float


def time_pages(owner: User, visits: Iterable[Visit], repeats: int = 3) -> dict[str, dict[str, Any]]:
    """The first request finds the caches empty. It gives the count of queries."""
    token = issue_secret(add_token(owner, "Benchmark"))
    headers = {"host": "localhost", "authorization": f"Bearer {token}"}
    client = Client(headers=headers, raise_request_exception=False)
    client.force_login(owner, "django.contrib.auth.backends.ModelBackend")
    timings = {}
    for visit in visits:
        first, later = _ask(client, visit), list[Answer]()
        if first.status == HTTPStatus.METHOD_NOT_ALLOWED:
            continue
        while len(later) < repeats and sum(one.cpu_ms for one in later) < ENOUGH_MS:
            later.append(_ask(client, visit))
        timings[visit.name] = first._asdict() | {
            "first_cpu_ms": round(first.cpu_ms),
            "wall_ms": round(median(one.wall_ms for one in later or [first])),
            "cpu_ms": round(median(one.cpu_ms for one in later or [first])),
        }
    return timings


def _ask(client: Client, visit: Visit) -> Answer:
    url, queries = visit.url, []

    def counted(execute: Any, sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    with _rolled_back():
        visit.prepare()
        with connection.execute_wrapper(counted):
            wall, cpu = perf_counter(), process_time()
            response: Any
            if visit.post is None:
                response = client.get(url)
            elif visit.as_json:
                response = client.post(url, visit.post, "application/json")
            else:
                response = client.post(url, visit.post)
            size = async_to_sync(_length)(response) if response.streaming else len(response.content)
            wall, cpu = perf_counter() - wall, process_time() - cpu
    client.cookies.pop("messages", None)
    is_page = visit.post is None and not response.has_header("Content-Disposition")
    return Answer(response.status_code, is_page, size, len(queries), wall * 1000, cpu * 1000)


async def _length(response: Any) -> int:
    return sum([len(chunk) async for chunk in response])


@contextmanager
def _rolled_back() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
