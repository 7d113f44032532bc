"""The cells of an XLSX workbook, as text."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, time

from bots.errors import UserError

MAX_UNPACKED_BYTES = 300 * 2**20
ZIP_SIGNATURE = b"PK\x03\x04"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
# In read-only mode, which keeps memory low, openpyxl does not report merged cells.
MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE))


def workbook_rows(content: bytes, name: str) -> Iterator[tuple[str, int, list[str]]]:
    """Each row of each visible sheet, after its sheet's title and its number."""
    from openpyxl.reader.excel import ExcelReader

    try:
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True)
        _refuse_if_too_large(reader.archive, name)
        # openpyxl warns of styles and extensions that it drops, which do not affect values.
        with warnings.catch_warnings(action="ignore"):
            reader.read()
            paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            for sheet in reader.wb.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    merges = _merges(reader.archive.read(paths[sheet.title]))
                    rows = (list(map(_as_text, row)) for row in sheet.values)
                    for line, cells in _unmerged(rows, merges):
                        yield sheet.title, line, cells
    except UserError:
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, the XML parser or openpyxl.
        raise UserError(
            f"{name}: this is not an XLSX workbook, or it is damaged or has a password. "
            "Save it as XLSX or CSV."
        ) from error


def _refuse_if_too_large(archive: zipfile.ZipFile, name: str) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{name}: the workbook unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. "
            "Save the sheet as CSV."
        )


def _merges(sheet_xml: bytes) -> dict[int, dict[int, int]]:
    """The last row of each merged range, by its first row and then its first column from 0."""
    from openpyxl.utils import column_index_from_string

    merges: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for column, first, last in MERGED_RANGE.findall(sheet_xml):
        merges[int(first)][column_index_from_string(column.decode()) - 1] = int(last)
    return merges


def _unmerged(
    rows: Iterable[list[str]], merges: dict[int, dict[int, int]]
) -> Iterator[tuple[int, list[str]]]:
    """A cell merged downwards counts in each row. One merged across is a title, and stays one."""
    merged: dict[int, tuple[str, int]] = {}
    for line, cells in enumerate(rows, 1):
        merged = {at: (text, last) for at, (text, last) in merged.items() if line <= last}
        # A row with nothing of its own only makes the row above taller.
        if merged and any(text for at, text in enumerate(cells) if at not in merged):
            cells += [""] * (max(merged) + 1 - len(cells))
            for at, (text, _) in merged.items():
                cells[at] = text
        for at, last in merges.get(line, {}).items():
            if at < len(cells):
                merged[at] = cells[at], last
        yield line, cells


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case _:
            return str(value).replace("_x000D_", "").replace("\r\n", "\n")
