"""Follows the log for one link, and writes the frames that all of its spectators get."""

from collections import deque
from operator import itemgetter

from msgspec import json

from bots.protocol import RETURN
from bots.teletype import Paper
from contest.models import Contest
from judging import log
from judging.audience.programme import Programme, programme_for
from judging.models import Author
from judging.release import Release, ReleasedKey

BATCH_MS = 250


class LinkGone(Exception):
    pass


class _Tape:
    """One party's keys. Both parties' pass through the same release as a judge's view."""

    def __init__(self, programme: Programme) -> None:
        self.seq = 0
        self.release = Release(programme.delay_ms, programme.whole_messages)
        self.coming: deque[ReleasedKey] = deque()


class Reader:
    """It blocks, so it is called on a database thread."""

    def __init__(self, token: str) -> None:
        self._token = token
        self._programme: Programme | None = None
        self._revision: int | None = None
        self._papers: dict[int, Paper] = {}
        self._tapes: dict[log.Stream, _Tape] = {}

    def advance(self, now_ms: int, with_scene: bool) -> tuple[bytes | None, bytes | None]:
        """A frame for those already watching, and one from which a newcomer can carry on."""
        has_changed = self._follow_contest()
        assert self._programme
        if has_changed or self._programme.status in ("running", "paused"):
            self._read_log()
        keys = self._strike_due_keys(now_ms)
        scene = self._scene(now_ms) if with_scene or has_changed else None
        if has_changed:
            return scene, scene
        return json.encode({"type": "keys", "keys": keys}) if keys else None, scene

    def _follow_contest(self) -> bool:
        """Returns whether the programme has changed."""
        if previous := self._programme:
            contest = Contest.objects.filter(pk=previous.contest_id)
            revision = contest.values_list("revision", flat=True).first()
            if revision is not None and revision == self._revision:
                return False
            self._revision = revision
        self._programme = programme = programme_for(self._token)
        if programme is None:
            raise LinkGone
        shown = [pk for table in programme.tables.values() for pk in table]
        self._papers = {pk: self._papers.get(pk) or Paper() for pk in shown}
        streams = [(pk, author.value) for pk in shown for author in Author]
        self._tapes = {one: self._tapes.get(one) or _Tape(programme) for one in streams}
        return programme != previous

    def _read_log(self) -> None:
        for edit in log.read_after({stream: tape.seq for stream, tape in self._tapes.items()}):
            tape = self._tapes[edit.conversation_id, edit.author]
            tape.seq = edit.seq
            tape.coming.extend(tape.release.keys_of(edit))

    def _strike_due_keys(self, now_ms: int) -> list[tuple[int, int, bool, str]]:
        """For each: the wait that keeps its rhythm, its pane, whether a judge's, and the key."""
        assert self._programme
        due = []
        for (pk, author), tape in self._tapes.items():
            while tape.coming and tape.coming[0].at_ms <= now_ms:
                at_ms, _, key = tape.coming.popleft()
                due.append((at_ms, pk, author == Author.JUDGE, key))
        places = {pk: place for place, pk in enumerate(self._papers)}
        keys = []
        for at_ms, pk, is_judge, key in sorted(due, key=itemgetter(0)):
            for struck in [*key, RETURN] if self._programme.whole_messages else [key]:
                self._papers[pk].strike(is_judge, struck)
            keys.append((max(0, at_ms - now_ms + BATCH_MS), places[pk], is_judge, key))
        return keys

    def _scene(self, now_ms: int) -> bytes:
        programme = self._programme
        assert programme
        return json.encode(
            {
                "type": "scene",
                "status": programme.status,
                "round": programme.round,
                "remaining": max(0, (programme.ends_ms or 0) - now_ms),
                "whole_messages": programme.whole_messages,
                "tables": [
                    {"number": number, "panes": [self._papers[pk].lines for pk in table]}
                    for number, table in programme.tables.items()
                ],
            }
        )
