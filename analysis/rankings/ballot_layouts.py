"""The shapes in which people keep ballots: a list of ranks, or a grid either way round."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from contest.files.layouts import ColumnRole, Columns, Fit, Layout
from contest.files.tables import InputTable, Row, column_key

JUDGE = ("judge", "judge id", "judge name", "interrogator")
PROGRAM = ("program", "programme", "bot", "chatbot", "entry")
PLAYER = ("player", "contestant", *PROGRAM)
KIND = ("kind", "type")
RANK_TITLE = ("rank", "ranking")
NAME_KEYS = frozenset(map(column_key, ("name", "your name", *JUDGE, *PLAYER)))
LIST_COLUMNS = [JUDGE, PLAYER, RANK_TITLE]

KINDS = dict.fromkeys(["program", "programme", "computer", "machine", "bot", "p"], "program")
KINDS |= dict.fromkeys(["ai", "chatbot", "llm", "model"], "program")
KINDS |= dict.fromkeys(["human", "person", "confederate", "h"], "human")
IS_HUMAN = ("human", "ishuman")
KIND_OF_ANSWER = dict.fromkeys(["yes", "y", "true", "1"], "human")
KIND_OF_ANSWER |= dict.fromkeys(["no", "n", "false", "0"], "program")
NAMED_HUMAN = re.compile(r"((hidden )?human|confederate)( ?\d+| \w)?|.*\((human|confederate)\)")
NAMED_JUDGE = re.compile(r"(judge|interrogator|juror).*|j\d+|timestamp")
NAMED_PLAYER = re.compile(rf"({'|'.join(PLAYER)}|entrant|system|model|terminal).*")
# Columns and rows that people keep beside the ranks.
NO_RANKS = re.compile(
    r"(mean|average|avg|median|total|sum|overall|final|consensus|combined|aggregated?|official"
    r"|borda|majority|best|worst)(rank|ranking|score|place|placing|position|result|order|ofranks)?s?"
    r"|rank|ranking|place|position|result|score|points|winner|notes?|comments?|timestamp|email.*"
    r"|no|nr|number|id|standing|terminal|round|order|seat|room|finalstanding"
)
# A spreadsheet may show 2 as 2.0 or 2,00. With three zeros it could be two thousand.
RANK = re.compile(r"[+#']?(\d{1,6})(?:[.,]0{0,2}|st|nd|rd|th)?", re.IGNORECASE)
SCIENTIFIC = re.compile(r"\d([.,]\d+)?e\+?0*[0-5]", re.IGNORECASE)
NO_RANK = ("", "-", "–", "—")


class GivenRank(NamedTuple):
    """As the cells have it. `kind` is None where the file does not say."""

    row: Row
    judge: str
    player: str
    kind: str | None
    rank: str


def whole_number(cell: str) -> int | None:
    if SCIENTIFIC.fullmatch(cell):
        cell = str(float(cell.replace(",", ".")))
    return int(match[1]) if (match := RANK.fullmatch(cell)) else None


def ranks_in(fit: Fit) -> Iterator[GivenRank]:
    table = fit.table
    kinds: Sequence[str | None] = [None] * len(table.rows)
    if fit.columns.get("kind"):
        is_a_question = table.keys[fit.columns["kind"][0]] in IS_HUMAN
        answers = KIND_OF_ANSWER if is_a_question else {}
        kinds = [answers.get(column_key(cell), cell) for cell in fit.cells("kind")]
    if fit.layout is LIST:
        columns = (fit.cells("judge"), fit.cells("player"), kinds, fit.cells("rank"))
        yield from map(GivenRank, table.rows, *columns)
        return
    side, across = ("player", "judge") if fit.layout is PLAYER_ROWS else ("judge", "player")
    [names], columns_across = fit.columns[side], fit.columns[across]
    kind_row = next((row for row in table.rows if column_key(row.cells[names]) in KIND), None)
    for row, kind in zip(table.rows, kinds, strict=True):
        for at in columns_across if _holds_ranks(row, names) else ():
            title, name, rank = _name_in(table.header[at]), row.cells[names], row.cells[at]
            if rank in NO_RANK:
                continue
            if side == "player":
                yield GivenRank(row, title, name, kind, rank)
            else:
                yield GivenRank(row, name, title, kind_row and kind_row.cells[at], rank)


def _name_in(title: str) -> str:
    """Google Forms titles a grid's columns "Rank them [Alpha]"."""
    return found[1] if (found := re.fullmatch(r".+ \[(.+)\]", title, re.DOTALL)) else title


def _holds_ranks(row: Row, names: int) -> bool:
    key = column_key(row.cells[names])
    return key not in KIND and not NO_RANKS.fullmatch(key)


def _find_list(table: InputTable, given: Columns) -> Columns:
    titles = {"judge": JUDGE, "player": PLAYER, "kind": KIND, "rank": RANK_TITLE}
    return {role: table.found(*names) for role, names in titles.items() if role not in given}


