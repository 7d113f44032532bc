from judging.clock import now_ms
from judging.live.feed import Feed
from judging.live.pen import Pen
from judging.live.writer import Writer
from judging.log import LoggedEdit, Stream


class Relay:
    """Commit, then relay, then acknowledge: nobody sees a key that a crash could lose."""

    def __init__(self) -> None:
        self.writer = Writer(on_commit=self._pass_on)
        self.feeds: dict[Stream, Feed] = {}
        self.pens: dict[Stream, Pen] = {}

    def _pass_on(self, edits: list[LoggedEdit]) -> None:
        at_ms = now_ms()
        for edit in edits:
            stream = (edit.conversation_id, edit.author)
            if feed := self.feeds.get(stream):
                feed.take(edit, at_ms)
            if pen := self.pens.get(stream):
                pen.saved(edit.seq)
