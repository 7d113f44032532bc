"""An open study's design. Its pages and its file both edit this. See docs/study-file.md."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from contest.formats import FORMATS
from contest.kinds import LOBBY
from contest.models import Role, Rules
from contest.wording import listed
from judging.models.fields import Line, Name, Names, Prose, Settings, Weight, asked, check_distinct
from judging.models.questions import StudyQuestion, spare_names
from judging.models.recruitment import Code, Recruitment, check_are_codes

WRITING_SECONDS = 120
"""Added to the limit on silence in whole messages, where nobody can be seen to be typing."""

Limit = Annotated[int, Meta(ge=1, le=7_200)]
Instructions = Annotated[str, Meta(max_length=4_000, pattern=r"\A[^\x00]*\Z")]


def silence_limit(seconds: int, whole_messages: bool) -> int:
    return seconds + WRITING_SECONDS * whole_messages


class RuleChoices(Settings, kw_only=True):
    """Whatever is None stays as it is in the rules beneath."""

    format: Annotated[
        Line | None, asked("Format", **{one.key: one.label for one in LOBBY.formats})
    ] = None
    seconds: Annotated[Limit | None, asked("Seconds in a game", "Turing suggested 300.")] = None
    whole_messages: Annotated[
        bool | None,
        asked("What the other side sees", false="Every key, as it is typed", true="Whole messages"),
    ] = None
    delay_ms: Annotated[
        Annotated[int, Meta(ge=100, le=3_000)] | None,
        asked(
            "Delay before a judge sees a key, in milliseconds",
            "It hides network stalls, which only people suffer.",
        ),
    ] = None
    judge_instructions: Annotated[
        Instructions | None, asked("Instructions for the judge", "One point on each line.")
    ] = None
    human_instructions: Annotated[
        Instructions | None, asked("Instructions for a hidden human", "One point on each line.")
    ] = None

    def __post_init__(self) -> None:
        formats = [one.key for one in LOBBY.formats]
        if self.format not in (None, *formats):
            raise ValueError(f"The format of a study’s games is one of {', '.join(formats)}")

    def changes(self) -> dict[str, Any]:
        """By the names that `Rules` has for them."""
        chosen = {theirs: getattr(self, ours) for ours, theirs in IN_RULES.items()}
        return {name: value for name, value in chosen.items() if value is not None}

    def as_the_studys(self) -> dict[str, Any]:
        """With nothing beneath them but the defaults of their format."""
        format_ = FORMATS[self.format or LOBBY.usual_format]
        usual = {"format_key": format_.key, "whole_messages": format_.whole_messages}
        values = Rules().values() | usual | self.changes()
        for name in ("judge_instructions", "confederate_instructions"):
            # Text that was left alone follows the format, also when that changes.
            if values[name].splitlines() == getattr(format_, name).splitlines():
                values[name] = ""
        return values

    @classmethod
    def of(cls, rules: Rules) -> "RuleChoices":
        values = {ours: getattr(rules, theirs) for ours, theirs in IN_RULES.items()}
        values["judge_instructions"] = rules.instructions_for(Role.JUDGE)
        values["human_instructions"] = rules.instructions_for(Role.CONFEDERATE)
        return cls(**values)


IN_RULES = {
    "format": "format_key",
    "seconds": "round_seconds",
    "whole_messages": "whole_messages",
    "delay_ms": "release_delay_ms",
    "judge_instructions": "judge_instructions",
    "human_instructions": "confederate_instructions",
}


class Condition(Settings, kw_only=True):
    name: Annotated[Name, asked("Name", "People never see it, unless it is in their link.")]
    rules: RuleChoices = msgspec.field(default_factory=RuleChoices)
    programs: dict[Name, Weight] | list[Name] = []
    """With their weights here, or without. None at all means all of the study's."""
    consent: Annotated[Prose, asked("Its own consent text")] = ""
    closing: Annotated[Prose, asked("Its own closing text")] = ""
    closing_address: Annotated[Line, asked("Its own closing address")] = ""
    recruited_on: Annotated[
        Literal["sona", "prolific"],
        asked(
            "Where its people come from",
            "It matters only if ids and conditions both come in the link.",
            sona="Sona",
            prolific="Prolific",
        ),
    ] = "sona"

    def differences(self) -> list[str]:
        """From the study, in a few words each."""
        rules = self.rules
        said = [
            rules.format and FORMATS[rules.format].label,
            rules.seconds and f"games of {rules.seconds} s",
            {None: "", True: "whole messages", False: "key by key"}[rules.whole_messages],
            rules.delay_ms and f"a delay of {rules.delay_ms} ms",
            (rules.judge_instructions or rules.human_instructions) and "its own instructions",
            self.programs and f"only {listed(list(self.programs))}",
            self.consent and "its own consent",
            (self.closing or self.closing_address) and "its own closing",
        ]
        return [str(one) for one in said if one]


