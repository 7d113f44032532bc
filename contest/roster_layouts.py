"""Whether a list of people has a header, and which of its columns hold names and roles."""

import re
from difflib import get_close_matches

from contest.files.layouts import ColumnRole, Columns, Layout
from contest.files.tables import InputTable, column_key
from contest.models import Role

WHOLE_NAME = (
    *("name", "full name", "student name", "participant name", "display name", "your name"),
    *("names", "participant", "person", "student", "sortable name", "name (original name)"),
)
FIRST_NAME = (
    *("first name", "given name", "forename", "student first name", "first", "fname"),
    *("vorname", "prénom", "voornaam", "förnamn", "fornavn", "etunimi", "imię", "keresztnév"),
    *("имя", "名"),
)
LAST_NAME = (
    *("last name", "surname", "family name", "student last name", "last", "lname"),
    *("nachname", "apellidos", "apellido", "cognome", "sobrenome", "apelido", "achternaam"),
    *("efternamn", "efternavn", "etternavn", "sukunimi", "nazwisko", "příjmení", "vezetéknév"),
    *("nom de famille", "фамилия", "姓"),
)
NAME_TITLES = WHOLE_NAME + FIRST_NAME + LAST_NAME
NAME_KEYS = frozenset(map(column_key, NAME_TITLES))
ROLE = ("role", "part", "type")
ROLE_WORDS = {
    word: role
    for role, words in {
        Role.JUDGE: "judge judges interrogator interrogators",
        Role.CONFEDERATE: "confederate confederates human humans hiddenhuman hiddenhumans"
        " witness witnesses",
        Role.PROGRAM: "program programs programme bot bots entry entries entrant entrants",
    }.items()
    for word in words.split()
}
ROLES_IN_A_COURSE = {"student", "teacher", "ta", "instructor", "observer", "member", "owner", ""}
# Words that head a column of people, and are nobody's name.
PEOPLE_WORD = re.compile(
    r"(name|student|participant|attendee|pupil|learner|member|volunteer|player|guest|nom|nombre"
    r"|nome|alumno|aluno|estudiante|élève|étudiant|participante)s?|people|who|namen?|naam|namn|navn"
    r"|teilnehmer(in)?|teilnehmende|schüler(in)?|studierende|imię|nazwisko|jméno|фио|имя|фамилия"
    r"|deelnemers?|candidates?|child(ren)?|氏名|名前|姓名|이름"
)
OTHER_TITLE = re.compile(r"role|e?mail|id|section|class|list|roster|group|course|timestamp|number")
ADDRESS = re.compile(r"[<(\[]?(?:mailto:)?(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]+(?:\.[\w-]+)+[>)\]]?")
NUMBER = re.compile(r"[(#]?\d+[.)]?|[A-Za-z]{1,3}\d{4,}")


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W_]+", title.casefold())


def is_header(table: InputTable) -> bool:
    """It has a word that titles have, or lacks the addresses or numbers that stand below it."""
    if any(ADDRESS.search(title) for title in table.header) or _is_someone_with_a_role(table):
        return False
    if not NAME_KEYS.isdisjoint(table.keys) or any(_is_a_title(_words(t)) for t in table.header):
        return True
    return len(table.rows) > 1 and any(
        title and not pattern.fullmatch(title) and all(map(pattern.fullmatch, table.cells(at)))
        for at, title in enumerate(table.header)
        for pattern in (ADDRESS, NUMBER)
    )


def _is_someone_with_a_role(table: InputTable) -> bool:
    """Such as "Bo, student", which has only roles under its "student"."""
    if len(table.header) != 2 or table.keys[0] in NAME_KEYS:
        return False
    return set(map(column_key, [table.header[1], *table.cells(1)])) <= {
        *ROLE_WORDS,
        *ROLES_IN_A_COURSE,
    }


def _is_a_title(words: list[str]) -> bool:
    """Someone may be called Christopher Guest, but nobody is called "Name of guest"."""
    known = [PEOPLE_WORD.fullmatch(word) or OTHER_TITLE.fullmatch(word) for word in words]
    if not words or (len(words) == 2 and (words[1].isdigit() or len(words[1]) == 1)):
        return False
    is_plural = words[-1] in ("students", "participants", "names")
    return all(known) or sum(map(bool, known)) > 1 or "name" in words or is_plural


