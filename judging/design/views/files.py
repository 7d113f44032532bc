"""A new study, from nothing, from a file or from another; and a study's file."""

from pathlib import Path

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from bots.errors import UserError
from contest.access import organiser
from contest.forms import ContestForm
from contest.kinds import LOBBY
from judging.design import file
from judging.design.changes import create_study
from judging.design.forms import StudyFileForm
from judging.design.opening import start_class
from judging.lobby.views.organiser import own_study

EXAMPLE = Path(file.__file__).with_name("jones-bergen-2025.toml")


def new_study(request: HttpRequest) -> HttpResponse:
    source = request.POST.get("from", "form") if request.method == "POST" else None
    if source == "class":
        return redirect("projector", start_class(organiser(request)).contest_id)
    form = ContestForm(request.POST if source == "form" else None, kind=LOBBY)
    upload = StudyFileForm(request.POST, request.FILES) if source == "file" else StudyFileForm()
    if form.is_valid():
        return redirect(create_study(organiser(request), **form.choices()).contest)
    if source == "example" or upload.is_valid():
        try:
            with upload.cleaned_data["file"] if source == "file" else EXAMPLE.open("rb") as given:
                study_file = file.load_study_file(given, Path(given.name).name)
            return redirect(file.create_from_file(organiser(request), study_file).contest)
        except UserError as error:
            upload.add_error("file", str(error))
    return render(request, "judging/design/new.html", {"form": form, "upload": upload})


@never_cache
def download(request: HttpRequest, contest_id: int) -> HttpResponse:
    study = own_study(request, contest_id)
    text = (study.opened_file if "opened" in request.GET else "") or file.text_of(study)
    disposition = content_disposition_header(
        True, f"{slugify(str(study), allow_unicode=True) or 'study'}.toml"
    )
    return HttpResponse(
        text,
        headers={
            "Content-Type": "application/toml; charset=utf-8",
            "Content-Disposition": disposition,
        },
    )


@require_POST
def duplicate(request: HttpRequest, contest_id: int) -> HttpResponse:
    copy = file.duplicate_study(own_study(request, contest_id), organiser(request))
    messages.success(
        request, "This is the copy. It has the same design and programs, and no people."
    )
    return redirect(copy.contest)
