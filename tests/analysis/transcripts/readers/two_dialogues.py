"""The same two dialogues, which the tests put in the shapes that people keep them in."""

import csv
import io

from analysis.transcripts.reading import read_transcripts
from contest.files.options import options_from_command
from tests.analysis.transcripts.samples import conversations

TALKS = [["Got a bike?", "Yes, red", "Since when?", "May"], ["Tea?", "No", "Why not?", "Too hot"]]


BOTH = [[f"{'jp'[n % 2]}:{text}" for n, text in enumerate(talk)] for talk in TALKS]


def said_in(content, name="sample.txt", **options):
    content = content if isinstance(content, bytes) else content.encode()
    reading = read_transcripts(content, name, {}, options_from_command(options))
    return [said for _, said in conversations(reading)]


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def messages(talk, keys=("role", "content"), names=("user", "assistant"), wrap=str):
    return [dict(zip(keys, (names[n % 2], wrap(x)), strict=True)) for n, x in enumerate(talk)]


def prefixed(talk, names=("Judge", "Witness"), gap="\n"):
    return gap.join(f"{names[n % 2]}: {text}" for n, text in enumerate(talk))
