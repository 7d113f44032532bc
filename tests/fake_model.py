"""An OpenAI-compatible endpoint on loopback, which answers or fails as a test tells it to."""

import json
import os
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

KEY = "sk-a-key-that-must-not-leak"


def completion(text, finish="stop", usage=(30, 5)):
    counts = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {"model": "tiny-0101", "choices": [choice], "usage": counts}


def failure(status, message="", **fields):
    return status, {"error": {"message": message, **fields}}


class FakeModel:
    """`script` holds the next responses: (status, body), or seconds for which to say nothing."""

    def __init__(self):
        self.requests, self.headers, self.script = [], [], deque()
        self.respond = lambda request: completion("**not bad**, you?")
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                fake.requests.append(request)
                fake.headers.append(self.headers)
                response = fake.script.popleft() if fake.script else fake.respond(request)
                if isinstance(response, float):
                    return time.sleep(response)
                body = json.dumps(response[1]).encode()
                self.send_response(response[0])
                self.send_header("Content-Type", "application/json")
                self.send_header("Retry-After", "0.01")
                self.end_headers()
                return self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.environment = {
            "PARLOUR_LLM_URL": f"http://127.0.0.1:{self._server.server_port}/v1",
            "PARLOUR_LLM_KEY": KEY,
        }
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def fake_model(monkeypatch):
    """The only endpoint that the test and its child processes know."""
    for name in [name for name in os.environ if name.startswith("PARLOUR_LLM_")]:
        monkeypatch.delenv(name)
    fake = FakeModel()
    for name, value in (fake.environment | {"no_proxy": "127.0.0.1"}).items():
        monkeypatch.setenv(name, value)
    yield fake
    fake.stop()
