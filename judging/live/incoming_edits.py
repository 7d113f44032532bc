"""One seat's typing in one conversation: checked, timed, and acknowledged once it is saved."""

import asyncio

from bots.protocol import MAX_LINE_CHARS, Ack, CloseCode, Edit, EndLine
from bots.teletype import UNTYPABLE, edited, keys_between
from judging.keys.log import LoggedEdit
from judging.live.limits import MAX_KEYS_A_CONVERSATION, RefusedFrame
from judging.live.panes import Pane
from judging.live.send_queue import SendQueue

# Nobody waits for an acknowledgement, and each costs as much to send as a key.
ACK_SECONDS = 1


class IncomingEdits:
    def __init__(self, pane: Pane, send_queue: SendQueue, history: list[LoggedEdit]) -> None:
        self.pane = pane
        self.seq = self._saved_seq = 0
        self._send_queue = send_queue
        self._line = ""
        self._keys = 0
        self._typed_ms = pane.started_ms
        self._sent_ms = 0
        self._ack_is_due = False
        for edit in history:
            self._advance(edit, *self._outcome(edit))
        self._saved_seq = self.seq

    def write(self, frame: Edit | EndLine, typed_ms: int, at_ms: int) -> tuple[LoggedEdit, int]:
        """The edit to log, and how many keys it comes to."""
        if frame.seq != self.seq + 1:
            raise self._refusal("out_of_order", f"Edit {self.seq + 1} comes next, not {frame.seq}.")
        if isinstance(frame, Edit):
            at, deleted, text, ends_line = frame.at, frame.deleted, frame.text, False
            if at + deleted > len(self._line):
                message = f"The edit runs past the line, which has {len(self._line)} characters."
                raise self._refusal("bad_position", message)
            if UNTYPABLE.search(text):
                raise self._refusal("bad_text", "A line cannot hold control characters.")
        else:
            at, deleted, text, ends_line = len(self._line), 0, "", True

        pane = self.pane
        if typed_ms < self._typed_ms and self.seq:
            # The sender's clock was set while its page was closed. Its edits still keep their gaps.
            typed_ms = self._typed_ms + frame.time - self._sent_ms
        times = (frame.time, max(self._typed_ms, min(typed_ms, at_ms)), at_ms)
        marks = (pane.is_closed, isinstance(frame, Edit) and frame.composing)
        edit = LoggedEdit(*pane.stream, frame.seq, at, deleted, text, ends_line, *times, *marks)
        line, keys = self._outcome(edit)
        if len(line) > MAX_LINE_CHARS:
            message = f"A line holds {MAX_LINE_CHARS:,} characters. End it and start another."
            raise self._refusal("line_too_long", message)
        if self._keys + keys > MAX_KEYS_A_CONVERSATION:
            message = f"A seat may type {MAX_KEYS_A_CONVERSATION:,} keys in one conversation."
            raise self._refusal("conversation_full", message)
        self._advance(edit, line, keys)
        return edit, keys

    def _outcome(self, edit: LoggedEdit) -> tuple[str, int]:
        if edit.ends_line:
            return "", 1
        if edit.at == len(self._line):
            return self._line + edit.text, len(edit.text) or 1
        line = edited(self._line, edit.at, edit.deleted, edit.text)
        # In a message, which nobody watches being typed, a change near the start retypes nothing.
        keys = edit.text if self.pane.whole_messages else keys_between(self._line, line)
        return line, len(keys) or 1

    def _advance(self, edit: LoggedEdit, line: str, keys: int) -> None:
        self.seq, self._typed_ms, self._line = edit.seq, edit.typed_ms, line
        self._sent_ms = edit.sent_ms
        self._keys += keys

    def _refusal(self, code: str, message: str) -> RefusedFrame:
        return RefusedFrame(code, message, self.pane.key)

    def start_over(self) -> None:
        """The log disagrees. On reconnecting, the seat is told what the log has."""
        self._send_queue.close(CloseCode.TRY_AGAIN, "Your last edits were not saved. Reconnect.")

    def saved(self, seq: int) -> None:
        self._saved_seq = seq
        self.acknowledge_soon()

    def acknowledge_soon(self) -> None:
        if not self._ack_is_due:
            self._ack_is_due = True
            asyncio.get_running_loop().call_later(ACK_SECONDS, self._acknowledge)

    def _acknowledge(self) -> None:
        self._ack_is_due = False
        self._send_queue.put(Ack(self.pane.key, self._saved_seq))
