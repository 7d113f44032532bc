from typing import Any

from django import forms

from bots.errors import UserError
from contest.files.fields import encoding_field
from contest.files.isolated import read_isolated
from judging.selection.lists import MAX_BYTES, read_questions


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
    encoding = encoding_field()
    seconds = forms.IntegerField(
        label="Seconds that an entrant has to begin each answer",
        min_value=1,
        max_value=600,
        initial=60,
    )

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if self.errors:
            return typed
        if upload := typed["upload"]:
            if typed["text"].split() not in ([], self.initial.get("text", "").split()):
                raise forms.ValidationError(
                    "There is both a typed list and a file. Save the list, or empty the box and"
                    " choose the file again."
                )
            file = upload.read(MAX_BYTES + 1), upload.name, typed["encoding"]
        else:
            file = typed["text"].encode(), "The list", "utf-8"
        try:
            typed["listed"], typed["note"] = read_isolated(read_questions, *file)
        except UserError as error:
            raise forms.ValidationError(str(error)) from None
        return typed
