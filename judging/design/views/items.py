"""Adding, changing, moving and removing a condition, a question or a contrast."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from bots.errors import UserError
from contest.access import refusals_as_messages
from contest.models import Role
from judging.design.changes import Document, cause_of, edit_design
from judging.design.forms import DesignForm, WeightsForm
from judging.lobby.questionnaires import QuestionnaireForm
from judging.lobby.views.organiser import own_study
from judging.models import OpenStudy
from judging.models.design import Condition, Contrast, RuleChoices
from judging.models.questions import StudyQuestion

Editor = tuple[dict[str, Form], Callable[[], Document]]
"""The forms by their names in the template, and what they make once they are valid."""


def _question(study: OpenStudy, item: Document, data: QueryDict | None) -> Editor:
    form = DesignForm(StudyQuestion, StudyQuestion.__struct_fields__, data, item)

    def question() -> Document:
        """Less whatever was typed into fields that the page has since hidden."""
        values = form.values()
        values |= {} if values["kind"] == "number" else {"minimum": None, "maximum": None}
        values |= {"options": []} if values["kind"] in ("number", "text") else {}
        values |= {} if values["when"] == "after-game" else {"role": "everyone"}
        return values | {"name": values["name"] or item.get("name", "")}

    return {"form": form}, question


def _condition(study: OpenStudy, item: Document, data: QueryDict | None) -> Editor:
    names, is_open = RuleChoices.__struct_fields__, study.has_opened and bool(item)
    form = DesignForm(
        Condition,
        ["name", "consent", "closing", "closing_address", "recruited_on"],
        data,
        item,
        fixed=["name"] * is_open,
    )
    rules = DesignForm(
        RuleChoices,
        names,
        data,
        item.get("rules", {}),
        fixed=names * is_open,
        blank="As in the study",
    )
    programs = study.programs
    chosen = item.get("programs", [])
    own = (
        chosen
        if isinstance(chosen, dict)
        else {p.name: p.weight for p in programs if p.name in chosen}
    )
    weights = WeightsForm({one.name: own.get(one.name) for one in programs}, data, required=False)

    def condition() -> Document:
        return (
            item
            | form.values()
            | {"rules": item.get("rules", {}) | rules.values(), "programs": weights.values() or []}
        )

    return {"form": form, "rules_form": rules, "weights_form": weights}, condition


def _contrast(study: OpenStudy, item: Document, data: QueryDict | None) -> Editor:
    programs = [one.name for one in study.contest.participants.filter(role=Role.PROGRAM)]
    known = {"conditions": [one.name for one in study.design.conditions], "programs": programs}
    options = {
        f"{group}_{of}": known[of] for group in ("first", "second") for of in known if known[of]
    }
    form = DesignForm(Contrast, ["name", *options], data, item, options=options)
    return {"form": form}, form.values


EDITORS = {"conditions": _condition, "questions": _question, "contrasts": _contrast}
LISTED_ON = {
    "conditions": "study-conditions",
    "questions": "study-questions",
    "contrasts": "study-analysis",
}


def edit(request: HttpRequest, contest_id: int, items: str) -> HttpResponse:
    study, name = own_study(request, contest_id), request.GET.get("name")
    listed: list[Document] = msgspec.to_builtins(getattr(study.design, items))
    item = next((one for one in listed if one["name"] == name), None)
    action, back = request.POST.get("action"), redirect(LISTED_ON[items], contest_id)
    if action in ("remove", "earlier"):
        with refusals_as_messages(request):
            edit_design(
                study,
                request.user,
                partial(_remove if action == "remove" else _move_earlier, items, name),
            )
        return back
    if name and item is None and not request.POST:
        raise Http404
    forms, made = EDITORS[items](study, item or {}, request.POST or None)
    if "when" in request.GET:
        forms["form"].initial["when"] = request.GET["when"]
    if request.POST and not any(form.errors for form in forms.values()):
        try:
            edit_design(study, request.user, partial(_put, items, name, made()))
            return back
        except UserError as error:
            forms["form"].add_error(None, str(error))
    context = {"contest": study.contest, "study": study, "name": item and name, **forms}
    return render(request, f"judging/design/edit_{items}.html", context)


def _put(items: str, name: str | None, item: Document, document: Document) -> None:
    """One that was removed in another tab comes back, since what was typed must not be lost."""
    names = [one["name"] for one in document[items]]
    place = names.index(name) if name in names else len(names)
    document[items][place : place + 1] = [item]
    for contrast in document["contrasts"] if items == "conditions" else ():
        for group in ("first_conditions", "second_conditions"):
            contrast[group] = [item["name"] if one == name else one for one in contrast[group]]


def _remove(items: str, name: str | None, document: Document) -> None:
    document[items] = [one for one in document[items] if one["name"] != name]


def _move_earlier(items: str, name: str | None, document: Document) -> None:
    """Past the one before it that is asked at the same time."""
    listed = document[items]
    for place in (n for n, one in enumerate(listed) if one["name"] == name):
        fellows = [n for n in range(place) if listed[n].get("when") == listed[place].get("when")]
        for other in fellows[-1:]:
            listed[other], listed[place] = listed[place], listed[other]
        return


def preview(request: HttpRequest, contest_id: int) -> HttpResponse:
    forms, made = _question(own_study(request, contest_id), {}, request.GET)
    context: dict[str, Any] = {}
    try:
        if forms["form"].is_valid():
            question = msgspec.convert(made() | {"name": "preview"}, StudyQuestion)
            context["questionnaire"] = QuestionnaireForm([question])
            context["questionnaire"].use_required_attribute = False
    except msgspec.ValidationError as error:
        context["problem"] = cause_of(error)
    return render(request, "judging/design/preview.html", context)
