from typing import Any

from django import forms
from django.http import QueryDict

from analysis.annotation.model_raters.prompts import usual_instructions
from analysis.annotation.model_raters.running import add_model
from analysis.annotation.studies import MAX_ITEMS
from analysis.models import ModelRater, Study
from bots.llm.options import Options
from contest.entries.llm.forms import ModelChoiceForm

USUAL = {"max_tokens": 500, "token_cap": 200_000}
OPTIONS = list(ModelChoiceForm.base_fields)


class ModelLimitsForm(forms.Form):
    """What may change when a model resumes."""

    sample_size = forms.IntegerField(
        label="A random sample of this many (optional)",
        help_text="Try a few first. You can go on to the rest later.",
        required=False,
        min_value=1,
        max_value=MAX_ITEMS,
    )
    token_cap = forms.IntegerField(
        label="Most tokens to spend",
        help_text="The model stops before any request that could pass this.",
        min_value=1,
        max_value=10**12,
    )


class ModelRaterForm(ModelChoiceForm, ModelLimitsForm):
    instructions = forms.CharField(
        max_length=150_000,
        help_text="These begin as what your annotators are told. You can change them.",
        widget=forms.Textarea({"rows": 10, "dir": "auto"}),
    )
    sends_schema = forms.BooleanField(
        label="Make the model’s server enforce the form of replies",
        help_text="Small models need this. The server must support JSON schemas.",
        required=False,
    )
    field_order = ["endpoint", "model", "sample_size", "token_cap", "sends_schema"]

    def __init__(self, study: Study, data: QueryDict | None, endpoints: list[str]) -> None:
        super().__init__(data, initial=USUAL | {"instructions": usual_instructions(study)})
        self._study = study
        self.offer(endpoints, Options())

    def create(self) -> ModelRater:
        given: dict[str, Any] = dict(self.cleaned_data)
        options = {name: given.pop(name) for name in OPTIONS}
        instructions = given.pop("instructions").replace("\r\n", "\n")
        return add_model(self._study, instructions, options, **given)
