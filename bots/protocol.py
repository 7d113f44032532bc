"""The seat protocol's frames, the same for people and programs. See docs/protocol.md."""

from enum import IntEnum
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from bots.typist.habits import Habits

VERSION = 1

BACKSPACE = "BackSpace"
RETURN = "Return"

MAX_FRAME_CHARS = 32_768
MAX_LINE_CHARS = 2_000

Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Milliseconds = Annotated[int, Meta(ge=0, le=2**53)]
ConversationId = Annotated[str, Meta(pattern=r"\A[0-9A-Za-z]{1,32}\Z")]
Step = Literal[
    "wait",
    "chat",
    "paused",
    "verdict",
    "ballot",
    "done",
    "revealed",
    # For people in an open study.
    "consent",
    "ready",
    "questions",
]


class CloseCode(IntEnum):
    """Why the server closed a socket. A client reconnects unless the code is final."""

    BAD_HELLO = 4400
    UNKNOWN_LINK = 4403
    TOO_SLOW = 4408
    REPLACED = 4409
    TOO_LARGE = 4413
    FLOODING = 4429
    TRY_AGAIN = 4503


FINAL_CLOSE_CODES = {CloseCode.BAD_HELLO, CloseCode.UNKNOWN_LINK, CloseCode.REPLACED}


class Frame(Struct, tag_field="type", gc=False):
    pass


class Hello(Frame, tag="hello"):
    version: int
    time: Milliseconds
    cursors: Annotated[dict[ConversationId, Count | None], Meta(max_length=1_000)] = {}


class Edit(Frame, tag="edit"):
    conversation: ConversationId
    seq: Count
    time: Milliseconds
    at: Count
    deleted: Count = 0
    text: str = ""
    composing: bool = False
    """An input method has yet to convert what this adds, so it is logged but not shown."""


class EndLine(Frame, tag="end_line"):
    conversation: ConversationId
    seq: Count
    time: Milliseconds


class Pong(Frame, tag="pong"):
    id: Count
    time: Milliseconds


class Line(Struct):
    mine: bool
    text: str = ""
    ended: bool = False


class Row(Struct, omit_defaults=True):
    """A line as it is shown, or a part of one. `ended` says that Return came after this part."""

    mine: bool
    text: str
    ended: bool
    closed: bool = False
    """The other party has had a turn since, so more text goes on a new row."""
    interjected: int = 0
    """How many characters the other party has added since this one's last key."""


class State(Frame, tag="state", omit_defaults=True):
    step: Step
    round: int | None
    warned: bool = False
    """A person in an open study is about to be dropped as idle."""
    eliminated: bool = False
    """The selection round left this program out of the final."""
    page_version: int = 0
    """For a person's browser, which reloads a page that is older."""


class Open(Frame, tag="open"):
    conversation: str
    side: str | None
    whole_messages: bool
    remaining: int
    seq: int
    cursor: int
    lines: list[Line]
    rows: list[Row] = []
    typist: Habits | UnsetType = UNSET
    """How to type in this conversation. Only a program is told this, or the next."""
    answer_within: int | UnsetType = UNSET
    """In an open study, the milliseconds of silence that end the game."""
    trial: bool | UnsetType = UNSET
    """A program is being tried or selected, so only its words matter: it should answer at once."""


class Key(Frame, tag="key"):
    conversation: str
    n: int
    key: str


class Message(Frame, tag="message"):
    conversation: str
    n: int
    text: str


class Ack(Frame, tag="ack"):
    conversation: str
    seq: int


class Clock(Frame, tag="clock"):
    conversation: str
    remaining: int


class Close(Frame, tag="close"):
    conversation: str


class Ping(Frame, tag="ping"):
    id: int


class Error(Frame, tag="error"):
    code: str
    message: str
    conversation: str | None = None


SeatFrame = Hello | Edit | EndLine | Pong
ServerFrame = State | Open | Key | Message | Ack | Clock | Close | Ping | Error
