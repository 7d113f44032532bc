import asyncio

import pytest

from contest.site.sizes import within_limits

MEGABYTE = 2**20


def answer_to(headers, megabytes):
    """The status, and how many megabytes had been read by then."""
    read, answers = [], []

    async def receive():
        read.append(1)
        return {"type": "http.request", "body": bytes(MEGABYTE), "more_body": len(read) < megabytes}

    async def send(message):
        if "status" in message:
            answers.extend([message["status"], len(read)])

    async def page(scope, receive, send):
        while (message := await receive()).get("more_body"):
            pass
        if message["type"] == "http.request":
            await send({"status": 200})

    asyncio.run(within_limits(page)({"headers": list(headers.items())}, receive, send))
    return tuple(answers)


@pytest.mark.parametrize(
    ("headers", "megabytes", "answer"),
    [
        ({}, 2, (200, 2)),
        ({}, 50, (413, 3)),
        ({b"content-length": b"3000000"}, 3, (413, 0)),
        ({b"content-type": b"Multipart/Form-Data; boundary=x"}, 128, (200, 128)),
        ({b"content-type": b"multipart/form-data; boundary=x"}, 500, (413, 129)),
    ],
)
def test_a_body_is_refused_as_soon_as_it_is_known_to_be_too_large(headers, megabytes, answer):
    assert answer_to(headers, megabytes) == answer
