from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from bots.megahal.options import MAX_PERSONA_CHARS, Options
from contest.files.fields import encoding_field

MAX_PASTED_CHARS = 500_000
"""In any script, this is within what Django takes in a form's fields."""


class CharacterForm(forms.Form):
    persona = forms.CharField(
        required=False,
        max_length=MAX_PERSONA_CHARS,
        help_text="What it says about itself, one sentence at a time. Use the words that a judge’s "
        "question would use. With {Ada|Tom}, some judges meet Ada and others Tom.",
        widget=forms.Textarea({"rows": 10, "dir": "auto"}),
    )
    rule = forms.ChoiceField(
        label="How it chooses a reply",
        choices=[("contestant", "As a contestant"), ("paper", "As in the paper")],
        help_text="A contestant keeps to a human length and never repeats itself. The 1998 paper "
        "takes the most surprising reply, which is often long.",
        widget=forms.RadioSelect,
    )
    keep = forms.BooleanField(
        label="Keep what conversations teach it",
        required=False,
        help_text="One judge may then read another's words, and know the program by them.",
    )

    def clean_persona(self) -> str | None:
        persona = self.cleaned_data["persona"].replace("\r\n", "\n")
        return None if persona == Options().persona_text.strip() else persona


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    widget = _FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or []]


class TrainingForm(forms.Form):
    pasted = forms.CharField(
        label="Paste text to learn from",
        required=False,
        max_length=MAX_PASTED_CHARS,
        help_text="A chat, say, or part of a book. Judges may read anything in it.",
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
    )
    uploads = _FilesField(
        label="Add files",
        required=False,
        allow_empty_file=True,
        help_text="Plain text, or classic MegaHAL files (.trn, .brn and word lists).",
    )
    encoding = encoding_field()
    corpus = forms.BooleanField(label="Learn from the built-in chat too", required=False)
