from contextlib import suppress
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict

from bots.errors import UserError
from bots.llm.endpoints import endpoint_names
from bots.llm.options import MAX_PERSONA_CHARS, MAX_REPLY_TOKENS, PERSONA, SAMPLING, Options
from contest.forms import printable
from contest.models import Participant


def _sampling_field(label: str, least: float, most: float) -> forms.FloatField:
    return forms.FloatField(label=label, required=False, min_value=least, max_value=most)


class LanguageModelForm(forms.Form):
    endpoint = forms.ChoiceField(choices=lambda: [(name, name) for name in endpoint_names()])
    model = forms.CharField(
        max_length=200, validators=[printable], help_text="Its name, as the endpoint spells it."
    )
    persona = forms.CharField(
        required=False,
        max_length=MAX_PERSONA_CHARS,
        help_text="The system prompt: who it is, and how it writes. Empty it for the default.",
        widget=forms.Textarea({"rows": 14, "dir": "auto"}),
    )
    max_tokens = forms.IntegerField(
        label="Most tokens in a reply",
        help_text="A model that reasons first needs some thousands.",
        min_value=1,
        max_value=MAX_REPLY_TOKENS,
    )
    token_cap = forms.IntegerField(
        label="Token cap (optional)",
        help_text="For all its chats together, also those tried here. Past it, it falls silent.",
        required=False,
        min_value=0,
        max_value=10**12,
    )
    temperature = _sampling_field("Temperature", 0, 2)
    top_p = _sampling_field("Top p", 0, 1)
    presence_penalty = _sampling_field("Presence penalty", -2, 2)
    frequency_penalty = _sampling_field("Frequency penalty", -2, 2)

    def __init__(self, entry: Participant, data: QueryDict | None) -> None:
        options = Options.of(entry.settings)
        super().__init__(data, initial=msgspec.structs.asdict(options) | entry.settings)
        with suppress(UserError):
            endpoint, self.initial["model"] = options.resolve()
            self.initial["endpoint"] = endpoint.name
        if len(names := list(endpoint_names())) == 1:
            self.initial["endpoint"] = names[0]
            self.fields["endpoint"].widget = forms.HiddenInput()

    def clean_persona(self) -> str:
        return self.cleaned_data["persona"].replace("\r\n", "\n") or PERSONA

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                Options.of(self.cleaned_data).resolve()
            except UserError as error:
                self.add_error("model", str(error))
        return self.cleaned_data

    def basics(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in SAMPLING]

    def sampling(self) -> list[forms.BoundField]:
        return [self[name] for name in SAMPLING]
