from typing import Any

from django import forms

from bots.errors import UserError
from judging.selection.lists import MAX_BYTES, parse_questions, read_questions


class QuestionsForm(forms.Form):
    text = forms.CharField(
        label="Paste a list, with a question on each line",
        help_text="A line that begins with # is a heading, and starts a fresh conversation.",
        required=False,
        strip=False,
        max_length=MAX_BYTES,
        widget=forms.Textarea({"rows": 10, "dir": "auto"}),
    )
    upload = forms.FileField(
        label="Or choose a file",
        help_text="Text, or a spreadsheet with a column called “question”.",
        required=False,
    )
    seconds = forms.IntegerField(
        label="Seconds for an answer to begin", min_value=1, max_value=600, initial=60
    )

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if self.errors:
            return typed
        upload = typed["upload"]
        try:
            typed["listed"] = (
                read_questions(upload.read(MAX_BYTES + 1), upload.name)
                if upload
                else parse_questions(typed["text"])
            )
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return typed