def _may_be_header(table: InputTable) -> bool:
    """One word over full names, a phrase over names, or a number or colon where they have none."""
    first = " ".join(filter(None, table.header))
    below = [" ".join(filter(None, row.cells)) for row in table.rows]
    if len(below) < 2 or any(key in ROLE_WORDS for key in table.keys) or ADDRESS.search(first):
        return False
    is_set_off = table.rows[1].line - table.rows[0].line > 1
    if table.rows[0].line > 2 and not is_set_off:
        return False  # It stands apart, as a title does.
    if " " not in first and all(" " in line for line in below) and not is_set_off:
        return True
    has_roles = any(column_key(cell) in ROLE_WORDS for row in table.rows for cell in row.cells)
    words = first.split()
    is_a_phrase = words[-1].islower() or words[0].casefold() in ("student", "learner", "class")
    if (
        is_a_phrase
        and not has_roles
        and all(line.istitle() and line.split()[0] != words[0] for line in below)
    ):
        return True
    return (
        not has_roles
        and bool(re.search(r"[\d:]", first))
        and not any(re.search(r"[\d:]", line) for line in below)
    )


def _find_headed(table: InputTable, given: Columns) -> Columns:
    role = _role_column(table)
    return {"role": role} | ({} if "name" in given else _name_columns(table, role))


def _role_column(table: InputTable) -> list[int]:
    """A course's roles, such as Student and Teacher, are not a contest's."""
    for at in table.found(*ROLE):
        words = set(map(column_key, table.cells(at)))
        return [] if {"student"} <= words <= ROLES_IN_A_COURSE else [at]
    return [
        at
        for at in range(len(table.header))
        if table.rows and all(column_key(cell) in ROLE_WORDS for cell in table.cells(at))
    ][:1]


def _name_columns(table: InputTable, role: list[int]) -> Columns:
    first, last = table.found(*FIRST_NAME), table.found(*LAST_NAME)
    if first and last:
        # In Chinese and Japanese the family name comes first.
        return {"name": last + first} if "姓" in table.keys else {"name": first, "surname": last}
    others = [at for at in range(len(table.header)) if at not in first + last + role]
    known = [at for name in WHOLE_NAME for at in table.found(name)]
    titled = [at for at in others if any(map(PEOPLE_WORD.fullmatch, _words(table.header[at])))]
    whole = [at for at in known if _holds_names(table, at, 0)][:1]
    if not whole:
        likely = [at for at in titled if _holds_names(table, at, 0.5)]
        likely = likely or [
            at for at in others if not (first or last) and _holds_names(table, at, 0.7)
        ]
        whole = likely if len(likely) == 1 else []
    part = first or last
    if (
        not part
        or not whole
        or all(row.cells[part[0]] in row.cells[whole[0]] for row in table.rows)
    ):
        return {"name": whole or part}
    # Beside a surname, "Name" is the first name; beside a first name, it is the surname.
    return {"name": first or whole, "surname": last or whole}


def _holds_names(table: InputTable, at: int, share_distinct: float) -> bool:
    cells = [cell for cell in table.cells(at) if cell]
    names = [cell for cell in cells if re.search(r"[^\W\d]", ADDRESS.sub("", cell))]
    is_varied = len(set(names)) >= share_distinct * len(table.rows)
    return len(names) * 2 >= len(cells) and is_varied


def place_of_role(cells: list[str], list_has_roles: bool) -> int | None:
    """A wrong role counts, so that it is reported. But "Smith, Jude" may well be a name."""
    for at in (-1, 0):
        if column_key(cells[at]) in ROLE_WORDS:
            return at
    for at in (-1, 0) if len(cells) > 1 else ():
        clues = (list_has_roles, cells[at].islower(), _resembles_a_role(column_key(cells[at])))
        if sum(clues) >= 2:
            return at
    return None


def _resembles_a_role(word: str) -> bool:
    return len(word) > len("bot") and bool(get_close_matches(word, ROLE_WORDS, cutoff=0.8))


_ROLES = [ColumnRole(name, required=False) for name in ("name", "surname", "role")]
HEADED = Layout(
    "header",
    "a header, then a person on each row",
    _ROLES,
    _find_headed,
    lambda table, columns: is_header(table) or _may_be_header(table),
)
UNHEADED = Layout(
    "no-header",
    "a person on each row, with no header",
    _ROLES,
    lambda table, given: {},
    lambda table, columns: not is_header(table),
)
