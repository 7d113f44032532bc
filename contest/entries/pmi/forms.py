from django import forms


class QuestionForm(forms.Form):
    question = forms.CharField(
        label="A question, as a judge would type it",
        max_length=2000,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    evidence = forms.ChoiceField(
        label="Evidence",
        choices=[("auto", "The best available"), ("counts", "The paper's counts alone")],
        initial="auto",
        widget=forms.RadioSelect,
    )


class QueryForm(forms.Form):
    query = forms.CharField(
        label="A query",
        help_text="AND, OR, AND NOT, NEAR (within ten words) and parentheses. Words side by side "
        "are a phrase, a capital makes a word exact, and * is up to five letters.",
        strip=False,
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false"}),
    )
