"""Tables as LaTeX that fits the page and compiles with pdfLaTeX as it is."""

import re
import textwrap
from collections.abc import Iterator

from django.utils.text import slugify

from analysis.tables import NOT_IN_XML, Table

PACKAGES = r"% Needs \usepackage{booktabs,graphicx,longtable}"
OTHER_LETTERS = (
    r"% Some letters here may need \usepackage[T1]{fontenc}, or LuaLaTeX with a font that has them"
)
SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
LINES_A_PAGE = 35
WIDEST_CELL, NARROWEST_HEADING = 30, 9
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
    titles, *texts = table.shown()
    rows = [[_broken(text, WIDEST_CELL) for text in row] for row in texts]
    # A heading that widened its column would make the whole table shrink.
    widths = [
        max([NARROWEST_HEADING, *(len(line) for row in rows for line in row[at])])
        for at in range(len(titles))
    ]
    header = list(map(_broken, titles, widths))
    pages = [_tabular(header, page, table.numeric) for page in _pages(rows)]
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


def _tabular(header: list[Lines], rows: list[list[Lines]], numeric: list[bool]) -> str:
    sides = "".join("r" if is_number else "l" for is_number in numeric)

    def row_of(cells: list[Lines], anchor: str) -> str:
        return " & ".join(_cell(*cell, anchor) for cell in zip(cells, sides, strict=True)) + r" \\"

    body = (row_of(row, "t") for row in rows)
    ruled = [r"\toprule", row_of(header, "b"), r"\midrule", *body, r"\bottomrule"]
    return "\n".join([SHRINK_TO_FIT, rf"\begin{{tabular}}{{{sides}}}", *ruled, r"\end{tabular}}"])


def _cell(lines: Lines, side: str, anchor: str) -> str:
    text = r"\\".join(map(latex_text, lines))
    if len(lines) > 1:
        return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"
    return re.sub(r"^-(?=\d)", "$-$", text) if side == "r" else text
