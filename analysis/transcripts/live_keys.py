"""From a live round's edits to a transcript, whether they come from the database or a download."""

from collections.abc import Iterable
from typing import NamedTuple

from analysis.transcripts.records import JUDGE, PARTNER, Keys, PaneRecord, Record
from bots.keynames import CHARACTER_OF_KEY
from bots.protocol import RETURN
from bots.teletype import UnfinishedLine


class TimedEdit(NamedTuple):
    by_judge: bool
    time: int
    at: int
    deleted: int
    text: str
    ends_line: bool
    composing: bool = False


def keys_of(edits: Iterable[TimedEdit], whole_messages: bool = False) -> Keys:
    """The keys that the other party saw. Each typist's edits must come in their own order.

    A whole message was seen all at once, when it was sent, and its drafts never were.
    """
    struck: list[tuple[int, str, str]] = []
    lines = {JUDGE: UnfinishedLine(), PARTNER: UnfinishedLine()}
    latest = {JUDGE: 0, PARTNER: 0}
    for edit in edits:
        typist = JUDGE if edit.by_judge else PARTNER
        time = latest[typist] = max(latest[typist], edit.time)
        message = lines[typist].text.strip() if edit.ends_line else ""
        if edit.ends_line:
            keys = lines[typist].end()
        else:
            keys = lines[typist].edit(edit.at, edit.deleted, edit.text, edit.composing)
        if whole_messages:
            keys = [*message, RETURN] if message else []
        struck += [(time, typist, CHARACTER_OF_KEY.get(key, key)) for key in keys]
    struck.sort(key=lambda stroke: stroke[:2])
    return Keys(
        [time for time, _, _ in struck],
        "".join(typist for _, typist, _ in struck),
        "".join(key for _, _, key in struck),
    )


def record_of_round(
    contest: str, number: int, judge: str, panes: list[PaneRecord], simulated: bool
) -> Record:
    """Takes panes with their partners' names, and keys in Unix time."""
    panes.sort(key=lambda pane: pane.side)
    typed = [pane.keys for pane in panes if pane.keys and pane.keys.times]
    started = min((keys.times[0] for keys in typed), default=None)
    for keys in typed:
        keys.times = [time - (started or 0) for time in keys.times]
    programs = [pane for pane in panes if pane.partner == "program"]
    program = " and ".join(pane.partner_name for pane in programs)
    if len(programs) == 1:
        programs[0].partner_name = ""
    title = f"{contest}, round {number}"
    return Record(panes, title, contest, str(number), judge, program, None, started, simulated)
