"""Publishing a study's results, and the public page: its rates, or else its report."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.annotation.publishing import publish_study, withdraw_study
from analysis.annotation.reading.views.results import rates_page
from analysis.annotation.views.results import has_answers, once_tagged, report_page
from analysis.annotation.views.setup import own_study
from analysis.models import Study
from analysis.models.questions import Question
from analysis.publishing import WITHDRAWN
from contest.access import refusals_as_messages


@require_POST
@once_tagged
def publish(request: HttpRequest, study: Study) -> HttpResponse:
    with refusals_as_messages(request):
        publish_study(study)
    return redirect(study.results_url)


@require_POST
def withdraw(request: HttpRequest, study_id: int) -> HttpResponse:
    withdraw_study(study := own_study(request, study_id))
    messages.success(request, WITHDRAWN)
    return redirect(study.results_url)


@never_cache
@once_tagged
def preview(request: HttpRequest, study: Study) -> HttpResponseBase:
    return _public_page(request, study, back=study.results_url)


@login_not_required
@never_cache
def public_study(request: HttpRequest, token: str) -> HttpResponseBase:
    study = get_object_or_404(Study, public_token=token, stage=Study.Stage.CLOSED)
    if not has_answers(study):
        raise Http404
    return _public_page(request, study)


def _public_page(request: HttpRequest, study: Study, back: str = "") -> HttpResponseBase:
    context = {"is_public": True, "name": study.name, "back": back}
    if study.question == Question.VERDICT:
        about = "The results of a Turing test in which people judged from transcripts alone."
        return rates_page(request, study, context | {"about": about})
    about = "The results of a study in which several annotators read chats, each on their own."
    return report_page(request, study, context | {"about": about})
