"""The organiser's pages for one study, other than its results."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.annotation import panel, studies
from analysis.annotation.design_forms import StudySettingsForm
from analysis.annotation.forms import AnnotatorForm, Codebook
from analysis.annotation.practice import usable_practice
from analysis.models import Annotator, Dialogue, Study
from bots.errors import UserError
from contest.access import number_in, organiser, refusals_as_messages
from contest.wording import counted

DIALOGUES_A_PAGE = 100


def own_study(request: HttpRequest, study_id: int) -> Study:
    return get_object_or_404(Study, pk=study_id, owner=organiser(request))


@never_cache
def overview(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    progress = panel.progress_of(study)
    size = study.items.aggregate(dialogues=Count("pk"), lines=Sum("units", default=0))
    left, on_panel = panel.readings_left(study, progress), study.annotators.on_panel().count()
    context = size | {
        "study": study,
        "progress": progress,
        "left": left,
        "is_done": progress and on_panel and not left,
        "lacks_annotators": on_panel < study.raters_a_unit,
    }
    return render(request, "analysis/annotation/overview.html", context)


@require_POST
def act(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    with refusals_as_messages(request):
        match request.POST.get("action"):
            case "start":
                studies.start_tagging(study)
            case "close" | "reopen" as action:
                studies.set_closed(study, action == "close")
                return redirect(study)
            case "add":
                panel.add_annotators(study, [_name_in(request)])
            case "remove":
                removed = studies.remove_item(study, number_in(request.POST.get("item")))
                query = request.GET.dict() | {"removed": removed or ""}
                return redirect(reverse("study-dialogues", args=[study.pk], query=query))
            case "take":
                ids = list(
                    map(number_in, request.POST.get("dialogues", "").split()[:DIALOGUES_A_PAGE])
                )
                added = studies.add_items(study, studies.dialogues_to_add(study, ids))
                messages.success(request, f"Added {counted(added, study.item_noun)}.")
                return redirect(reverse("study-dialogues", args=[study.pk], query=request.GET))
            case "delete":
                studies.delete_study(study)
                messages.success(request, f"Deleted “{study}”. Its transcripts are still here.")
                return redirect("studies")
    return redirect("study", study.pk)


def _name_in(request: HttpRequest) -> str:
    form = AnnotatorForm(request.POST)
    if not form.is_valid():
        raise UserError("A name has at most 80 characters, and no control characters.")
    return str(form.cleaned_data["name"])


@never_cache
def annotator(request: HttpRequest, annotator_id: int) -> HttpResponse:
    people = Annotator.objects.exclude(kind=Annotator.Kind.MODEL)
    member = get_object_or_404(people, pk=annotator_id, study__owner=organiser(request))
    if request.method == "POST":
        with refusals_as_messages(request):
            match request.POST.get("action"):
                case "rename":
                    panel.rename(member, _name_in(request))
                case "revoke":
                    panel.replace_link(member)
                    messages.success(
                        request, f"{member} has a new link. The old one no longer works."
                    )
                case "replace":
                    newcomer = panel.replace_annotator(member, _name_in(request))
                    news = f"{newcomer} replaces {member}. Send them their link."
                    messages.success(request, news)
                case "hand-on":
                    panel.hand_on_the_rest(member)
                    messages.success(
                        request, "The others get the rest when they next open their links."
                    )
                case "drop" | "restore" as action:
                    panel.set_dropped(member, action == "drop")
        return redirect("study-readers" if hasattr(member, "reader") else "study", member.study_id)
    context = {"study": member.study, "member": member}
    return render(request, "analysis/annotation/annotator.html", context)


def codebook(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    forms = Codebook(request.POST or None, initial=study.codebook)
    if forms.is_valid():
        with refusals_as_messages(request):
            studies.set_codebook(study, [one for form in forms if (one := form.feature())])
            messages.success(request, "Saved the codebook.")
            written = [line for line in study.practice.splitlines() if line.strip()]
            if stale := study.has_practice and len(written) - len(usable_practice(study)):
                messages.warning(
                    request,
                    f"It no longer fits {counted(stale, 'line')} of the practice dialogue. "
                    "Annotators are shown the rest. Mend it under Settings before you start.",
                )
            return redirect("study-codebook", study.pk)
    return render(request, "analysis/annotation/codebook.html", {"study": study, "forms": forms})


def dialogues(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    is_adding = study.is_draft and "add" in request.GET
    items: Any = study.items.all()
    if is_adding:
        items = studies.new_items(study, studies.dialogues_to_add(study))
    page = Paginator(items, DIALOGUES_A_PAGE).get_page(request.GET.get("page"))
    shown = Dialogue.objects.select_related("transcript").defer("keys")
    by_id = shown.annotate(lines=Count("utterances")).in_bulk([one.dialogue_id for one in page])
    context = {
        "study": study,
        "page": page,
        "rows": [(item, by_id[item.dialogue_id]) for item in page],
        "is_adding": is_adding,
        "removed": number_in(request.GET.get("removed")),
    }
    return render(request, "analysis/annotation/dialogues.html", context)


def settings(request: HttpRequest, study_id: int) -> HttpResponse:
    study = own_study(request, study_id)
    form = StudySettingsForm(study, request.POST or None)
    if form.is_valid():
        with refusals_as_messages(request):
            studies.change_settings(study, **form.settings())
            messages.success(request, "Saved the settings.")
            return redirect("study-settings", study.pk)
    return render(request, "analysis/annotation/settings.html", {"study": study, "form": form})
