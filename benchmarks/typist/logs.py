"""Cuts Loebner Prize key logs into each typist's lines."""

from pathlib import Path

from analysis.transcripts.readers import loebner_keys
from analysis.transcripts.readers.source import Source
from analysis.transcripts.records import ERASE, JUDGE, NEWLINE, PARTNER, Keys, Record
from benchmarks.typist.samples import Sample
from bots.errors import UserError
from bots.typist import BACKSPACE, RETURN, Stroke

FEWEST_KEYS = 500
"""A confederate who typed less was in a test or a false start."""
FEWEST_ROUNDS = 4
LONGEST_PAUSE_MS = 8_000
KEY_NAMES = {ERASE: BACKSPACE, NEWLINE: RETURN}


def read_samples(folder: Path) -> list[Sample]:
    """A judge, a confederate and a program for each round."""
    rounds = []
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        source = Source(path.read_bytes(), path.name)
        if not loebner_keys.recognises(source):
            continue
        for number, record in enumerate(loebner_keys.read(source), 1):
            judge, confederate, program = _typists(record, f"{path.name} {number}")
            if min(judge.size, confederate.size) >= FEWEST_KEYS:
                rounds.append([judge, confederate, program])
    if len(rounds) < FEWEST_ROUNDS:
        raise UserError(
            f"{folder}: found {len(rounds)} whole rounds, and {FEWEST_ROUNDS} are needed. "
            "Give a folder of Loebner Prize key logs."
        )
    return [sample for samples in rounds for sample in samples]


def _typists(record: Record, name: str) -> tuple[Sample, Sample, Sample]:
    judge = Sample(name, "judge")
    partners = {"human": Sample(name, "confederate"), "program": Sample(name, "program")}
    for pane in record.panes:
        if pane.keys and pane.partner:
            _add_lines(judge, pane.keys, JUDGE)
            _add_lines(partners[pane.partner], pane.keys, PARTNER)
    return judge, partners["human"], partners["program"]


def _add_lines(sample: Sample, keys: Keys, typist: str) -> None:
    """People often leave out Return, so a long silence also begins a line."""
    last_key_at: int | None = None
    asked_at: int | None = None
    for time, who, character in zip(keys.times, keys.typists, keys.text, strict=True):
        key = KEY_NAMES.get(character, character)
        if who != typist:
            asked_at = time if key == RETURN else None
            continue
        if last_key_at is not None and time - last_key_at < LONGEST_PAUSE_MS:
            sample.lines[-1].append(Stroke((time - last_key_at) / 1000, key))
        else:
            sample.lines.append([Stroke(0.0, key)])
            if asked_at is not None and time > asked_at:
                sample.reactions.append((time - asked_at) / 1000)
        last_key_at, asked_at = None if key == RETURN else time, None
