"""One transcript: reading it, editing its lines, replaying it."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from analysis.models import Dialogue, Transcript
from analysis.models.transcripts import LINES_A_PAGE
from analysis.transcripts import editing
from analysis.transcripts.records import Line, Pane, Record, as_kind
from analysis.transcripts.replay import rhythms_of, script_of
from analysis.transcripts.store import load_records, transcripts_of
from analysis.transcripts.writers import clock
from bots.errors import UserError
from contest.access import organiser, refusals_as_messages
from contest.models import Stage


def _open(
    request: HttpRequest, transcript_id: int, with_keys: bool = False
) -> tuple[Record, dict[str, Any]]:
    mine = transcripts_of(organiser(request)).filter(pk=transcript_id)
    transcript = get_object_or_404(
        mine.select_related("contest", "file").defer("file__compressed", "file__previewed")
    )
    record = next(load_records(mine, with_keys))
    dialogues = transcript.dialogues.defer("keys")
    return record, {
        "transcript": transcript,
        "panes": [
            {"dialogue": dialogue, "pane": pane, "partner": _partner_name(transcript, dialogue)}
            for dialogue, pane in zip(dialogues, record.panes, strict=True)
        ],
        "has_keys": dialogues.filter(keys__isnull=False).exists(),
        "has_times": any(x.start is not None for pane in record.panes for x in pane.lines or []),
        # Before the reveal, the organiser may be judging too, or showing the page to a room.
        "is_secret": request.COOKIES.get("identities") == "hidden"
        or (transcript.contest and transcript.contest.stage != Stage.REVEALED),
    }


def _partner_name(transcript: Transcript, dialogue: Dialogue) -> str:
    return dialogue.partner_name or (transcript.program if dialogue.partner == "program" else "")


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


def read(request: HttpRequest, transcript_id: int, editable: bool = False) -> HttpResponse:
    record, context = _open(request, transcript_id)
    longest = max(len(pane.lines or []) for pane in record.panes)
    pages = range(1, (longest - 1) // LINES_A_PAGE + 2)
    page = max(1, min(_number(request.GET.get("page")), len(pages)))
    for shown in context["panes"]:
        pane: Pane = shown["pane"]
        can_edit = editable and not shown["dialogue"].frozen
        shown["lines"] = _shown_lines(pane.lines or [], page, can_edit)
        shown["version"] = editing.version_of(pane.lines or []) if can_edit else ""
        shown["splitting"] = _number(request.GET.get(f"split-{shown['dialogue'].pk}"))
    context |= {"editable": editable, "pages": pages, "page": page}
    return render(request, "analysis/transcripts/read.html", context)


def _shown_lines(lines: list[Line], page: int, can_edit: bool) -> list[dict[str, Any]]:
    shown = []
    for at in range((page - 1) * LINES_A_PAGE, min(page * LINES_A_PAGE, len(lines))):
        line = lines[at]
        target = editing.merge_target(lines, at) if can_edit else None
        shown.append(
            {
                "number": at + 1,
                "line": line,
                "clock": "" if line.start is None else clock(line.start),
                "labels": Counter(line.labels.values()).most_common(),
                "joins": None if target is None else target + 1,
                "splits": can_edit and len(line.text) > 1 and not (line.pause or line.labels),
            }
        )
    return shown


def edit_lines(request: HttpRequest, transcript_id: int) -> HttpResponse:
    if request.method != "POST":
        return read(request, transcript_id, editable=True)
    post = request.POST
    dialogue = get_object_or_404(
        Dialogue,
        pk=_number(post.get("dialogue")),
        transcript__in=transcripts_of(organiser(request)).filter(pk=transcript_id),
    )
    version, place = post.get("version", ""), ""
    with refusals_as_messages(request):
        if "join" in post:
            number = editing.merge_line(dialogue, version, _number(post["join"]))
        elif "split" in post:
            number = _number(post["split"])
            editing.split_line(dialogue, version, number, post.get("broken", ""))
        elif "swap" in post:
            editing.swap_speakers(dialogue, version)
            number = 0
        elif "set_partner" in post:
            editing.set_partner(dialogue, as_kind(post.get("partner")) or "")
            number = 0
        else:
            raise UserError("Choose a line to join or split.")
        if number:
            place = f"?page={(number - 1) // LINES_A_PAGE + 1}#line-{dialogue.pk}-{number}"
    return redirect(reverse("transcript-lines", args=[transcript_id]) + place)


def replay(request: HttpRequest, transcript_id: int) -> HttpResponse:
    record, context = _open(request, transcript_id, with_keys=True)
    script = script_of(record)
    for shown in context["panes"]:
        shown["rhythms"] = rhythms_of(shown["pane"], script["duration"])
    context |= {"script": script, "length": clock(script["duration"])}
    return render(request, "analysis/transcripts/replay.html", context)
