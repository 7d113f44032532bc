"""The raw cells of a delimited text file or a workbook. `tables.py` finds the table in them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from bots.errors import UserError
from contest.files.text import decode_text
from contest.files.workbooks import is_workbook, workbook_rows

MAX_TABLE_BYTES = 100 * 2**20
MAX_CELLS = 20_000_000

SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[\t;,]*\n', re.IGNORECASE)
BLANK_OR_RULE = re.compile(r"[-=:]*|```\w*")
SAMPLE_CHARS = 32_768


class Row(NamedTuple):
    line: int
    cells: list[str]


class Sheet(NamedTuple):
    rows: list[Row]
    separator: str = ""
    cut_off_line: int | None = None


def read_sheets(content: bytes, name: str, allow_cut_off: bool = False) -> list[Sheet]:
    """Those that hold anything. A text file is one sheet."""
    if len(content) > MAX_TABLE_BYTES:
        raise UserError(f"{name}: a table may have {MAX_TABLE_BYTES >> 20} MB at most. Split it.")
    if is_workbook(content):
        sheets = [
            Sheet(_filled((Row(line, cells) for _, line, cells in rows), name))
            for _, rows in groupby(workbook_rows(content, name), itemgetter(0))
        ]
    else:
        sheets = [_read_delimited(decode_text(content, name), name, allow_cut_off)]
    return [sheet for sheet in sheets if sheet.rows]


def read_one_column(content: bytes, name: str) -> Sheet:
    """A text file whose commas and semicolons are all text."""
    lines = io.StringIO(decode_text(content, name)).readlines()
    return Sheet(_filled(_records(lines, NO_SEPARATOR, name, may_be_cut_off=False), name))


def _filled(rows: Iterable[Row], name: str) -> list[Row]:
    """The rows that hold anything, trimmed. Padding counts towards the limit, as it takes room."""
    kept, widest = [], 1
    for count, (line, cells) in enumerate(rows, 1):
        widest = max(widest, len(cells))
        if count * widest > MAX_CELLS:
            raise UserError(f"{name}: a table may have {MAX_CELLS:,} cells at most. Split it.")
        trimmed = [cell.replace("\xa0", " ").strip() for cell in cells]
        if not BLANK_OR_RULE.fullmatch("".join(trimmed)):
            kept.append(Row(line, trimmed))
    return kept


def _read_delimited(text: str, name: str, allow_cut_off: bool) -> Sheet:
    if hint := SEPARATOR_HINT.match(text):
        separator, text = hint[1], text[hint.end() - 1 :]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _regularity(text, candidate))
    lines = io.StringIO(text).readlines()
    may_be_cut_off = allow_cut_off and not text.endswith("\n")
    rows = _filled(_records(lines, separator, name, may_be_cut_off), name)
    cut_off = (
        may_be_cut_off
        and len(rows) > 1
        and (
            len(rows[-1].cells) < min(len(row.cells) for row in rows[-6:-1])
            or "".join(lines[rows[-1].line - 1 :]).count('"') % 2 == 1
        )
    )
    return Sheet(rows, separator, rows[-1].line if cut_off else None)


def _regularity(text: str, separator: str) -> int:
    """How many of the first lines this separator cuts into the same number of cells."""
    sample = csv.reader(io.StringIO(text[:SAMPLE_CHARS]), delimiter=separator)
    widths: Counter[int] = Counter()
    for cells in sample:
        if len(cells) > 1:
            widths[len(cells)] += 1 + "".join(cells).count("\n")
    # Of two separators that do equally well, the rarer in prose wins; with neither, the comma.
    return 2 * max(widths.values(), default=0) or separator == ","


def _records(lines: list[str], separator: str, name: str, may_be_cut_off: bool) -> Iterator[Row]:
    def parse(source: list[str], strict: bool) -> Any:
        return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)

    if separator == "\t":
        try:
            sum(1 for _ in parse(lines, strict=True))
        except csv.Error:
            # Many programs write tabs with no quoting, so a quotation mark is just text.
            yield from (Row(number, line.split("\t")) for number, line in enumerate(lines, 1))
            return
    reader, start = parse(lines, strict=False), 0
    try:
        for cells in reader:
            is_last = reader.line_num == len(lines)
            # Read leniently, a stray quotation mark would swallow the rows below it.
            if reader.line_num > start + 1 or (is_last and not may_be_cut_off):
                record = "".join(lines[start : reader.line_num])
                next(parse([re.sub(f'" +(?=[{re.escape(separator)}\n]|$)', '"', record)], True))
            yield Row(start + 1, cells)
            start = reader.line_num
    except csv.Error:
        raise UserError(
            f"{name}, line {start + 1}: a quotation mark opens a cell that does not end, or the "
            f"cell has over {csv.field_size_limit():,} characters. Close or remove the mark."
        ) from None
