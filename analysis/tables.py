"""A table of results, for a page or a terminal. downloads.py gives it as CSV, XLSX or LaTeX.

In a template: `{% include "analysis/table.html" with table=table %}`.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import takewhile
from typing import Literal

from django.utils.safestring import SafeString

from contest.wording import listed, rounded

Cell = str | int | float | None

UNDEFINED = "–"
LONGEST_UNBROKEN = 12
SENTENCE_END = re.compile(r"(?<=\.) ")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Column:
    """`places` rounds what people read. CSV and XLSX keep every digit, and a percent as 0 to 1."""

    title: str
    places: int = 2
    style: Literal["plain", "percent", "p"] = "plain"
    group: str = ""
    """The start of the title, which LaTeX prints once above neighbours that share it."""
    closes: str = ""
    """On a page, it and the column before it are one range with this title."""
    hides_zeros: bool = False
    """Whether a page takes a column of zeros for an empty one."""
    is_remark: bool = False
    """A last column of sentences, which `each_note_once` moves to the note."""

    def show(self, cell: Cell) -> str:
        if cell is None:
            return UNDEFINED
        if isinstance(cell, str):
            return cell
        if self.style == "percent":
            return f"{rounded(cell * 100, self.places)}%"
        if self.style == "p":
            return "< 0.001" if cell < 0.001 else str(rounded(cell, 3))
        return f"{cell:,}" if isinstance(cell, int) else str(rounded(cell, self.places))


def interval_columns(places: int = 2, style: Literal["plain", "percent"] = "plain") -> list[Column]:
    low = Column("95% from", places, style, group="95%")
    return [low, replace(low, title="95% to", closes="95% interval")]


@dataclass(frozen=True)
class Table:
    """A bare string will do for a column. None is an undefined number."""

    title: str
    columns: Sequence[Column | str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    @property
    def formats(self) -> list[Column]:
        return [Column(one) if isinstance(one, str) else one for one in self.columns]

    @property
    def header(self) -> list[str]:
        return [column.title for column in self.formats]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds nothing but numbers."""
        columns = range(len(self.columns))
        return [not any(isinstance(row[at], str) for row in self.rows) for at in columns]

    def shown(self) -> list[list[str]]:
        """The header, then each row, as people read them."""
        formats = self.formats
        body = ([c.show(cell) for c, cell in zip(formats, row, strict=True)] for row in self.rows)
        return [self.header, *body]

    def html_rows(self) -> tuple[SafeString, SafeString]:
        """The head and the body. A template's loops take several times as long."""
        columns = self._page_columns()
        classes = [_class_of(*column) for column in columns]

        def tr(row: Sequence[str], tag: str, scope: str = "") -> str:
            cells = zip(classes, map(escape, row), strict=True)
            return f"<tr>{''.join(f'<{tag}{scope}{c}>{text}</{tag}>' for c, text in cells)}</tr>"

        header, *body = list(zip(*(texts for _, texts in columns), strict=True)) or [()]
        rows = "\n".join(tr(row, "td") for row in body)
        return SafeString(tr(header, "th", ' scope="col"')), SafeString(rows)

    def _page_columns(self) -> list[tuple[bool, Sequence[str]]]:
        """Whether each holds numbers, and its title and texts. Empty ones are dropped."""
        kept: list[tuple[bool, Sequence[str]]] = []
        texts, numeric = list(zip(*self.shown(), strict=True)), self.numeric
        for at, column in enumerate(self.formats):
            nothing = (None, "", 0) if column.hides_zeros else (None, "")
            if self.rows and all(row[at] in nothing for row in self.rows):
                continue
            if column.closes:
                ends = zip(texts[at - 1][1:], texts[at][1:], strict=True)
                ranges = [a if a == UNDEFINED else f"{a} to {b}" for a, b in ends]
                kept[-1] = True, [column.closes, *ranges]
            else:
                kept.append((numeric[at], texts[at]))
        return kept

    def as_text(self) -> str:
        rows = [[" ".join(text.split()) for text in row] for row in self.shown()]
        layouts = [
            f"{'>' if is_number else '<'}{max(map(len, column))}"
            for is_number, column in zip(self.numeric, zip(*rows, strict=True), strict=True)
        ]
        lines = ("  ".join(map(format, row, layouts)).rstrip() for row in rows)
        return "\n".join(filter(None, [self.title, *lines, self.note]))


def _class_of(is_number: bool, texts: Sequence[str]) -> str:
    if is_number:
        return ' class="number"'
    return ' class="short"' * all(len(text) <= LONGEST_UNBROKEN for text in texts[1:])


def each_note_once(tables: Mapping[str, Table]) -> dict[str, Table]:
    """For a page that shows them in this order: a note loses the sentences of earlier ones."""
    said: set[str] = set()
    shortened = {}
    for key, whole in tables.items():
        table = _remarks_in_note(whole) if whole.formats[-1].is_remark else whole
        sentences = [one for one in SENTENCE_END.split(table.note) if one not in said]
        said.update(sentences)
        shortened[key] = replace(table, note=" ".join(sentences))
    return shortened


def _remarks_in_note(table: Table) -> Table:
    rows_of = defaultdict(list)
    for *cells, remark in table.rows:
        names = takewhile(lambda cell: isinstance(cell, str), cells)
        rows_of[remark].append(" with ".join(map(str, names)).strip())
    remarks = [
        f"{listed(rows)}: {remark}" if len(rows_of) > 1 else str(remark)
        for remark, rows in rows_of.items()
        if remark
    ]
    note = " ".join([*remarks, table.note]).strip()
    return Table(table.title, table.columns[:-1], [row[:-1] for row in table.rows], note)
