import json

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from contest.access import own_contest, search_words

EVENTS_A_PAGE = 100


@never_cache
def audit_log(request: HttpRequest, contest_id: int) -> HttpResponse:
    contest = own_contest(request, contest_id)
    query = search_words(request)
    events = contest.audit_events.reverse()
    if query:
        # SQLite keeps JSON with its accents and quotes escaped.
        in_details = Q(details__icontains=query) | Q(details__icontains=json.dumps(query)[1:-1])
        events = events.filter(Q(actor__icontains=query) | Q(action__icontains=query) | in_details)
    page = Paginator(events, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {"contest": contest, "page": page, "query": query}
    return render(request, "judging/day/audit.html", context)
