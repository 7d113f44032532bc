from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from analysis.models import Study
from contest.access import organiser


def own_study(request: HttpRequest, study_id: int) -> Study:
    return get_object_or_404(Study, pk=study_id, owner=organiser(request))
