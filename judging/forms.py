from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict

from judging.models import Conversation, Side

CONFIDENCES = [(50, "A guess"), *((n, f"{n}%") for n in (60, 70, 80, 90)), (100, "Certain")]


class VerdictForm(forms.Form):
    round = forms.IntegerField(min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)
    human = forms.TypedChoiceField(
        label="Which was the human?", choices=Side.choices, coerce=Side, widget=forms.RadioSelect
    )
    confidence = forms.TypedChoiceField(
        label="How sure are you?", choices=CONFIDENCES, coerce=int, widget=forms.RadioSelect
    )
    reason = forms.CharField(
        label="What made you think so?",
        required=False,
        max_length=4_000,
        widget=forms.Textarea(attrs={"rows": 2, "dir": "auto"}),
    )


class BallotForm(forms.Form):
    """A rank for each conversation, in a field named by its key."""

    def __init__(self, conversations: Sequence[Conversation], data: QueryDict | None) -> None:
        super().__init__(data)
        last = len(conversations)
        ends = {last: f"{last}, least human", 1: "1, most human"}
        ranks = [("", "Rank…"), *((n, ends.get(n, str(n))) for n in range(1, last + 1))]
        for conversation in conversations:
            self.fields[conversation.key] = forms.TypedChoiceField(
                label=f"{conversation.pairing.round}, {conversation.side}",
                choices=ranks,
                coerce=int,
            )

    def clean(self) -> dict[str, Any]:
        holders: dict[int, str] = {}
        for key, rank in list(self.cleaned_data.items()):
            if holders.setdefault(rank, key) != key:
                self.add_error(key, f"{self[holders[rank]].label} already has rank {rank}.")
        return self.cleaned_data

    def order(self) -> list[str]:
        return sorted(self.cleaned_data, key=self.cleaned_data.__getitem__)
