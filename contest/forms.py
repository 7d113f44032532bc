from typing import Any

from django import forms
from django.core.validators import RegexValidator

from bots.engine import BUILT_INS
from contest.models import Contest
from contest.people import MAX_NAME_CHARS

OWN_PROGRAM = "own"
printable = RegexValidator(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "Remove the control characters.", inverse_match=True
)


class ContestForm(forms.Form):
    name = forms.CharField(max_length=120, help_text="Judges and confederates will see it.")
    round_minutes = forms.FloatField(
        label="Minutes in a round",
        min_value=0.1,
        max_value=120,
        initial=5,
        help_text="Turing suggested 5. The Loebner Prize later allowed 25.",
    )
    self_paced = forms.BooleanField(
        label="Start each round by itself, once everyone in it is ready", required=False
    )
    release_delay_ms = forms.IntegerField(
        label="Delay before a judge sees a key, in milliseconds",
        min_value=100,
        max_value=3000,
        initial=300,
        help_text="It hides network stalls, which only people suffer. Raise it on a poor network.",
    )

    @classmethod
    def initial_from(cls, contest: Contest) -> dict[str, Any]:
        stored = {name: getattr(contest, name, None) for name in cls.base_fields}
        return stored | {"round_minutes": f"{contest.round_seconds / 60:.4g}"}

    def choices(self) -> dict[str, Any]:
        choices = dict(self.cleaned_data)
        choices["round_seconds"] = round(choices.pop("round_minutes") * 60)
        return choices


class NamesForm(forms.Form):
    names = forms.CharField(
        label="Names, one on each line",
        max_length=20_000,
        validators=[printable],
        widget=forms.Textarea(attrs={"rows": 2}),
    )

    def clean_names(self) -> list[str]:
        lines = self.cleaned_data["names"].splitlines()
        return [" ".join(line.split()) for line in lines if line.strip()]


class ProgramForm(forms.Form):
    engine = forms.ChoiceField(
        label="Kind",
        choices=[
            *((key, bot.label) for key, bot in BUILT_INS.items() if not bot.plays_a_person),
            (OWN_PROGRAM, "An entrant’s program, by link"),
        ],
    )
    name = forms.CharField(
        label="Name (optional)", max_length=MAX_NAME_CHARS, required=False, validators=[printable]
    )

    def clean_engine(self) -> str:
        engine: str = self.cleaned_data["engine"]
        return "" if engine == OWN_PROGRAM else engine
