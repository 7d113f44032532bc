"""A seat's socket, spoken by hand so that tests see and send exactly the frames they mean to."""

import json
import time
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

PATIENCE_SECONDS = 20


def now_ms():
    return int(time.time() * 1000)


class Socket:
    def __init__(self, server, participant, *, hello=True, cursors=None, **options):
        url = server.url.replace("http", "ws") + participant.get_absolute_url()
        self.connection = connect(url, proxy=None, **options).__enter__()
        self.heard = []
        """Every frame but pings, as the text that came."""
        self.seqs = {}
        if hello:
            self.send(type="hello", version=1, time=now_ms(), cursors=cursors or {})

    def send(self, **frame):
        self.connection.send(json.dumps(frame))

    def next(self, seconds=PATIENCE_SECONDS):
        deadline = time.monotonic() + seconds
        while True:
            text = self.connection.recv(deadline - time.monotonic())
            if (frame := json.loads(text))["type"] != "ping":
                self.heard.append(text)
                return frame
            with suppress(ConnectionClosed):
                self.send(type="pong", id=frame["id"], time=now_ms())

    def expect(self, kind, seconds=PATIENCE_SECONDS, **fields):
        """Skips frames up to the first that matches."""
        while not ({"type": kind} | fields).items() <= (frame := self.next(seconds)).items():
            pass
        return frame

    def during(self, seconds):
        frames = []
        deadline = time.monotonic() + seconds
        with suppress(TimeoutError):
            while True:
                frames.append(self.next(deadline - time.monotonic()))
        return frames

    def keys(self, count):
        return [self.expect("key")["key"] for _ in range(count)]

    def edit(self, conversation, at=0, text="", **fields):
        self.write("edit", conversation, at=at, text=text, **fields)

    def write(self, kind, conversation, **fields):
        self.seqs[conversation] = self.seqs.get(conversation, 0) + 1
        numbering = {"seq": self.seqs[conversation], "time": now_ms()}
        self.send(type=kind, conversation=conversation, **numbering | fields)

    def type(self, conversation, text):
        """Key by key, from the start of a line. A newline ends it."""
        at = 0
        for key in text:
            if key == "\n":
                self.write("end_line", conversation)
            else:
                self.edit(conversation, at, key)
            at = 0 if key == "\n" else at + 1

    def close_code(self):
        with suppress(ConnectionClosed):
            while True:
                self.next()
        return self.connection.close_code

    def close(self):
        self.connection.close()
