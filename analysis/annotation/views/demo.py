from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analysis.annotation.demo import demo_annotator, demo_study
from contest.access import organiser
from judging.demo.guests import demo_guest


@login_not_required
@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    if not request.user.is_authenticated:
        login(request, demo_guest(), backend="judging.demo.guests.GuestBackend")
    if request.POST.get("action") == "tag":
        return redirect(demo_annotator(organiser(request)))
    return redirect(demo_study(organiser(request)))