def _kind_column(table: InputTable) -> list[int]:
    for at in range(len(table.header)):
        words = set(map(column_key, table.cells(at))) - {""}
        is_answered = (
            table.keys[at] in IS_HUMAN and words <= KIND_OF_ANSWER.keys() and words != {"1"}
        )
        if words and (words <= KINDS.keys() or table.keys[at] in KIND or is_answered):
            return [at]
    return []


def _find_grid(side: str, across: str, table: InputTable, given: Columns) -> Columns:
    """Names down the side, and across the top whichever columns mostly hold numbers."""
    kind = given.get("kind", _kind_column(table))
    numeric = [at for at in range(len(table.header)) if _is_numeric(table.cells(at))]
    worded = sorted(set(range(len(table.header))).difference(numeric, kind))
    titled = [at for at in worded if table.keys[at] in NAME_KEYS]
    leading = [at for at in worded[:1] if numeric and at < numeric[-1]]
    names = given.get(side) or titled[:1] or leading or [0]
    ranks = [
        at
        for at in numeric
        if (at > names[0] or (NAMED_JUDGE.fullmatch(table.keys[at]) and side == "player"))
        and at not in kind + names
        and not NO_RANKS.fullmatch(table.keys[at] or "no")
    ]
    return {side: names, "kind": kind, across: ranks}


def _is_numeric(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell not in NO_RANK]
    numbers = sum(bool(whole_number(cell) or re.fullmatch(r"[\d.,=]+", cell)) for cell in filled)
    return numbers * 2 >= len(filled) > 0


def _share_in_order(lines: Sequence[Sequence[str]]) -> float:
    """Of lines that run from 1 with no gap or repeat."""
    numbers = [
        sorted(whole_number(cell) or 0 for cell in line if cell not in NO_RANK) for line in lines
    ]
    return sum(line == list(range(1, len(line) + 1)) and len(line) > 1 for line in numbers) / max(
        len(numbers), 1
    )


def _grid_shows(side: str, across: str, table: InputTable, columns: Columns) -> bool:
    """Each judge's ranks run from 1. Where they do both ways, the titles decide."""
    if all(table.found(*names) for names in LIST_COLUMNS):
        return False
    [names] = columns[side]
    if _is_numeric(table.cells(names)) and re.search(r"\d", table.header[names]):
        return False  # These are ranks too, and nobody is named.
    # Points run from 1 as well, but the other way.
    if re.search(
        r"\b(points|scores?)\b", " ".join([*table.above, table.header[names]]), re.IGNORECASE
    ):
        return False
    rows = [row for row in table.rows if _holds_ranks(row, names)]
    if len({row.cells[names] for row in rows}) < len(rows):
        return False
    grid = [[row.cells[at] for at in columns[across]] for row in rows]
    down, along = _share_in_order(list(zip(*grid, strict=True))), _share_in_order(grid)
    lead = _signs_of_player_rows(table, rows, names, columns[across])
    if side == "judge":
        down, along, lead = along, down, -lead
    if abs(down - along) > 0.5 or (down != along and not lead):
        return down > along and down >= 0.5
    return lead > 0 or (lead == 0 and down >= 0.5)


def _signs_of_player_rows(table: InputTable, rows: list[Row], names: int, across: list[int]) -> int:
    """Negative for signs of the opposite. The corner counts least, as it may title either."""
    heads = [table.keys[at] for at in across]
    sides = [column_key(row.cells[names]) for row in rows]

    def players_over_judges(keys: list[str]) -> int:
        return _mostly(keys, NAMED_PLAYER) - _mostly(keys, NAMED_JUDGE)

    signs = players_over_judges(sides) - players_over_judges(heads) + len(_kind_column(table))
    return 2 * signs + players_over_judges([table.keys[names]])


def _mostly(keys: list[str], pattern: re.Pattern[str]) -> bool:
    return sum(bool(pattern.fullmatch(key)) for key in keys) * 2 > len(keys)


LIST = Layout(
    "list",
    "a row for each rank that a judge gave",
    [
        ColumnRole("judge"),
        ColumnRole("player"),
        ColumnRole("kind", required=False),
        ColumnRole("rank"),
    ],
    _find_list,
    lambda table, columns: True,
)
PLAYER_ROWS = Layout(
    "player-rows",
    "a row a player and a column a judge",
    [ColumnRole("player"), ColumnRole("kind", required=False), ColumnRole("judge", many=True)],
    partial(_find_grid, "player", "judge"),
    partial(_grid_shows, "player", "judge"),
)
JUDGE_ROWS = Layout(
    "judge-rows",
    "a row a judge and a column a player",
    [ColumnRole("judge"), ColumnRole("player", many=True)],
    partial(_find_grid, "judge", "player"),
    partial(_grid_shows, "judge", "player"),
)
LAYOUTS = [LIST, PLAYER_ROWS, JUDGE_ROWS]
