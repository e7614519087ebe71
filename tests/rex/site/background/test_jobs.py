from contextlib import suppress
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from rex.site.background import jobs
from rex.site.models import Job


@pytest.fixture
def job_that(data_folder, monkeypatch):
    """Make a job that does the work of the given function."""

    def create(work, **fields):
        monkeypatch.setattr(jobs, "import_string", lambda name: work)
        return Job.objects.create(kind="import", **fields)

    return create


def test_a_job_runs_once_however_often_it_is_sent(job_that):
    calls = []

    def work(job):
        calls.append(jobs.is_abandoned(job))
        jobs.run(job.pk)
        return "Finished."

    job = job_that(work)
    jobs.run(job.pk)
    jobs.run(job.pk)
    job.refresh_from_db()
    assert calls == [False]
    assert (job.state, job.message) == ("done", "Finished.")


def test_a_fault_ends_the_job_and_is_told(job_that):
    jobs.run(job_that(lambda job: 1 / 0).pk)
    assert Job.objects.get().state == "failed"
    assert "ZeroDivisionError" in Job.objects.get().message


def test_a_job_that_keeps_dying_is_given_up(job_that):
    jobs.run(job_that(lambda job: "Finished.", state="running", attempts=jobs.MAX_ATTEMPTS).pk)
    assert Job.objects.get().state == "failed"


def test_time_left_follows_the_pace_of_this_run():
    began = timezone.now() - timedelta(seconds=100)
    job = Job(state="running", total=1000, done=600, paced_done=400, paced_from=began)
    assert job.seconds_left == pytest.approx(200, abs=5)


def test_a_job_that_starts_afresh_and_dies_at_one_place_is_given_up(job_that):
    def work(job):
        for done in range(3):
            jobs.report(job, "Learning", done)
        raise SystemExit

    job = job_that(work)
    for _ in range(jobs.MAX_ATTEMPTS + 2):
        with suppress(SystemExit):
            jobs.run(job.pk)
    assert Job.objects.get().state == "failed"


def test_a_job_outlasts_any_outage_and_says_so_until_it_is_cancelled(job_that):
    def work(job):
        raise OperationalError

    job = job_that(work)
    for _ in range(jobs.MAX_ATTEMPTS + 2):
        with pytest.raises(OperationalError):
            jobs.run(job.pk)
    assert "is away" in jobs.unfinished().get().message
    jobs.cancel(job)
    assert job.state == "cancelled"


def test_a_panic_in_a_library_ends_the_job_and_blocks_nothing(job_that):
    class Panic(BaseException):
        pass

    def work(job):
        raise Panic

    jobs.run(job_that(work).pk)
    assert Job.objects.get().state == "failed"
