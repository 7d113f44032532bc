"""Each command as a user runs it. Those that run until they are stopped get `--help` alone."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.product import stopwatch
from benchmarks.product.contests import EXPERIMENT
from benchmarks.product.size import Size
from benchmarks.product.studies import SHARES, TAGS
from benchmarks.product.words import LINES_A_DIALOGUE, WORDS, dialogues, sentence
from contest.serving.children import PARLOUR
from contest.site.cli import CONTENTS

# In order: some read what an earlier one wrote. Standard input is typed.txt.
COMMANDS = [
    "rank ballots.csv",
    "transcript dialogues.csv",
    "agreement ratings.csv",
    "agreement scale.csv --level ordinal",
    "dnc tagged.csv",
    "rates games.csv",
    "plan study.toml",
    "bot chat eliza --seed 1",
    "typist --seed 1",
    "megahal train brain corpus.txt",
    "megahal chat --brain brain --seed 1",
    "pmi index index corpus.txt",
    "pmi hits --index index ba",
    "pmi synonyms --index index synonyms.csv",
    "pmi ask --index index -",
    "pmi ratings rated.csv --index index",
    "invite",
    "backup parlour.zip",
    "restore parlour.zip",
]
NAMES = [name for group in CONTENTS.values() for name in group]
SENTENCES_OF_A_CORPUS, QUESTIONS, TYPED_LINES = 10_000, 80, 3


def time_help(folder: Path) -> dict[str, dict[str, Any]]:
    return {line: _run(line, folder) for line in ["--help", *(f"{n} --help" for n in NAMES)]}


def commands_not_timed() -> list[str]:
    timed = {line.split()[0] for line in COMMANDS}
    return [f"parlour {name}" for name in NAMES if name not in timed]


def time_commands(size: Size, folder: Path) -> dict[str, dict[str, Any]]:
    folder.mkdir()
    for name, lines in _files(size).items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return {line: _run(line, folder) for line in COMMANDS}


def _run(line: str, folder: Path) -> dict[str, Any]:
    typed = folder / "typed.txt"
    done = subprocess.run(
        [sys.executable, "-I", stopwatch.__file__, *PARLOUR, *line.split()],
        input=typed.read_text() if typed.exists() else "",
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
    )
    costs: dict[str, Any] = json.loads(done.stdout)
    if costs["status"]:
        print(f"parlour {line} failed: {done.stderr}", file=sys.stderr)
    return costs


def _files(size: Size) -> dict[str, Iterable[str]]:
    random = Random(size.scale)
    raters = ",".join(f"rater{n}" for n in range(size.annotators))
    lines = range(size.tagged * LINES_A_DIALOGUE)
    tags = [",".join(random.choices(TAGS, SHARES, k=size.annotators)) for _ in lines]
    players = [f"{kind} {n},{kind}" for kind in ("program", "human") for n in range(size.judges)]
    ballots = (
        f"Judge {judge},{player},{rank}"
        for judge in range(size.judges)
        for rank, player in enumerate(random.sample(players, len(players)), 1)
    )
    tagged = (f"{n // LINES_A_DIALOGUE},{'JP'[n % 2]},{sentence(random)},{tags[n]}" for n in lines)
    choices = (random.sample(WORDS[:200], 5) for _ in range(QUESTIONS * size.scale))
    synonyms = (",".join([problem, four[0], *four]) for problem, *four in choices)
    points = (",".join(random.choices("12345", k=size.annotators)) for _ in lines)
    people = range(size.games // 2)
    games = (
        f"{judge},{human},Model {random.choice('ABCDE')},{random.randrange(2)}"
        for judge, human in (random.sample(people, 2) for _ in range(size.games))
    )
    rated = (
        f'"Rate {random.choice(WORDS[:200])} as {random.choice(WORDS[:200])}, 1-10",{n % 10 + 1}'
        for n in range(QUESTIONS * size.scale)
    )
    return {
        "scale.csv": [f"item,{raters}", *(f"{n},{row}" for n, row in enumerate(points))],
        "games.csv": ["judge,human,program,taken_for_human", *games],
        "study.toml": [EXPERIMENT.read_text()],
        "rated.csv": ["question,rating", *rated],
        "ballots.csv": ["judge,player,kind,rank", *ballots],
        "dialogues.csv": [dialogues(size.dialogues, random)],
        "ratings.csv": [f"item,{raters}", *(f"{n},{tags[n]}" for n in lines)],
        "tagged.csv": [f"dialogue,speaker,text,{raters}", *tagged],
        "corpus.txt": (sentence(random) for _ in range(SENTENCES_OF_A_CORPUS * size.scale)),
        "synonyms.csv": ["problem,answer,choice1,choice2,choice3,choice4", *synonyms],
        "typed.txt": (sentence(random) for _ in range(TYPED_LINES * size.scale)),
    }
