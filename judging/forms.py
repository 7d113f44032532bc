from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from contest.formats.format import Format
from contest.forms import printable
from contest.models import Contest, Participant
from contest.people import MAX_NAME_CHARS
from judging.models import Side, Verdict
from judging.verdicts import conversations_of

CONFIDENCES = [(50, "A guess"), *((n, f"{n}%") for n in (60, 70, 80, 90)), (100, "Certain")]
KINDS = [("human", "A human"), ("program", "A program")]


class VerdictForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)
    confidence = forms.TypedChoiceField(
        label="How sure are you?", choices=CONFIDENCES, coerce=int, widget=forms.RadioSelect
    )
    reason = forms.CharField(
        label="What made you think so? (optional)",
        required=False,
        max_length=4_000,
        widget=forms.Textarea(attrs={"rows": 2, "dir": "auto"}),
    )

    def __init__(self, format_: Format, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        questions: dict[str, tuple[str, Any]]
        if format_.question == "which":
            questions = {"human": ("Which was the human?", Side.choices)}
        elif format_.panes == 1:
            questions = {Side.LEFT.value: ("What was your partner?", KINDS)}
        else:
            questions = {side: (f"What was on the {side}?", KINDS) for side in Side.values}
        for name, (label, choices) in questions.items():
            self.fields[name] = forms.ChoiceField(
                label=label, choices=choices, widget=forms.RadioSelect
            )
        self.order_fields(questions)

    def human_sides(self) -> list[Side]:
        answers = self.cleaned_data
        return [
            side for side in Side if answers.get("human") == side or answers.get(side) == "human"
        ]


class RankSelect(forms.Select):
    """Django's own renders a template for each option, which is slow for n selects of n."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join(
            "",
            '<option value="{}"{}>{}</option>',
            ((n, " selected" * (str(n) == str(value)), label) for n, label in self.choices),
        )
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs), options)


class BallotForm(forms.Form):
    """A rank for each conversation, in a field named by its key, and then any cut."""

    def __init__(self, judge: Participant, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.conversations = list(conversations_of(judge))
        self._keys = [conversation.key for conversation in self.conversations]
        format_, last = judge.contest.format, len(self._keys)
        ends = {last: f"{last}, least human", 1: "1, most human"}
        ranks = [("", "Rank…"), *((n, ends.get(n, str(n))) for n in range(1, last + 1))]
        has_cut = format_.ballot == "ranking-and-cut"
        for conversation in self.conversations:
            side = f", {conversation.side}" if format_.panes == 2 else ""
            self.fields[conversation.key] = forms.IntegerField(
                label=f"{conversation.pairing.round}{side}",
                min_value=1,
                # A round may be voided while the page is open. Gaps spoil a cut, but not an order.
                max_value=last if has_cut else None,
                widget=RankSelect(choices=ranks),
            )
        if has_cut:
            self.fields["humans"] = forms.IntegerField(
                label="How many of them do you think were human?",
                help_text="That many from the top of your ranking count as humans.",
                min_value=0,
                max_value=last,
            )

    def clean(self) -> dict[str, Any]:
        holders: dict[int, str] = {}
        for key in self._keys:
            if (rank := self.cleaned_data.get(key)) and holders.setdefault(rank, key) != key:
                self.add_error(key, f"{self[holders[rank]].label} already has rank {rank}.")
        return self.cleaned_data

    def order(self) -> list[str]:
        return sorted(self._keys, key=self.cleaned_data.__getitem__)


def _note_field(
    label: str = "Why are you entering it?",
    help_text: str = "For the audit log. For example: from the judge’s paper form.",
) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, max_length=500, validators=[printable])


class EnteredVerdictForm(VerdictForm):
    """A correction starts from the verdict that stands."""

    def __init__(self, format_: Format, data: QueryDict | None, standing: Verdict | None) -> None:
        super().__init__(format_, data, prefix="verdict")
        del self.fields["round"]
        self.fields["confidence"].label = "How sure was the judge?"
        self.fields["reason"].label = "The judge’s reason (optional)"
        self.fields["note"] = _note_field()
        if standing:
            self.initial = {"confidence": standing.confidence, "reason": standing.reason}
            self.initial |= dict.fromkeys(Side.values, "program")
            for side in standing.human_sides:
                self.initial |= {"human": side, side: "human"}


class EnteredBallotForm(BallotForm):
    """A correction starts from the ballot that stands, less any conversation that is now void."""

    def __init__(self, judge: Participant, data: QueryDict | None) -> None:
        super().__init__(judge, data)
        self.fields["note"] = _note_field()
        if standing := judge.ballots.last():
            order = [key for key in standing.order if key in self.fields]
            self.initial = {key: rank for rank, key in enumerate(order, start=1)}
            if standing.humans is not None:
                self.initial["humans"] = len({*order} & {*standing.order[: standing.humans]})


class VoidForm(forms.Form):
    reason = _note_field("Reason for voiding", "For the audit log and results. No player sees it.")
    replay = forms.BooleanField(
        label="Play it again, in an added round", required=False, initial=True
    )

    def __init__(self, contest: Contest, data: QueryDict | None) -> None:
        super().__init__(data)
        if contest.is_open_study:
            del self.fields["replay"]


class SubstituteForm(forms.Form):
    name = forms.CharField(label="The substitute’s name", max_length=MAX_NAME_CHARS)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())
