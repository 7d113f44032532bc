"""Tables as an Excel workbook. Numbers keep every digit, and are shown as on the page."""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any

from analysis.tables import NOT_IN_XML, Cell, Column, Table

LONGEST_SHEET_NAME = 31
ROWS_MEASURED, NUMBER_WIDTH, WIDEST_COLUMN = 200, 6, 60


def workbook(tables: Sequence[Table]) -> bytes:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    for number, table in enumerate(tables, 1):
        name = " ".join(re.sub(r"[^\w ,.()-]", " ", table.title).split())
        _fill(book.create_sheet(f"{number} {name}"[:LONGEST_SHEET_NAME].strip()), table)
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _fill(sheet: Any, table: Table) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    def cell(value: Cell, number_format: str = "") -> Any:
        if isinstance(value, str):
            written = WriteOnlyCell(sheet, NOT_IN_XML.sub("\ufffd", value))
            # Otherwise "=1+1" would be a formula.
            written.data_type = "s"
        elif isinstance(value, float):
            written = WriteOnlyCell(sheet, value)
            written.number_format = number_format
        else:
            return value
        return written

    sheet.freeze_panes = "A2"
    for at, values in enumerate(zip(table.header, *table.rows[:ROWS_MEASURED], strict=True), 1):
        longest = max(len(one) if isinstance(one, str) else NUMBER_WIDTH for one in values)
        sheet.column_dimensions[get_column_letter(at)].width = min(longest, WIDEST_COLUMN) + 3
    header = list(map(cell, table.header))
    for heading, is_number in zip(header, table.numeric, strict=True):
        heading.font = Font(name="Calibri", size=11, bold=True)
        heading.alignment = Alignment(horizontal="right" if is_number else "left")
    sheet.append(header)
    number_formats = list(map(_number_format, table.formats))
    for row in table.rows:
        sheet.append(list(map(cell, row, number_formats)))
    if table.note:
        sheet.append([])
        sheet.append([cell(table.note)])


def _number_format(column: Column) -> str:
    if column.style == "p":
        return '[<0.001]"< 0.001";0.000'
    return f"0.{'0' * column.places}".rstrip(".") + "%" * (column.style == "percent")
