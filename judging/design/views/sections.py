"""The pages under Design that are one form each."""

from typing import Any

import msgspec
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from bots.errors import UserError
from contest.access import organiser
from contest.contests import change_settings
from contest.models import Rules, Stage
from judging.design.changes import FIXED_ONCE_OPEN, configure_study, set_weights
from judging.design.forms import DesignForm, WeightsForm
from judging.lobby.views.organiser import own_study
from judging.models import OpenStudy
from judging.models.design import Design, RuleChoices
from judging.models.questions import WHEN

GAMES = ["games", "places", "silence_seconds", "away_seconds", "wait_seconds", "classroom"]
SECTIONS = {
    "conditions": ["group_size", "condition_parameter", "assign_at_random"],
    "questions": [],
    "texts": ["consent", "closing"],
    "recruitment": [
        "identification",
        "id_parameter",
        "recorded_parameters",
        "closing_address",
        "finished_code",
        "stranded_code",
        "unfinished_code",
        "no_consent_code",
    ],
    "analysis": ["exclude_failed_checks", "least_messages"],
}


def _form(request: HttpRequest, study: OpenStudy, names: list[str]) -> DesignForm:
    fixed = FIXED_ONCE_OPEN if study.has_opened else ()
    return DesignForm(
        Design, names, request.POST or None, msgspec.to_builtins(study.design), fixed=fixed
    )


def _page(request: HttpRequest, study: OpenStudy, name: str, **context: Any) -> HttpResponse:
    context |= {"contest": study.contest, "study": study, "design": study.design, "occasions": WHEN}
    return render(request, f"judging/design/{name}.html", context)


def _saved(request: HttpRequest) -> HttpResponse:
    messages.success(request, "The study is saved.")
    return redirect(request.path)


def games(request: HttpRequest, contest_id: int) -> HttpResponse:
    study = own_study(request, contest_id)
    contest, names = study.contest, RuleChoices.__struct_fields__
    before, may_change = RuleChoices.of(contest.rules), contest.stage == Stage.SETUP
    form = _form(request, study, GAMES)
    rules = DesignForm(
        RuleChoices,
        names,
        request.POST or None,
        msgspec.to_builtins(before),
        fixed=() if may_change else names,
    )
    if form.is_valid() and rules.is_valid():
        try:
            with transaction.atomic():
                if may_change:
                    change_settings(contest, organiser(request), **_rules_chosen(rules, before))
                configure_study(study, request.user, **form.values())
            return _saved(request)
        except UserError as error:
            form.add_error(None, str(error))
    return _page(request, study, "games", form=form, rules_form=rules)


def _rules_chosen(form: DesignForm, before: RuleChoices) -> dict[str, Any]:
    usual = RuleChoices.of(Rules(format_key=before.format or ""))
    values = form.values()
    for name in ("judge_instructions", "human_instructions"):
        if values[name] == getattr(usual, name):
            values[name] = None
    return RuleChoices(**values).as_the_studys()


def section(request: HttpRequest, contest_id: int, name: str) -> HttpResponse:
    study = own_study(request, contest_id)
    form = _form(request, study, SECTIONS[name])
    if form.is_valid():
        try:
            configure_study(study, request.user, **form.values())
            return _saved(request)
        except UserError as error:
            form.add_error(None, str(error))
    return _page(request, study, name, form=form)


def weights_form(study: OpenStudy, data: Any = None) -> WeightsForm:
    return WeightsForm({one.name: one.weight for one in study.programs}, data, required=False)


@require_POST
def weights(request: HttpRequest, contest_id: int) -> HttpResponse:
    study = own_study(request, contest_id)
    form = weights_form(study, request.POST)
    if form.is_valid():
        set_weights(study, request.user, form.values())
        messages.success(request, "The weights are saved.")
    else:
        messages.error(request, "A weight is a number from 0.01 to 1,000.")
    return redirect("people", contest_id)
