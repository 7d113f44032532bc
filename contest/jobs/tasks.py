from contest.jobs.runner import run_job
from contest.site.celery import app


@app.task(name="run_job")
def run_job_task(job_id: int) -> None:
    run_job(job_id)
