"""Tables as LaTeX that fits the page and compiles with pdfLaTeX as it is."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from django.utils.text import slugify

from analysis.tables import NOT_IN_XML, Column, Table

PACKAGES = r"% Needs \usepackage{booktabs,graphicx,longtable}"
OTHER_LETTERS = (
    r"% Some letters here may need \usepackage[T1]{fontenc}, or LuaLaTeX with a font that has them"
)
SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\tabcolsep=4pt"
LINES_A_PAGE = 35
WIDEST_CELL, NARROWEST_HEADING = 30, 7
ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "–": "--"}
    | {"‘": "`", "’": "'", "“": "``", "”": "''"}
    # After a row's end, LaTeX would take either of these for an option of that command.
    | {"[": "{[}", "*": "{*}"}
)

Lines = list[str]
"""A cell's text, broken into lines."""


def latex_text(text: str) -> str:
    return " ".join(NOT_IN_XML.sub(" ", text).split()).translate(ESCAPES)


def latex_table(table: Table) -> str:
    titles = [column.title.removeprefix(column.group).strip() for column in table.formats]
    rows = [[_broken(text, WIDEST_CELL) for text in row] for row in table.shown()[1:]]
    # A heading that widened its column would make the whole table shrink.
    widths = [
        max([NARROWEST_HEADING, *(len(line) for row in rows for line in row[at])])
        for at in range(len(titles))
    ]
    header = list(map(_broken, titles, widths))
    pages = [_tabular(table, header, page) for page in _pages(rows)]
    caption = rf"\caption{{{latex_text(table.title)}}}\label{{tab:{slugify(table.title)}}}"
    note = [rf"\parbox{{\linewidth}}{{\footnotesize {latex_text(table.note)}}}"] * bool(table.note)
    if len(pages) == 1:
        body = "\n\\par\\smallskip\n".join([caption, *pages, *note])
        lines = [r"\begin{table}[htbp]", r"\centering", body, r"\end{table}"]
    else:
        # A float cannot break across pages, and a longtable cannot shrink. Its rows can.
        body = "\n".join([caption + r" \\*", *(part + r" \\[1ex]" for part in [*pages, *note])])
        # On a page with a float, a longtable runs off the bottom.
        lines = [r"\clearpage", r"\begin{longtable}{@{}c@{}}", body, r"\end{longtable}"]
    return "\n".join([PACKAGES, *[OTHER_LETTERS] * (not body.isascii()), *lines, ""])


def _broken(text: str, width: int) -> Lines:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]


def _pages(rows: list[list[Lines]]) -> Iterator[list[list[Lines]]]:
    page: list[list[Lines]] = []
    used = 0
    for row in rows:
        height = max(map(len, row))
        if page and used + height > LINES_A_PAGE:
            yield page
            page, used = [], 0
        page.append(row)
        used += height
    yield page


def _tabular(table: Table, header: list[Lines], rows: list[list[Lines]]) -> str:
    sides = "".join("r" if is_number else "l" for is_number in table.numeric)

    def row_of(cells: list[Lines], anchor: str) -> str:
        return " & ".join(_cell(*cell, anchor) for cell in zip(cells, sides, strict=True)) + r" \\"

    head = _groups(table.formats) + row_of(header, "b")
    ruled = [r"\toprule", head, r"\midrule", *(row_of(row, "t") for row in rows), r"\bottomrule"]
    return "\n".join([SHRINK_TO_FIT, rf"\begin{{tabular}}{{{sides}}}", *ruled, r"\end{tabular}}"])


def _groups(columns: list[Column]) -> str:
    cells, rules, end = [], [], 0
    for group, members in groupby(column.group for column in columns):
        start, end = end, end + len(list(members))
        cells.append(rf"\multicolumn{{{end - start}}}{{c}}{{{latex_text(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{start + 1}-{end}}}")
    return rf"{' & '.join(cells)} \\ {''.join(rules)} " if rules else ""


def _cell(lines: Lines, side: str, anchor: str) -> str:
    text = r"\\".join(map(latex_text, lines))
    if len(lines) > 1:
        return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
    return re.sub(r"^-(?=\d)", "$-$", text) if side == "r" else text
