"""An open study as a TOML file. See docs/study-file.md."""

import hashlib
import shutil
import tomllib
from collections.abc import Collection
from typing import IO, Annotated, Any

import msgspec
import tomli_w
from django.contrib.auth.models import User
from django.db import transaction
from msgspec import Meta

from bots.engine import BUILT_INS
from bots.errors import UserError
from bots.llm import options as llm
from bots.megahal import options as megahal
from contest.entries.setup import configure_entry
from contest.files.text import decode_text
from contest.models import Participant, Role
from contest.people import MAX_OF_A_ROLE, add_participants
from judging.design.changes import create_study, set_weights
from judging.design.file_mistakes import explain_mistake
from judging.models import OpenStudy
from judging.models.design import Design, RuleChoices
from judging.models.fields import ONE_LINE, Name, Settings, Weight, check_distinct
from judging.typists.habits import freeze_habits, habits_of, is_frozen

FORMAT, VERSION = "parlour-open-study", 1
MAX_BYTES = 1_000_000
BY_LINK = "link"
_CURE = "Add that program, or change the study’s conditions or analysis."
ENGINES = [*(key for key, bot in BUILT_INS.items() if not bot.plays_a_person), BY_LINK]
# What a file may set for each engine. MegaHAL's training files stay on the server that has them.
SETTINGS = {
    "llm": [*llm.Options.__struct_fields__, "token_cap"],
    "megahal": ["rule", "persona", "keep"],
}


class ProgramChoices(Settings, kw_only=True):
    name: Name
    engine: str
    weight: Weight = 1
    settings: dict[str, Any] = {}

    def __post_init__(self) -> None:
        if self.engine not in ENGINES:
            raise ValueError(f"A program’s engine is one of {', '.join(ENGINES)}")
        for name in self.settings.keys() - SETTINGS.get(self.engine, []):
            raise ValueError(f"The engine {self.engine} has no setting called “{name}”")
        cap = self.settings.get("token_cap", 0)
        if not isinstance(cap, int) or not 0 <= cap <= 10**12:
            raise ValueError("A token cap is a whole number")
        try:
            (llm if self.engine == "llm" else megahal).Options.of(self.settings)
        except UserError as error:
            raise ValueError(str(error).rstrip(".").replace(" - at `$.", " for `")) from None


class StudyFile(Design, kw_only=True):
    format: str
    version: int
    name: Annotated[str, Meta(min_length=1, max_length=120, pattern=ONE_LINE)]
    rules: RuleChoices = msgspec.field(default_factory=RuleChoices)
    programs: Annotated[list[ProgramChoices], Meta(max_length=MAX_OF_A_ROLE)] = []

    @property
    def design(self) -> Design:
        return Design(**{name: getattr(self, name) for name in Design.__struct_fields__})


def load_study_file(source: IO[bytes], name: str) -> StudyFile:
    if len(content := source.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise UserError(f"{name}: a study’s file can be {MAX_BYTES // 10**6} MB at most.")
    return read_study_file(decode_text(content, name), name)


def read_study_file(text: str, name: str) -> StudyFile:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f"{name}: this is not TOML. {error}.") from None
    if document.get("format") != FORMAT:
        raise UserError(f'{name}: a study’s file begins with format = "{FORMAT}".')
    if document.get("version") != VERSION:
        raise UserError(f"{name}: this Parlour reads files with version = {VERSION}.")
    try:
        file = msgspec.convert(_trimmed(document), StudyFile)
        check_distinct((program.name for program in file.programs), "programs")
        check_program_names(file, [program.name for program in file.programs])
    except msgspec.ValidationError as error:
        raise UserError(explain_mistake(error, StudyFile, text, name)) from None
    except (ValueError, UserError) as error:
        raise UserError(f"{name}: {str(error).rstrip('.')}.") from None
    return file


