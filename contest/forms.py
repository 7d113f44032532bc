from collections.abc import Iterable
from typing import Any, cast

from django import forms
from django.core.validators import RegexValidator
from django.http import QueryDict
from django.utils.html import format_html

from bots.engine import BUILT_INS
from contest.contests import settings_of
from contest.files.fields import PreviewedFileForm
from contest.formats import FORMATS
from contest.formats.format import Format
from contest.kinds import SCHEDULE, Kind
from contest.models import Contest, Participant, Role
from contest.people import MAX_NAME_CHARS

OWN_PROGRAM = "own"
printable = RegexValidator(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "Remove the control characters.", inverse_match=True
)


def _instructions_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text="One point on each line. Empty it to get the format’s own back.",
        required=False,
        max_length=4_000,
        widget=forms.Textarea(attrs={"rows": 5}),
    )


class _NameField(forms.CharField):
    def to_python(self, value: object) -> str:
        return " ".join(str(super().to_python(value)).split())


def name_field(label: str, required: bool = True) -> forms.CharField:
    return _NameField(label=label, max_length=MAX_NAME_CHARS, required=required)


def _format_choices(formats: Iterable[Format]) -> list[tuple[str, str]]:
    label = "<span><strong>{}</strong> {}</span>"
    return [(one.key, format_html(label, one.label, one.description)) for one in formats]


class ContestNameForm(forms.Form):
    name = forms.CharField(max_length=120, help_text="Everyone who takes part will see it.")


class ContestForm(ContestNameForm):
    format_key = forms.ChoiceField(
        label="Format",
        widget=forms.RadioSelect(attrs={"class": "stacked"}),
    )
    typing = forms.ChoiceField(
        label="What the other side sees",
        help_text="Whole messages remove typing as a clue."
        " They are the default in Three-party; other formats show every key.",
        required=False,
        choices=[
            ("", "Default for the format"),
            ("keys", "Every key, as it is typed"),
            ("messages", "Whole messages"),
        ],
    )
    round_minutes = forms.FloatField(
        min_value=0.1,
        max_value=120,
        initial=5,
        help_text="Turing suggested 5. The Loebner Prize later allowed 25.",
    )
    self_paced = forms.BooleanField(
        label="Start each round by itself, once everyone in it is ready", required=False
    )

    def __init__(self, *arguments: Any, kind: Kind = SCHEDULE, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in kind.unused_settings:
            del self.fields[name]
        self.fields["round_minutes"].label = f"Minutes in a {kind.round_noun}"
        formats = cast(forms.ChoiceField, self.fields["format_key"])
        formats.choices, formats.initial = _format_choices(kind.formats), kind.usual_format

    def choices(self) -> dict[str, Any]:
        choices = dict(self.cleaned_data)
        choices["round_seconds"] = round(choices.pop("round_minutes") * 60)
        typing, usual = choices.pop("typing"), FORMATS[choices["format_key"]].whole_messages
        choices["whole_messages"] = typing == "messages" if typing else usual
        return choices


class SettingsForm(ContestForm):
    release_delay_ms = forms.IntegerField(
        label="Delay before a judge sees a key, in milliseconds",
        min_value=100,
        max_value=3000,
        help_text="It hides network stalls, which only people suffer. Raise it on a poor network.",
    )
    judge_instructions = _instructions_field("What judges read while they wait")
    confederate_instructions = _instructions_field("What confederates read while they wait")

    def __init__(self, contest: Contest, data: QueryDict | None) -> None:
        self.format = contest.format
        typing = "messages" if contest.rules.whole_messages else "keys"
        initial = settings_of(contest) | {
            "round_minutes": f"{contest.rules.round_seconds / 60:.4g}",
            "typing": "" if contest.rules.whole_messages == self.format.whole_messages else typing,
            "judge_instructions": contest.rules.instructions_for(Role.JUDGE),
            "confederate_instructions": contest.rules.instructions_for(Role.CONFEDERATE),
        }
        super().__init__(data, initial=initial, kind=contest.kind)

    def choices(self) -> dict[str, Any]:
        choices = super().choices()
        for name in ("judge_instructions", "confederate_instructions"):
            # Text that was left alone follows the format, also when that changes.
            if choices[name].splitlines() == getattr(self.format, name).splitlines():
                choices[name] = ""
        return choices


class NamesForm(forms.Form):
    names = forms.CharField(
        label="Names, one on each line",
        max_length=20_000,
        widget=forms.Textarea(attrs={"rows": 2}),
    )

    def clean_names(self) -> list[str]:
        lines = self.cleaned_data["names"].splitlines()
        return [" ".join(line.split()) for line in lines if line.strip()]


class RenameForm(forms.Form):
    name = name_field("Name")

    def __init__(self, player: Participant, data: QueryDict | None) -> None:
        super().__init__(data, initial={"name": player.name}, prefix="new")


class RosterForm(PreviewedFileForm):
    pasted = forms.CharField(
        label="Paste a list",
        help_text="A name on each line, with a role after a comma or a tab if you like.",
        required=False,
        max_length=200_000,
        widget=forms.Textarea(attrs={"rows": 6, "dir": "auto"}),
    )
    file = forms.FileField(
        label="Or choose a spreadsheet",
        help_text="CSV or XLSX: a class list, or columns called “name” and “role”.",
        required=False,
    )
    role = forms.TypedChoiceField(
        label="Role of anyone listed without one",
        help_text="You can change each person’s role in the preview.",
        choices=[("", "Half judges, half confederates"), *Role.choices],
        coerce=Role,
        empty_value=None,
        required=False,
    )

    def without_a_file(self) -> tuple[bytes, str]:
        if not self.cleaned_data["pasted"]:
            raise forms.ValidationError("Paste a list, or choose a file.")
        return self.cleaned_data["pasted"].encode(), "The list"


class ProgramForm(forms.Form):
    engine = forms.ChoiceField(
        label="Kind",
        choices=[
            *((key, bot.label) for key, bot in BUILT_INS.items() if not bot.plays_a_person),
            (OWN_PROGRAM, "An entrant’s program, by link"),
        ],
    )
    name = name_field("Name (optional)", required=False)

    def clean_engine(self) -> str:
        engine: str = self.cleaned_data["engine"]
        return "" if engine == OWN_PROGRAM else engine
