"""The cells of an XLSX workbook, as text."""

import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CellError, SheetVisibleEnum, load_workbook

from bots.errors import UserError

MAX_UNPACKED_BYTES = 300 * 2**20
ZIP_SIGNATURE = b"PK\x03\x04"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, OLD_EXCEL_SIGNATURE))


def visible_sheets(content: bytes, name: str) -> Iterator[CalamineSheet]:
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES >> 20
            raise UserError(f"{name}: the workbook unpacks to over {limit} MB. Save it as CSV.")
        book = load_workbook(io.BytesIO(content))
        for sheet in book.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                yield book.get_sheet_by_name(sheet.name, load_merged_cells=True)
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UserError(
            f"{name}: this is not an XLSX workbook, or it is damaged, has a password, or has a "
            "stray cell far from the table. Save the table as XLSX or CSV."
        ) from error


def cells_of(sheet: CalamineSheet) -> list[list[str]]:
    """From A1. A cell merged downwards counts in each row. One merged across is a title."""
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_as_text, row)) for row in values]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            # A row with nothing of its own only makes the row above taller.
            if any(row) and left < len(row):
                row[left] = rows[top][left]
    return rows


def _as_text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case CellError():
            return value.value
        case _:
            return str(value).replace("\r\n", "\n")
