"""A table of results, written once and given as HTML, CSV, XLSX or LaTeX.

In a template: `{% include "analysis/table.html" with table=table %}`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from io import BytesIO
from typing import Literal

from django.http import Http404, HttpResponse, HttpResponseBase
from django.utils.safestring import SafeString

from analysis.downloads import csv_lines, download
from analysis.rounding import rounded

Cell = str | int | float | None

UNDEFINED = "–"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
LATEX_ROWS_A_PAGE = 35
LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    # After a row's end, LaTeX would take either of these for an option of that command.
    | {"[": "{[}", "*": "{*}"}
)


@dataclass(frozen=True)
class Column:
    """`places` rounds what people read. CSV and XLSX keep every digit, and a percent as 0 to 1."""

    title: str
    places: int = 2
    style: Literal["plain", "percent", "p"] = "plain"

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

    def shown(self) -> list[list[tuple[str, bool]]]:
        """The header, then each row: every cell as text, and whether its column is of numbers."""
        formats = self.formats
        numeric = [
            not any(isinstance(row[at], str) for row in self.rows) for at in range(len(formats))
        ]
        body = ([c.show(cell) for c, cell in zip(formats, row, strict=True)] for row in self.rows)
        return [list(zip(texts, numeric, strict=True)) for texts in (self.header, *body)]

    def html_rows(self) -> tuple[SafeString, SafeString]:
        """The head and the body. A template's loops take several times as long."""
        header, *body = self.shown()
        rows = "\n".join(_html_row(row, "td") for row in body)
        return SafeString(_html_row(header, "th", ' scope="col"')), SafeString(rows)

    def as_text(self) -> str:
        rows = [[(" ".join(text.split()), right) for text, right in row] for row in self.shown()]
        widths = [max(len(text) for text, _ in column) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(
                text.rjust(width) if right else text.ljust(width)
                for (text, right), width in zip(row, widths, strict=True)
            ).rstrip()
            for row in rows
        ]
        return "\n".join(filter(None, [self.title, *lines, self.note]))

    def as_csv(self) -> Iterator[str]:
        return csv_lines(self.header, self.rows)

    def as_latex(self) -> str:
        header, *body = self.shown()
        caption = rf"\caption{{{_latex(f'{self.title}. {self.note}'.strip())}}}"
        if len(body) <= LATEX_ROWS_A_PAGE:
            lines = [
                r"\begin{table}",
                r"\centering",
                caption,
                _tabular(header, body),
                r"\end{table}",
            ]
        else:
            # A float cannot break across pages, and a longtable cannot shrink. Its rows can.
            pages = (
                _tabular(header, body[start : start + LATEX_ROWS_A_PAGE]) + r" \\"
                for start in range(0, len(body), LATEX_ROWS_A_PAGE)
            )
            lines = [r"\begin{longtable}{@{}c@{}}", caption + r" \\*", *pages, r"\end{longtable}"]
        return "\n".join([r"% Needs \usepackage{booktabs,graphicx,longtable}", *lines, ""])


def _tabular(header: list[tuple[str, bool]], body: list[list[tuple[str, bool]]]) -> str:
    first, *rest = (
        " & ".join(_latex_cell(*cell) for cell in row) + r" \\" for row in (header, *body)
    )
    alignment = "".join("r" if right else "l" for _, right in header)
    ruled = [r"\toprule", first, r"\midrule", *rest, r"\bottomrule"]
    return "\n".join(
        [SHRINK_TO_FIT, rf"\begin{{tabular}}{{{alignment}}}", *ruled, r"\end{tabular}}"]
    )


def _html_row(row: list[tuple[str, bool]], tag: str, scope: str = "") -> str:
    kinds = {True: ' class="number"', False: ""}
    cells = (f"<{tag}{scope}{kinds[is_number]}>{escape(text)}</{tag}>" for text, is_number in row)
    return f"<tr>{''.join(cells)}</tr>"


def _latex(text: str) -> str:
    return " ".join(NOT_IN_XML.sub(" ", text).split()).translate(LATEX_ESCAPES)


def _latex_cell(text: str, is_number: bool) -> str:
    return re.sub(r"^-(?=\d)", "$-$", _latex(text)) if is_number else _latex(text)


def workbook(tables: Sequence[Table]) -> bytes:
    """A sheet a table. Text is never a formula; a control character becomes U+FFFD."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for number, table in enumerate(tables, 1):
        name = " ".join(re.sub(r"[^\w ,.()-]", " ", table.title).split())
        sheet = book.create_sheet(f"{number} {name}"[:31].strip())
        sheet.freeze_panes = "A2"
        for at, cells in enumerate(zip(table.header, *table.rows[:200], strict=True), 1):
            longest = max(len(cell) if isinstance(cell, str) else 6 for cell in cells)
            sheet.column_dimensions[get_column_letter(at)].width = min(longest, 60) + 3
        formats = table.formats
        for row in (table.header, *table.rows, *([[], [table.note]] if table.note else [])):
            written = []
            for column, value in zip(formats, row, strict=False):
                is_text = isinstance(value, str)
                cell = WriteOnlyCell(
                    sheet, NOT_IN_XML.sub("\ufffd", str(value)) if is_text else value
                )
                if is_text:
                    cell.data_type = "s"
                elif isinstance(value, float) and column.style != "p":
                    digits = f"0.{'0' * column.places}".rstrip(".")
                    cell.number_format = digits + "%" * (column.style == "percent")
                written.append(cell)
            sheet.append(written)
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def download_tables(tables: Sequence[Table], title: str, extension: str) -> HttpResponseBase:
    """As "xlsx" or "tex", any number of tables; as "csv", exactly one."""
    match extension, tables:
        case "csv", [table]:
            return download(table.as_csv(), title, extension)
        case "tex", _:
            return download((table.as_latex() + "\n" for table in tables), title, extension)
        case "xlsx", _:
            return download_whole(workbook(tables), title, extension, XLSX_TYPE)
    raise Http404


def download_whole(content: bytes, title: str, extension: str, content_type: str) -> HttpResponse:
    """For a file that cannot be written a piece at a time."""
    headers = {**download([], title, extension).headers, "Content-Type": content_type}
    return HttpResponse(content, headers=headers)
