from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from django.conf import settings
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.errors import UserError
from bots.pmi.manifest import is_index
from bots.pmi.starter import default_index
from contest.entries.pmi.forms import QueryForm, QuestionForm
from contest.entries.setup import preparation

EXAMPLES = [
    "Which is nearest in meaning to swiftly: rapidly, rarely or proudly?",
    "Rate a violin and a potato for playing a tune, 1-10",
    "Rate these tastes from 1 (vile) to 5 (lovely): chocolate, mud, strawberries",
    "Is Fluffkin a good name for a kitten?",
]


def workbench(request: HttpRequest) -> HttpResponse:
    folder = default_index(settings.BOT_HOME)
    context: Mapping[str, object]
    try:
        context = _answers(request, folder) if is_index(folder) else {"job": preparation("pmi")}
    except UserError as error:
        context = {"fault": error}
    return render(request, "contest/entries/pmi.html", context)


def _answers(request: HttpRequest, folder: Path) -> dict[str, object]:
    # Imported here because they load tantivy and NumPy, which URL loading must not.
    from bots.pmi.index import current_index
    from contest.entries.pmi.working import work_out

    index, asked = current_index(folder), {"evidence": "auto"} | request.GET.dict()
    question = QuestionForm(asked if "question" in asked else None)
    query = QueryForm(asked if "query" in asked else None)
    return {
        "corpus": index.manifest,
        "examples": EXAMPLES,
        "question_form": question,
        "working": _outcome(question, "question", partial(work_out, index)),
        "query_form": query,
        "hits": _outcome(query, "query", index.hits),
    }


def _outcome(form: Form, field: str, work: Callable[..., object]) -> object:
    """None if the form was not sent, or has an error to show."""
    try:
        return work(**form.cleaned_data) if form.is_valid() else None
    except UserError as error:
        form.add_error(field, str(error))
        return None
