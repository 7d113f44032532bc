import warnings
from typing import Any

from contest.backup.automatic import back_up_if_due
from contest.backup.swap import share_data
from contest.commands import ParlourCommand
from contest.jobs.queue import requeue_overdue_jobs
from contest.jobs.runner import repeating
from contest.serving.children import follow_parent

SWEEP_SECONDS = 2


class Command(ParlourCommand):
    help = "Run the worker that does long jobs, apart from the server."

    def handle(self, *arguments: str, **options: Any) -> None:
        from contest.site.celery import app

        follow_parent()
        share_data()
        # Containers run everything as root, and Celery's worry is pickles, which we never accept.
        warnings.filterwarnings("ignore", "You're running the worker with superuser")
        with (
            repeating(requeue_overdue_jobs, SWEEP_SECONDS),
            repeating(back_up_if_due, SWEEP_SECONDS),
        ):
            # One job at a time in this very process, so that stopping it leaves nothing behind.
            app.Worker(
                pool="solo",
                concurrency=1,
                quiet=True,
                loglevel="WARNING",
                redirect_stdouts=False,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
