"""People's names become "Judge 1", "Confederate 2" and "Rater 3", alike throughout an export."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from analysis.transcripts.records import Record

ALREADY_ANONYMOUS = re.compile(r"(Judge|Confederate|Partner|Speaker|Rater) \d+")


def pseudonymised(
    records: Iterable[Record], wishes: Iterable[tuple[str, str]] = ()
) -> Iterator[Record]:
    """Changes the records. A wish is a name and the pseudonym it gets, unless that is taken."""
    given: dict[tuple[str, str], str] = {}
    taken: set[str] = set()
    for name, wish in wishes:
        if (match := ALREADY_ANONYMOUS.fullmatch(wish)) and wish not in taken:
            taken.add(given.setdefault((match[1], name), wish))
    counts: Counter[str] = Counter()

    def pseudonym(role: str, name: str) -> str:
        while name and (role, name) not in given:
            counts[role] += 1
            if (candidate := f"{role} {counts[role]}") not in taken:
                given[role, name] = candidate
        return given.get((role, name), "")

    for record in records:
        renamed = {record.judge: pseudonym("Judge", record.judge)}
        record.judge = renamed[record.judge]
        for pane in record.panes:
            if pane.partner != "program":
                name, role = pane.partner_name, "Confederate" if pane.partner else "Partner"
                pane.partner_name = renamed[name] = pseudonym(role, name)
            for line in pane.lines:
                name = line.name
                line.name = renamed[name] = pseudonym("Speaker", name)
                line.labels = {pseudonym("Rater", who): tag for who, tag in line.labels.items()}
        record.title = _without_names(record.title, renamed)
        yield record


def _without_names(title: str, renamed: dict[str, str]) -> str:
    """A title is often a file's name, such as "ada-lovelace_2"."""
    parts = {
        part.casefold(): pseudonym
        for name, pseudonym in renamed.items()
        if not ALREADY_ANONYMOUS.fullmatch(name)
        for part in re.findall(r"[^\W\d_]{2,}|\d{5,}", name)
    }
    return re.sub(r"[^\W\d_]+|\d+", lambda word: parts.get(word[0].casefold(), word[0]), title)