class Contrast(Settings, kw_only=True):
    """The first group of games against the second or, if that names nothing, against 50%."""

    name: Annotated[Name, asked("Name", "Such as “Persona against none”.")]
    first_conditions: Annotated[Names, asked("Games in these conditions")] = []
    first_programs: Annotated[Names, asked("With these programs")] = []
    second_conditions: Annotated[Names, asked("Against games in these conditions")] = []
    second_programs: Annotated[Names, asked("With these programs")] = []

    def __post_init__(self) -> None:
        def overlap(first: list[str], second: list[str]) -> bool:
            return not first or not second or bool({*first} & {*second})

        if not self.first_conditions and not self.first_programs:
            raise ValueError("Choose a condition or a program for the first group")
        if (
            (self.second_conditions or self.second_programs)
            and overlap(self.first_conditions, self.second_conditions)
            and overlap(self.first_programs, self.second_programs)
        ):
            raise ValueError("The two groups share games. Part them by condition or by program")


class Design(Recruitment, kw_only=True):
    games: Annotated[
        int,
        Meta(ge=1, le=50),
        asked(
            "Games for each person",
            "Nobody meets the same person twice, so each condition needs more people than games.",
        ),
    ] = 4
    places: Annotated[
        int, Meta(ge=2, le=10_000), asked("Places", "The link closes when this many have joined.")
    ] = 200
    silence_seconds: Annotated[
        Limit,
        asked(
            "Seconds that a partner may be left unanswered",
            "They are warned, then dropped as idle. Whole messages get two minutes more.",
        ),
    ] = 90
    away_seconds: Annotated[
        Limit,
        asked(
            "Seconds for reading, a verdict or questions", "They are warned, then dropped as idle."
        ),
    ] = 300
    wait_seconds: Annotated[
        Limit,
        asked("Seconds of waiting for a partner", "After this they finish, and are owed full pay."),
    ] = 600

    classroom: Annotated[
        bool,
        asked(
            "Run it as a class",
            "Each game ends with a reveal, and there is a screen for the projector."
            " People learn the programs’ habits, so this does not suit an experiment.",
        ),
    ] = False

    stranded_code: Annotated[
        Code, asked("Code if no partner came", "If blank, they get the code for finishing.")
    ] = ""

    condition_parameter: Annotated[
        Line,
        asked(
            "A link’s parameter that chooses the condition",
            "Such as arm. Each condition then has a link of its own.",
        ),
    ] = ""
    assign_at_random: Annotated[
        bool,
        asked(
            "Assign at random whoever comes without that parameter",
            "Otherwise they are turned away.",
        ),
    ] = True
    group_size: Annotated[
        int,
        Meta(ge=1, le=20),
        asked(
            "People in a row who get the same condition",
            "Two or three together can start a game at once.",
        ),
    ] = 2
    exclude_failed_checks: Annotated[bool, asked("Leave out whoever fails an attention check")] = (
        True
    )
    least_messages: Annotated[
        int,
        Meta(ge=0, le=100),
        asked(
            "Fewest messages",
            "Leave out a game in which the judge or a hidden human"
            " sent fewer than this in a conversation.",
        ),
    ] = 0

    conditions: Annotated[list[Condition], Meta(max_length=20)] = []
    questions: Annotated[list[StudyQuestion], Meta(max_length=100)] = []
    contrasts: Annotated[list[Contrast], Meta(max_length=50)] = []

    def __post_init__(self) -> None:
        spare = spare_names({question.name for question in self.questions})
        for question in self.questions:
            question.name = question.name or next(spare)
        for items in ("conditions", "questions", "contrasts"):
            check_distinct((one.name for one in getattr(self, items)), items)
        known = {condition.name for condition in self.conditions}
        for contrast in self.contrasts:
            for name in {*contrast.first_conditions, *contrast.second_conditions} - known:
                raise ValueError(
                    f"The contrast “{contrast.name}” needs a condition called “{name}”"
                )
        super().__post_init__()
        check_are_codes(self.stranded_code)
        self._check_addresses(*(one.closing_address for one in self.conditions))
        if not self.assign_at_random and not self.condition_parameter:
            raise ValueError("Name the parameter that chooses the condition, or assign at random")
        self._check_exported(*filter(None, [self.condition_parameter]))

    def condition(self, name: str) -> Condition:
        """A study without conditions has one with a blank name, which changes nothing."""
        return next((one for one in self.conditions if one.name == name), Condition(name=""))

    @property
    def condition_names(self) -> list[str]:
        return [condition.name for condition in self.conditions] or [""]
