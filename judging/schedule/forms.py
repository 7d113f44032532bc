from typing import Any

from django import forms
from django.http import QueryDict

from contest.forms import name_field
from contest.models import Participant, Role
from judging.schedule.substitutes import possible_substitutes


class SubstituteForm(forms.Form):
    name = name_field("The substitute’s name", required=False)

    def __init__(self, absentee: Participant, data: QueryDict | None) -> None:
        super().__init__(data)
        if others := possible_substitutes(absentee):
            self.fields["name"].help_text = "Someone new, who gets a link of their own."
            twice = " They will judge some players twice." if absentee.role == Role.JUDGE else ""
            self.fields["other"] = forms.ModelChoiceField(
                others,
                label=f"Or another {absentee.role} in this contest",
                help_text=f"They play their own rounds too, so rounds may be added.{twice}",
                required=False,
                empty_label="Nobody",
            )

    def clean(self) -> dict[str, Any]:
        given = [one for field in ("name", "other") if (one := self.cleaned_data.get(field))]
        if len(given) != 1 and not self.errors:
            raise forms.ValidationError(
                "Give a new name or choose someone, but not both." if given else "Say who steps in."
            )
        return {"who": next(iter(given), None)}
