"""PostgreSQL, Redis and SeaweedFS on loopback, each in a folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack, contextmanager, suppress
from glob import glob

import psutil
from django.core.files.storage import default_storage

from tests.needs import installed, require
from tests.processes import wait_for

KEYS = {"AWS_ACCESS_KEY_ID": "tests", "AWS_SECRET_ACCESS_KEY": "for-tests-only"}


def program(name):
    places = os.pathsep.join([os.environ["PATH"], *glob("/usr/lib/postgresql/*/bin")])
    return require(shutil.which(name, path=places), f"needs the program {name}")


def free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [own.getsockname()[1] for own in taken]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1


class Daemon:
    def __init__(self, command, ready, ending=None, **options):
        """PostgreSQL takes SIGQUIT as a crash, and ends its children with it."""
        self.ending = ending or signal.SIGQUIT
        self.command, self.ready, self.options = [*map(str, command)], ready, options

    def __enter__(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.ready())
        assert self.process.poll() is None, self.command
        return self

    def __exit__(self, *error):
        children = []
        with suppress(psutil.NoSuchProcess):
            children = psutil.Process(self.process.pid).children() * (self.ending == signal.SIGKILL)
            for own in (self.process, *children):
                own.send_signal(self.ending)
        self.process.wait(60)
        wait_for(lambda: not any(map(is_alive, children)))

    @contextmanager
    def stopped(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def crash_and_restart(self):
        with self.stopped():
            pass


@contextmanager
def institution():
    """Gives the variables that point Rex at them, and the servers, for tests to crash."""
    boto3, psycopg = installed("boto3"), installed("psycopg")
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError

    initdb, postgres, redis_server, weed = map(
        program, ("initdb", "postgres", "redis-server", "weed")
    )
    database, broker, *ports = free_ports(10)
    url = f"postgres://rex@127.0.0.1:{database}/postgres"
    user = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses root.
    endpoint = f"http://127.0.0.1:{ports[0]}"

    def database_answers():
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True

    def bucket_is_made():
        client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=endpoint,
            config=Config(retries={"total_max_attempts": 1}),
            **{key.lower(): own for key, own in KEYS.items()},
        )
        with suppress(BotoCoreError, ClientError):
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="rex")
            return client.put_object(Bucket="rex", Key="ready", Body=b"yes")

    # Not below TMPDIR, which that user may be unable to enter.
    with tempfile.TemporaryDirectory(dir="/tmp") as rows, tempfile.TemporaryDirectory() as files:
        if user:
            shutil.chown(rows, **user)
        made = [initdb, "-D", rows, "-U", "rex", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(made, check=True, capture_output=True, cwd=rows, **user)
        names = [
            f"{own}.port{more}"
            for own in ("s3", "master", "volume", "filer")
            for more in ("", ".grpc")
        ]
        storage = [weed, "server", "-s3", "-ip=127.0.0.1", f"-dir={files}", "-s3.port.iceberg=0"]
        storage += [
            "-master.telemetry=false",
            "-master.volumeSizeLimitMB=100",
            "-volume.max=20",
        ]
        storage += [f"-{name}={port}" for name, port in zip(names, ports, strict=True)]
        queue = [redis_server, "--bind", "127.0.0.1", "--port", broker, "--save", ""]
        with (
            Daemon(
                [postgres, "-D", rows, "-h", "127.0.0.1", "-p", database, "-k", rows],
                database_answers,
                cwd=rows,
                **user,
            ) as first,
            Daemon(queue, lambda: listens(broker), signal.SIGKILL, cwd=files) as second,
            Daemon(
                storage, bucket_is_made, signal.SIGKILL, cwd=files, env=os.environ | KEYS
            ) as third,
        ):
            variables = KEYS | {
                "REX_DATABASE_URL": url,
                "REX_REDIS_URL": f"redis://127.0.0.1:{broker}",
                "REX_BUCKET": "rex",
                "AWS_ENDPOINT_URL": endpoint,
                "AWS_DEFAULT_REGION": "us-east-1",
                "AWS_EC2_METADATA_DISABLED": "true",
            }
            yield variables, {"database": first, "broker": second, "storage": third}


def gunicorn(port, rex):
    command = [sys.executable, "-m", "gunicorn", "rex.site.wsgi", "--threads", 8]
    address = ["--bind", f"127.0.0.1:{port}", "--no-control-socket"]
    return Daemon([*command, *address], lambda: listens(port), signal.SIGKILL, env=rex.environment)


def emptied(variables):
    """The same servers as a new installation finds them. The database is a new one."""
    name, url = f"rex_{uuid.uuid4().hex}", variables["REX_DATABASE_URL"]
    with installed("psycopg").connect(url, autocommit=True) as database:
        database.execute(f"CREATE DATABASE {name}")
    installed("redis").Redis.from_url(variables["REX_REDIS_URL"]).flushall()
    empty_bucket()
    return variables | {"REX_DATABASE_URL": f"{url.rpartition('/')[0]}/{name}"}


def empty_bucket():
    default_storage.bucket.objects.delete()


if __name__ == "__main__":  # python -m tests.servers pytest: the tests use these servers.
    with institution() as (variables, _):
        raise SystemExit(
            subprocess.call(sys.argv[1:], env=os.environ | variables | {"REX_TEST_SERVERS": "1"})
        )
