from typing import Any

import msgspec
from django import forms
from django.http import QueryDict

from bots.errors import UserError
from bots.llm.endpoints import UNNAMED, endpoint_names
from bots.llm.options import MAX_PERSONA_CHARS, MAX_REPLY_TOKENS, Options
from contest.forms import printable
from contest.models import Participant


def _sampling_field(label: str, least: float, most: float) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, min_value=least, max_value=most)


class ModelForm(forms.Form):
    endpoint = forms.ChoiceField()
    model = forms.CharField(
        max_length=200, validators=[printable], help_text="Its name, as the endpoint spells it."
    )
    persona = forms.CharField(
        required=False,
        max_length=MAX_PERSONA_CHARS,
        help_text="The system prompt: who it is, and how it writes. Empty it to get ours back.",
        widget=forms.Textarea({"rows": 14, "dir": "auto"}),
    )
    token_cap = forms.IntegerField(
        label="Most tokens in all",
        help_text="Past this it falls silent. Trials count too. Leave it empty for no cap.",
        required=False,
        min_value=0,
        max_value=10**12,
    )
    max_tokens = forms.IntegerField(
        label="Most tokens in a reply",
        help_text="A model that reasons first needs some thousands.",
        min_value=1,
        max_value=MAX_REPLY_TOKENS,
    )
    temperature = _sampling_field("Temperature", 0, 2)
    top_p = _sampling_field("Top p", 0, 1)
    presence_penalty = _sampling_field("Presence penalty", -2, 2)
    frequency_penalty = _sampling_field("Frequency penalty", -2, 2)

    def __init__(self, entry: Participant, data: QueryDict | None) -> None:
        options = Options.of(entry.settings)
        initial = msgspec.structs.asdict(options) | {"token_cap": entry.settings.get("token_cap")}
        try:
            endpoint, initial["model"] = options.resolve()
            initial["endpoint"] = endpoint.name
        except UserError:
            initial["endpoint"] = options.endpoint or UNNAMED
        super().__init__(data, initial=initial)
        choices = [(name, name) for name in endpoint_names()]
        self.fields["endpoint"] = forms.ChoiceField(choices=choices)

    def clean_persona(self) -> str:
        return self.cleaned_data["persona"].replace("\r\n", "\n") or Options().persona

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                Options.of(self.cleaned_data).resolve()
            except UserError as error:
                self.add_error("model", str(error))
        return self.cleaned_data

    def sampling(self) -> list[forms.BoundField]:
        return list(self)[-4:]

    def basics(self) -> list[forms.BoundField]:
        return list(self)[:-4]
