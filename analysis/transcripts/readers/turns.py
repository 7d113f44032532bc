"""From turns with speakers' names to a transcript, deciding who is the judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from analysis.transcripts.readers.source import Casting, Role, Source
from analysis.transcripts.readers.times import offsets
from analysis.transcripts.records import PAUSE_TEXT, Line, Pane, PartnerKind, Record, as_kind

ROLE_WORDS: dict[Role, str] = {
    "judge": "judge interrogator examiner interviewer questioner tester user usr you me question "
    "local j q u",
    "program": "program programme bot chatbot system sys machine computer robot assistant ai s",
    "human": "human confederate conf person",
    "partner": "partner witness player entity respondent answer remote p",
}
ROLE_OF_WORD = {word: role for role, words in ROLE_WORDS.items() for word in words.split()}
PROGRAM_NAME = re.compile(r"eliza|parry|megahal|mitsuku|gpt|(?<!ab)(?<!tal)bot\b", re.IGNORECASE)


@dataclass(slots=True)
class Turn:
    name: str
    text: str
    time: str = ""
    labels: dict[str, str] = field(default_factory=dict)


def role_in_name(name: str) -> Role | None:
    """The role that a name such as "Judge 3", "U" or "Eliza" announces."""
    words = re.findall(r"[^\W\d_]+", name.casefold())
    for word in words:
        # "Ai Weiwei" and "Mary S" are people.
        if word in ROLE_OF_WORD and (len(word) > 3 or len(words) == 1):
            return ROLE_OF_WORD[word]
    return "program" if PROGRAM_NAME.search(name) else None


def record_of(source: Source, turns: Sequence[Turn], partner: PartnerKind | None = None) -> Record:
    """`partner` is the kind of the judge's partner, where the file states it."""
    first_turns: dict[str, Turn] = {}
    for turn in turns:
        first_turns.setdefault(turn.name.casefold(), turn)
    roles = _cast(source, first_turns, partner)
    judges = [turn.name for key, turn in first_turns.items() if roles[key] == "judge"]
    partners = [turn.name for key, turn in first_turns.items() if roles[key] != "judge"]
    kinds = {role for role in roles.values() if role != "judge"}
    kind = as_kind(kinds.pop()) if len(kinds) == 1 else None if kinds else partner
    if len(partners) > 1:
        source.note("A conversation has several partners. They share one pane, under their names.")

    lines = []
    for turn, time in zip(turns, offsets(source, [turn.time for turn in turns]), strict=True):
        is_judge = roles[key := turn.name.casefold()] == "judge"
        is_pause = turn.text.casefold() == PAUSE_TEXT
        lines.append(
            Line(
                speaker="judge" if is_judge else "partner",
                text=PAUSE_TEXT if is_pause else turn.text,
                pause=is_pause,
                start=time,
                end=time,
                name=first_turns[key].name if len(judges if is_judge else partners) > 1 else "",
                labels=turn.labels,
            )
        )
    partner_name = _proper_name(partners)
    return Record(
        [Pane("", kind, "" if kind == "program" else partner_name, lines=lines)],
        judge=_proper_name(judges),
        program=partner_name if kind == "program" else "",
    )


def _proper_name(names: list[str]) -> str:
    return names[0] if len(names) == 1 and names[0].casefold() not in ROLE_OF_WORD else ""


def _cast(source: Source, turns: dict[str, Turn], partner: PartnerKind | None) -> dict[str, Role]:
    """The user's choice, else what the name says, else the role it had before, else who began."""
    chosen = {key: role for key in turns if (role := source.chosen_role(key))}
    named = {key: role for key in turns if (role := role_in_name(key))}
    earlier = {key: source.cast[key].role for key in turns if key in source.cast}
    if "judge" in chosen.values():
        named = {key: role for key, role in named.items() if role != "judge"}
        earlier = {}
    elif "judge" in named.values():
        earlier = {key: role for key, role in earlier.items() if role != "judge"}
    roles = earlier | named | chosen
    is_guess = False
    if "judge" not in roles.values():
        free = [key for key in turns if key not in chosen and named.get(key) in (None, "human")]
        # "Human" opposite a program is the one who asks.
        free.sort(key=lambda key: (key in roles, key not in named))
        if not free and len(turns) > 1 and not chosen:
            free = sorted(
                turns, key=lambda key: (earlier.get(key) != "judge", named[key] == "program")
            )  # Such as "Player 1" and "Player 2".
        if free:
            roles[free[0]] = "judge"
            is_guess = len(free) > 1
    for key, turn in turns.items():
        role = roles.setdefault(key, "partner")
        source.cast.setdefault(key, Casting(turn.name, role, turn.text, is_guess))
        if partner and role == "partner":
            roles[key] = partner
    return roles
