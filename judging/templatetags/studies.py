from typing import Any

from django import template
from django.urls import reverse

from contest.models import Contest
from judging.design import file
from judging.design.views.sections import weights_form
from judging.models import OpenStudy

register = template.Library()
register.simple_tag(weights_form)

PAGES = {
    "Design": {
        "open-study": "Games",
        "people": "Programs",
        "study-conditions": "Conditions",
        "study-questions": "Questions",
        "study-texts": "Consent and closing",
        "study-recruitment": "Recruitment",
        "study-analysis": "Analysis",
        "organisers": "Organisers",
        "contest-settings": "File and copies",
    },
    "Run": {
        "control-room": "Control room",
        "members": "People",
        "schedule": "Games",
        "preflight": "Check the programs",
        "typist": "How programs type",
        "audit-log": "Audit log",
    },
    "Results": {"results": "Results"},
}


@register.inclusion_tag("judging/lobby/tab_rows.html", takes_context=True)
def study_tabs(context: template.Context, contest: Contest) -> dict[str, Any]:
    """The page that the reader is on is the one whose address begins theirs, and is the longest."""
    parts = {
        part: {reverse(name, args=[contest.pk]): label for name, label in pages.items()}
        for part, pages in PAGES.items()
    }
    if contest.open_study.design.classroom:
        parts["Run"] = {reverse("projector", args=[contest.pk]): "Class"} | parts["Run"]
    here = [context["request"].path, context.get("part_path") or ""]
    found = [
        (path, part) for part in parts for path in parts[part] for at in here if at.startswith(path)
    ]
    page, part = max(found, key=lambda one: len(one[0]), default=("", "Results"))
    return {
        "parts": [(name, next(iter(pages)), name == part) for name, pages in parts.items()],
        "pages": [(label, path, path == page) for path, label in parts[part].items()],
        "part": part,
    }


@register.simple_tag
def file_hashes(study: OpenStudy) -> dict[str, str]:
    opened = study.opened_file and file.hash_of(study.opened_file)
    return {"now": file.hash_of(file.text_of(study)), "opened": opened}
