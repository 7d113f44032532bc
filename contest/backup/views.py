"""The administrator's page. A backup holds every organiser's contests, so nobody else gets one."""

from collections.abc import AsyncIterator
from pathlib import Path

from asgiref.sync import sync_to_async
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache

from contest.access import require_administrator
from contest.backup import automatic, shelf
from contest.jobs.queue import latest_job
from contest.models import Job

CHUNK_BYTES = 512 * 1024


@never_cache
def backups(request: HttpRequest) -> HttpResponse:
    require_administrator(request)
    if request.method == "POST":
        automatic.request_backup()
        return redirect("backups")
    job = latest_job(automatic.SUBJECT)
    context = {
        "backups": shelf.backups(),
        "folder": shelf.folder(),
        "job": job if job and job.state != Job.State.DONE else None,
    }
    return render(request, "contest/backups.html", context)


@never_cache
def download_backup(request: HttpRequest, name: str) -> StreamingHttpResponse:
    require_administrator(request)
    backup = next((backup for backup in shelf.backups() if backup.path.name == name), None)
    if backup is None:
        raise Http404
    headers = {
        "Content-Type": "application/zip",
        "Content-Length": str(backup.size),
        "Content-Disposition": content_disposition_header(True, name),
    }
    return StreamingHttpResponse(_chunks(backup.path), headers=headers)


async def _chunks(path: Path) -> AsyncIterator[bytes]:
    """Under ASGI, Django's own `FileResponse` would read the whole file into memory first."""
    with path.open("rb") as file:
        while chunk := await sync_to_async(file.read)(CHUNK_BYTES):
            yield chunk