def _trimmed(value: Any) -> Any:
    """As the pages trim what is typed. A program's settings are for its engine to read."""
    if isinstance(value, dict):
        return {k.strip(): v if k == "settings" else _trimmed(v) for k, v in value.items()}
    if isinstance(value, list):
        return [_trimmed(one) for one in value]
    return value.strip() if isinstance(value, str) else value


def check_program_names(design: Design, known: Collection[str]) -> None:
    named = {f"condition “{one.name}”": list(one.programs) for one in design.conditions} | {
        f"contrast “{one.name}”": one.first_programs + one.second_programs
        for one in design.contrasts
    }
    for place, names in named.items():
        for name in sorted({*names} - {*known}):
            raise UserError(f"The {place} needs a program called “{name}”. {_CURE}")


def file_of(study: OpenStudy) -> StudyFile:
    programs = study.programs
    named = {name for one in study.design.conditions for name in one.programs} | {
        name for one in study.design.contrasts for name in one.first_programs + one.second_programs
    }
    # One that has been dropped stays in the file for as long as the design names it.
    programs |= study.contest.participants.filter(role=Role.PROGRAM, name__in=named)
    return StudyFile(
        format=FORMAT,
        version=VERSION,
        name=study.contest.name,
        rules=RuleChoices.of(study.contest.rules),
        programs=[_choices_of(program) for program in programs],
        **msgspec.structs.asdict(study.design),
    )


def _choices_of(program: Participant) -> ProgramChoices:
    allowed = SETTINGS.get(program.engine, [])
    # With the defaults, since a later release may have others.
    usual = msgspec.to_builtins(llm.Options()) if program.engine == "llm" else {}
    settings = {
        k: v for k, v in (usual | program.settings).items() if k in allowed and v is not None
    }
    return ProgramChoices(
        name=program.name,
        engine=program.engine or BY_LINK,
        weight=program.weight,
        settings=settings,
    )


def text_of(study: OpenStudy) -> str:
    """With every setting spelt out. The same design always gives the same text."""
    document = _for_toml(msgspec.to_builtins(file_of(study), order="deterministic"))
    if not study.design.classroom:
        # So that a study which was preregistered before there were classes keeps its SHA-256.
        del document["classroom"]
    heading = {key: document[key] for key in ("format", "version", "name")}
    return tomli_w.dumps(heading | document, multiline_strings=True)


def _for_toml(value: Any) -> Any:
    """It has no null, and its reader makes every line end alike."""
    if isinstance(value, dict):
        return {key: _for_toml(one) for key, one in value.items() if one is not None}
    if isinstance(value, list | tuple):
        return [_for_toml(one) for one in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.replace("\r\n", "\n") if isinstance(value, str) else value


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@transaction.atomic
def create_from_file(organiser: User, file: StudyFile) -> OpenStudy:
    study = create_study(organiser, file.design, name=file.name, **file.rules.as_the_studys())
    for program in file.programs:
        engine = "" if program.engine == BY_LINK else program.engine
        [entry] = add_participants(
            study.contest, organiser, Role.PROGRAM, [program.name], engine=engine
        )
        if program.settings:
            configure_entry(entry, organiser, **program.settings)
    if weights := {
        program.name: program.weight for program in file.programs if program.weight != 1
    }:
        set_weights(study, organiser, weights)
    return study


@transaction.atomic
def duplicate_study(study: OpenStudy, organiser: User) -> OpenStudy:
    """The design and the programs, with their training and any frozen typist, but no people."""
    file = file_of(study)
    file.name = f"{file.name[:110]} (copy)"
    copy = create_from_file(organiser, file)
    for entry in copy.contest.participants.filter(engine="megahal"):
        original = study.contest.participants.get(name=entry.name)
        if original.settings.get("brain"):
            heard = shutil.ignore_patterns("learned-*", "*.lock", "*.draft")
            shutil.copytree(original.folder, entry.folder, ignore=heard, dirs_exist_ok=True)
            configure_entry(entry, organiser, **original.settings)
    if is_frozen(study.contest):
        freeze_habits(copy.contest, organiser, habits_of(study.contest))
    return copy
