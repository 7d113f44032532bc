"""The one reader of users' tables: CSV, TSV and XLSX, as spreadsheets and people save them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bots.errors import UserError
from contest.files.sheets import (
    SEPARATORS,
    Row,
    Worksheet,
    read_one_column,
    read_sheets,
)

# A column is asked for by its name, or by a tuple of the names that it may go by.
Column = str | tuple[str, ...]

MAX_ROWS_ABOVE_HEADER = 30


class MissingColumnError(UserError):
    """The file can be read, but no row of it names the columns that were asked for."""


def column_key(title: str) -> str:
    """What is left of a title without case, spacing and punctuation: "Choice 1" is "choice1"."""
    return re.sub(r"[\W_]+", "", title.casefold())


@dataclass(frozen=True)
class InputTable:
    """Rows of trimmed text, each as wide as the header. Blank rows and columns are gone."""

    name: str
    header: list[str]
    rows: list[Row]
    above: list[str] = field(default_factory=list)
    """The row right above the header, if there is one."""

    def find(self, *names: str) -> int | None:
        """The position of the column with the first of these names that the header has."""
        for name in names:
            if positions := self._positions.get(column_key(name)):
                if len(positions) > 1:
                    raise UserError(f"{self.name}: two columns are called “{name}”. Rename one.")
                return positions[0]
        return None

    def found(self, *names: str) -> list[int]:
        """As `find`, in the form that a layout's role takes."""
        return [] if (at := self.find(*names)) is None else [at]

    @cached_property
    def keys(self) -> list[str]:
        return [column_key(title) for title in self.header]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for at, key in enumerate(self.keys):
            positions.setdefault(key, []).append(at)
        return positions

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def column(self, *names: str) -> int:
        position = self.find(*names)
        if position is None:
            raise _missing(self.name, [names], self.header)
        return position

    def error(self, row: Row, problem: str) -> UserError:
        return UserError(f"{self.name}, line {row.line}: {problem}")


def parse_table(content: bytes | str, name: str, columns: Sequence[Column] = ()) -> InputTable:
    """Read a table. Its header is the first row that has all `columns`, on any sheet.

    With no `columns`, it is the first row that does not look like a title.
    """
    wanted = [(column,) if isinstance(column, str) else column for column in columns]
    sheets = read_sheets(content, name)
    if not sheets:
        raise UserError(f"{name}: the file is empty. It needs a header row, then a row an item.")
    for sheet in sheets:
        start = _named_header(sheet.rows, wanted) if wanted else _likely_header(sheet.rows)
        if start is not None:
            if sheet.separator and _is_one_column(sheet.rows[start:]):
                line = sheet.rows[start].line
                rows = [row for row in read_one_column(content, name).rows if row.line >= line]
                return _tidy(name, Worksheet(rows), 0)
            return _tidy(name, sheet, start)
    rows = sheets[0].rows
    if not wanted:
        return _tidy(name, sheets[0], 0)
    header = rows[_likely_header(rows) or 0].cells
    raise _missing(name, [names for names in wanted if not _has(header, names)], header)


def has_header(text: str, columns: Sequence[tuple[str, ...]]) -> bool:
    """Whether text that could be anything begins as a table with these columns does."""
    lines = [line for line in text.split("\n") if line.strip(SEPARATORS + " ")]
    # "Ann: name, text" is somebody talking.
    rows = [Row(0, re.split(f"[{SEPARATORS}]", "" if ":" in line else line)) for line in lines]
    return _named_header(rows, columns) is not None


def _has(cells: list[str], names: tuple[str, ...]) -> bool:
    return not {column_key(name) for name in names}.isdisjoint(map(column_key, cells))


def _missing(name: str, wanted: list[tuple[str, ...]], header: list[str]) -> MissingColumnError:
    lacking = " or ".join(f"“{names[0]}”" for names in wanted)
    found = " ".join(", ".join(filter(None, header)).split())[:120]
    return MissingColumnError(
        f"{name}: no column is called {lacking}. The header has: {found}. Add or rename a column."
    )


def _named_header(rows: list[Row], wanted: Sequence[tuple[str, ...]]) -> int | None:
    found = [
        position
        for position, row in enumerate(rows[: MAX_ROWS_ABOVE_HEADER + 1])
        if all(_has(row.cells, names) for names in wanted)
    ]
    # A title such as "Questions" may stand right above a wider header that says so again.
    if (
        found[1:]
        and found[1] == found[0] + 1
        and len(rows[found[0]].cells) < len(rows[found[1]].cells)
    ):
        return found[1]
    return next(iter(found), None)


def _is_one_column(rows: list[Row]) -> bool:
    """Under a header of one cell, only rows that are all split alike suggest more columns."""
    widths = [len(row.cells) for row in rows[1:]]
    return len(rows[0].cells) == 1 and (len(widths) == 1 or len(set(widths)) > 1)


def _likely_header(rows: list[Row]) -> int | None:
    """The first row that is no title: titles fill few cells, or stand apart and are narrower."""
    filled = [sum(map(bool, row.cells)) for row in rows[: MAX_ROWS_ABOVE_HEADER + 5]]
    for position, row in enumerate(rows[: MAX_ROWS_ABOVE_HEADER + 1]):
        below = max(filled[position + 1 : position + 5], default=0)
        stands_apart = below > 0 and rows[position + 1].line > row.line + 1 and row.cells[0] != ""
        is_title = (
            filled[position] < 2
            or filled[position] * 2 <= below
            or (stands_apart and filled[position] < below)
            or (row.cells[0].startswith("# ") and filled[position] != below)
        )
        if not is_title:
            return position
    return None


def _tidy(name: str, sheet: Worksheet, start: int) -> InputTable:
    header = sheet.rows[start].cells
    # Files that were joined end to end repeat their header. Numbers may do so by chance.
    has_words = any(map(str.isalpha, "".join(header)))
    rows = [row for row in sheet.rows[start + 1 :] if not (has_words and row.cells == header)]
    width = max(len(row.cells) for row in sheet.rows[start:])
    for row in rows:
        if sheet.separator and any(row.cells[len(header) :]):
            raise UserError(
                f"{name}, line {row.line}: this row has {len(row.cells)} cells and the header has "
                f"{len(header)}. Put double quotes around a cell that contains "
                f"{sheet.separator!r}, or give every column a name."
            )
    is_below = start and sheet.rows[start - 1].line == sheet.rows[start].line - 1
    above = sheet.rows[start - 1].cells[:] if is_below else []
    for cells in (header, above, *(row.cells for row in rows)):
        cells.extend([""] * (width - len(cells)))
    used = [at for at in range(width) if header[at] or any(row.cells[at] for row in rows)]
    if len(used) < width:
        header = [header[at] for at in used]
        rows = [Row(row.line, [row.cells[at] for at in used]) for row in rows]
    return InputTable(name, header, rows, [above[at] for at in used])
