"""Putting jobs in the queue, and putting back those that a failure dropped."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from contest.models import Job

OVERDUE = timedelta(seconds=20)
MAX_ATTEMPTS = 3


def start_job(
    title: str,
    function: Callable[..., str | None],
    *,
    owner: User | None,
    subject: str = "",
    **arguments: Any,
) -> Job:
    """Has a worker call `function(progress, **arguments)`, which returns a sentence to show.

    A job whose worker dies is run again, so the function must be safe to repeat.
    """
    job = Job.objects.create(
        title=title[:200],
        owner=owner,
        subject=subject,
        function=f"{function.__module__}.{function.__name__}",
        arguments=arguments,
    )
    transaction.on_commit(lambda: _announce(job.pk), robust=True)
    return job


def latest_job(subject: str) -> Job | None:
    return Job.objects.filter(subject=subject).last()


def requeue_overdue_jobs() -> None:
    now = timezone.now()
    overdue = Job.objects.filter(
        state__in=[Job.State.QUEUED, Job.State.RUNNING], touched_at__lt=now - OVERDUE
    )
    for job in overdue:
        row = overdue.filter(pk=job.pk)
        if job.attempts >= MAX_ATTEMPTS:
            note = f"The worker stopped {job.attempts} times during this job. Is memory short?"
            row.update(state=Job.State.FAILED, note=note)
        elif row.update(state=Job.State.QUEUED, touched_at=now):
            _announce(job.pk)


def _announce(job_id: int) -> None:
    # Imported here because Celery is slow to load, and most commands never need it.
    from contest.jobs.tasks import run_job_task

    run_job_task.delay(job_id)
