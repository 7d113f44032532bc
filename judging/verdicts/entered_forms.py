from django import forms
from django.http import QueryDict

from contest.formats.format import Format
from contest.forms import printable
from contest.models import Participant
from judging.models import Side, Verdict
from judging.verdicts.forms import BallotForm, VerdictForm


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
        label="Play it again, in another round", required=False, initial=True
    )

    def __init__(self, may_replay: bool, data: QueryDict | None) -> None:
        super().__init__(data)
        if not may_replay:
            del self.fields["replay"]
