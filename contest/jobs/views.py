from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import HttpResponseClientRefresh

from contest.models import Job


@login_not_required
def job_progress(request: HttpRequest, job_id: int) -> HttpResponse:
    # The demo's front page shows the server's own jobs to visitors who have not logged in.
    may_watch = request.user.is_authenticated or settings.DEMO
    jobs = Job.objects.filter(Q(owner=None) | Q(owner=request.user.pk))
    job = get_object_or_404(jobs if may_watch else jobs.none(), pk=job_id)
    if job.is_finished and request.GET.get("then") == "reload":
        return HttpResponseClientRefresh()
    return render(request, "contest/job.html", {"job": job, "then": request.GET.get("then")})
