from celery import Celery
from django.conf import settings

app = Celery("parlour", include=["contest.jobs.tasks"])
app.conf.update(task_ignore_result=True, worker_hijack_root_logger=False)

if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
else:
    queue = settings.DATA_HOME / "queue"
    (queue / "messages").mkdir(parents=True, exist_ok=True)
    app.conf.broker_url = "filesystem://localhost/"
    app.conf.worker_enable_remote_control = False
    app.conf.broker_transport_options = {
        "data_folder_in": str(queue / "messages"),
        "data_folder_out": str(queue / "messages"),
        "control_folder": str(queue / "control"),
        "polling_interval": 0.2,
    }
