from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from analysis.models import Study
from contest.access import organiser


def own_study(request: HttpRequest, study_id: int) -> Study:
    return get_object_or_404(Study, pk=study_id, owner=organiser(request))


def number_in(text: str | None) -> int:
    """Zero, which is no row's id, for anything but a number."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else 0
