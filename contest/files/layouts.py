"""The shapes that a table can have. One is taken only on evidence, or on the user's word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bots.errors import UserError
from contest.files.options import FileOptions
from contest.files.tables import InputTable

# For each role, the positions of its columns.
Columns = dict[str, list[int]]

MOST_TITLES, MOST_DESCRIBED = 6, 3


class ColumnRole(NamedTuple):
    name: str
    required: bool = True
    many: bool = False


@dataclass(frozen=True)
class Layout:
    name: str
    summary: str
    """Follows "Read as", as in "a row a rating"."""
    roles: Sequence[ColumnRole]
    find_columns: Callable[[InputTable, Columns], Columns]
    """Supposing that the table has this layout, and given the columns that the user named."""
    has_evidence: Callable[[InputTable, Columns], bool]
    """Whether the table shows that it has. Asked only if each required role has a column."""


@dataclass(frozen=True)
class Fit:
    """A table, and a way to read it."""

    table: InputTable
    layout: Layout
    columns: Columns

    def at(self, role: str) -> int | None:
        return next(iter(self.columns[role]), None)

    def cells(self, role: str) -> list[str]:
        """Down the role's first column, or all blank if it has none."""
        at = self.at(role)
        return [""] * len(self.table.rows) if at is None else self.table.cells(at)

    @property
    def lacking(self) -> list[str]:
        return [r.name for r in self.layout.roles if r.required and not self.columns[r.name]]

    @property
    def unused(self) -> list[int]:
        used = {at for positions in self.columns.values() for at in positions}
        return [at for at in range(len(self.table.header)) if at not in used]

    @property
    def sentence(self) -> str:
        roles = [f"{role} {titles_of(self.table, at)}" for role, at in self.columns.items() if at]
        return f"Read as {self.layout.summary}{': ' if roles else ''}{'; '.join(roles)}."


def titles_of(table: InputTable, columns: Sequence[int]) -> str:
    shown = [
        f"“{' '.join(table.header[at].split())[:40]}”" if table.header[at] else f"#{at + 1}"
        for at in columns[:MOST_TITLES]
    ]
    more = len(columns) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more else "")


def find_fit(table: InputTable, layouts: Sequence[Layout], options: FileOptions) -> Fit:
    """The one layout that fits. If the user's options leave only one, it may lack columns."""
    allowed = _allowed(table, layouts, options)
    fits = [_fit(table, layout, options) for layout in allowed]
    if len(fits) == 1 and (options.layout or options.columns):
        return fits[0]
    shown = [one for one in fits if not one.lacking and one.layout.has_evidence(table, one.columns)]
    if len(shown) == 1:
        return shown[0]
    if len(fits) == 1 and fits[0].lacking:
        return fits[0]
    named = [f"{one.layout.summary} ({one.layout.name})" for one in shown or fits]
    if shown:
        problem = f"it could be {' or '.join(named)}"
    elif len(fits) > MOST_DESCRIBED:
        problem = f"it shows none of the layouts {', '.join(one.layout.name for one in fits)}"
    else:
        problem = f"nothing shows that it is {' or '.join(named)}"
    cure = options.cure("Choose with --layout, and name columns with --columns", "Choose a layout")
    header = titles_of(table, range(len(table.header)))
    raise UserError(f"{table.name}: {problem}. Its columns are {header}. {cure}")


def refuse_if_lacking(fit: Fit, options: FileOptions) -> None:
    if lacking := fit.lacking:
        example = ",".join(f"{role}=TITLE" for role in lacking)
        raise UserError(
            f"{fit.table.name}: no column is called “{'” or “'.join(lacking)}”. Its columns are "
            f"{titles_of(fit.table, range(len(fit.table.header)))}. "
            + options.cure(f"Say which with --columns {example}", "Choose one")
        )


def _allowed(table: InputTable, layouts: Sequence[Layout], options: FileOptions) -> list[Layout]:
    named = [layout for layout in layouts if options.layout in ("", layout.name)]
    if not named:
        names = ", ".join(layout.name for layout in layouts)
        raise UserError(f"{table.name}: its layout can be {names}, not “{options.layout[:40]}”.")
    # A page still sends the roles of the layout that it showed before.
    if options.on_page and options.layout:
        return named
    allowed = [one for one in named if {role.name for role in one.roles} >= set(options.columns)]
    several = {role for role, titles in options.columns.items() if len(titles) > 1}
    roomy = [one for one in allowed if {role.name for role in one.roles if role.many} >= several]
    if not allowed:
        roles = "; ".join(f"{', '.join(r.name for r in one.roles)} ({one.name})" for one in named)
        raise UserError(f"{table.name}: --columns takes the roles of one layout: {roles}.")
    return roomy or allowed


def _fit(table: InputTable, layout: Layout, options: FileOptions) -> Fit:
    given: Columns = {}
    for role in layout.roles:
        if (titles := options.columns.get(role.name)) is not None:
            positions = list(dict.fromkeys(position_of(table, title) for title in titles))
            if role.many or len(positions) < 2:
                given[role.name] = positions
            # On a page, they are left over from the layout that it showed before.
            elif not options.on_page:
                raise UserError(f"{table.name}: only one column can be “{role.name}”.")
    taken = {at for positions in given.values() for at in positions}
    if len(taken) < sum(map(len, given.values())):
        raise UserError(f"{table.name}: a column was given two roles. Give it one.")
    found = layout.find_columns(table, given)
    columns = {
        role.name: given.get(role.name, [at for at in found.get(role.name, ()) if at not in taken])
        for role in layout.roles
    }
    return Fit(table, layout, columns)


def position_of(table: InputTable, title: str) -> int:
    """By title, or by a number such as "#3"."""
    if (number := re.fullmatch(r"#(\d{1,6})", title)) and 0 < int(number[1]) <= len(table.header):
        return int(number[1]) - 1
    return table.header.index(title) if table.header.count(title) == 1 else table.column(title)
