from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bots.errors import UserError
from bots.pmi.manifest import is_index, read_manifest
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
    if not is_index(folder):
        return render(request, "contest/entries/pmi.html", {"job": preparation("pmi")})

    # Imported here because they load tantivy and NumPy, which URL loading must not.
    from bots.pmi.index import current_index
    from contest.entries.pmi.working import work_out

    asked = {"evidence": "auto"} | request.GET.dict()
    question = QuestionForm(asked if "question" in asked else None)
    query = QueryForm(asked if "query" in asked else None)
    context: dict[str, object] = {
        "question_form": question,
        "query_form": query,
        "examples": EXAMPLES,
    }
    try:
        context["corpus"] = read_manifest(folder)
        index = current_index(folder)
    except UserError as error:
        return render(request, "contest/entries/pmi.html", {"fault": error})
    try:
        if question.is_valid():
            context["working"] = work_out(index, **question.cleaned_data)
    except UserError as error:
        question.add_error("question", str(error))
    try:
        if query.is_valid():
            context["hits"] = index.hits(query.cleaned_data["query"])
    except UserError as error:
        query.add_error("query", str(error))
    return render(request, "contest/entries/pmi.html", context)
