"""The Celery app, on Redis, or on a broker that is one SQLite file."""

import sqlite3

from celery import Celery
from django.conf import settings
from django.db import connections
from kombu.transport import sqlalchemy

from rex.site.background import jobs
from rex.site.models import Job

BROKER_TIMEOUT = 60  # seconds to wait while another process writes to the SQLite file


class Transport(sqlalchemy.Transport):  # type: ignore[misc]
    """kombu's SQL transport, polling more often."""

    polling_interval = 0.15  # seconds. kombu's own one second is felt as a hitch.


def _connect_to_broker() -> sqlite3.Connection:
    """Open the file by its path. In a URL, kombu would split the folder's name at a semicolon."""
    path = settings.DATA_DIR / "broker.sqlite3"
    return sqlite3.connect(path, timeout=BROKER_TIMEOUT, check_same_thread=False)


app = Celery("rex", fixups=[])
if settings.REDIS_URL:
    app.conf.update(broker_url=settings.REDIS_URL, broker_connection_max_retries=None)
else:
    app.conf.update(broker_url="sqlite:///broker", broker_transport=f"{__name__}:Transport")
    app.conf.update(broker_transport_options={"creator": _connect_to_broker})
app.conf.update(
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=1,
)


@app.task(name="rex.run")  # type: ignore[untyped-decorator]
def run(job_id: int) -> None:
    """Run a job, and close the database connections of this worker thread."""
    try:
        jobs.run(job_id)
    finally:
        connections.close_all()


def send(job: Job, queue: str) -> None:
    """Hand a job to the worker. Sending one twice does no harm."""
    run.apply_async([job.pk], queue=queue)
