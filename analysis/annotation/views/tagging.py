"""What the holder of a private link sees. Nothing here reads another annotator's work."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse, RawPostDataException
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from analysis.annotation import rating_page, sheets
from analysis.annotation.assignment import deal, expected_of, has_items_for, next_sheet
from analysis.annotation.practice import usable_practice
from analysis.models import Annotator, Study
from bots.errors import UserError

RATING_PAGE = "analysis/annotation/tagging/rating_page.html"
LISTED = 200

View = Callable[..., HttpResponse]


def for_link_holders(view: View) -> View:
    @login_not_required
    @never_cache
    @wraps(view)
    def admit(request: HttpRequest, token: str, **arguments: Any) -> HttpResponse:
        people = Annotator.objects.exclude(kind=Annotator.Kind.MODEL)
        linked = people.filter(token=token, study__origin=Study.Origin.TAGGED)
        annotator = linked.select_related("study", "reader").first()
        if (reader := getattr(annotator, "reader", None)) and reader.has_stopped:
            refusal = JsonResponse({"error": "Your part in this test has ended."}, status=409)
            return refusal if request.method == "POST" else redirect(reader)
        if annotator and not annotator.dropped:
            return view(request, annotator, **arguments)
        return render(request, "analysis/annotation/tagging/unknown.html", status=404)

    return admit


@for_link_holders
def home(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    study, own = annotator.study, annotator.sheets.filter(handed_on=False)
    # Where work is shared, merely looking must not take any from the others.
    has_begun = annotator.sheets.exclude(saved_at=None).exists()
    has_work = deal(annotator) if has_begun or not study.is_shared else has_items_for(annotator)
    finished, held = own.filter(finished=True).count(), own.count()
    first = max(0, min(finished - LISTED // 2, held - LISTED))
    context = {
        "annotator": annotator,
        "study": study,
        "queue": list(enumerate(own.select_related("item")[first : first + LISTED], first + 1)),
        "finished": finished,
        "expected": max(held, expected_of(study)[annotator.pk]),
        "has_begun": has_begun,
        "has_work": has_work,
        "has_practice": bool(usable_practice(study)),
        "outbox": rating_page.outbox_of(annotator),
    }
    return render(request, "analysis/annotation/tagging/home.html", context)


@for_link_holders
def next_item(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    if sheet := next_sheet(annotator):
        return redirect("annotate-dialogue", annotator.token, sheet.key)
    return redirect(annotator)


@for_link_holders
def dialogue(request: HttpRequest, annotator: Annotator, key: int) -> HttpResponse:
    sheet = annotator.sheets.filter(key=key).first()
    if not annotator.study.is_tagging or not sheet:
        return redirect(annotator)
    return render(request, RATING_PAGE, rating_page.context_at(annotator, sheet))


@for_link_holders
def more(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    """The whole units that follow those which the page has."""
    has = [int(key) for key in request.GET.getlist("has") if re.fullmatch("[0-9]{1,16}", key)]
    coming = rating_page.coming_after(annotator, has)
    shown = rating_page.whole_units(annotator, coming)
    html = render_to_string("analysis/annotation/tagging/units.html", shown)
    return JsonResponse({"html": html, "saved": rating_page.saved_on(annotator.study, coming)})


@for_link_holders
def practice(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    if lines := usable_practice(annotator.study):
        return render(request, RATING_PAGE, rating_page.practice_context(annotator, lines))
    return redirect(annotator)


# The link is the only credential, so there is no cookie to forge with, and none to expire.
@csrf_exempt
@for_link_holders
@require_POST
def save(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    try:
        sent = msgspec.json.decode(request.body, type=sheets.Save)
        refused = sheets.save_changes(annotator, sent.changes)
    except (msgspec.MsgspecError, UnicodeError, RecursionError, RawPostDataException) as error:
        return JsonResponse({"error": f"This is not a list of changes: {error}"}, status=400)
    except UserError as error:
        return JsonResponse({"error": str(error)}, status=409)
    sheet = annotator.sheets.filter(key=sent.showing).first()
    saved = rating_page.saved_on(annotator.study, [sheet] if sheet else [])
    return JsonResponse({"refused": refused, "saved": saved})
