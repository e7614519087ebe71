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
SEAWEED_PORT_OPTIONS = (
    "s3.port",
    "s3.port.grpc",
    "master.port",
    "master.port.grpc",
    "volume.port",
    "volume.port.grpc",
    "filer.port",
    "filer.port.grpc",
)


def find_program(name):
    search_path = os.pathsep.join([os.environ["PATH"], *glob("/usr/lib/postgresql/*/bin")])
    return require(shutil.which(name, path=search_path), f"needs the program {name}")


def free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in taken]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1


class Daemon:
    """A server that runs for the length of a `with` block, and is then ended as if it crashed."""

    def __init__(self, command, is_ready, stop_signal=None, **options):
        """The default signal is SIGQUIT, on which PostgreSQL ends its children too."""
        self.command = [str(argument) for argument in command]
        self.is_ready = is_ready
        self.stop_signal = stop_signal or signal.SIGQUIT
        self.options = options

    def __enter__(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, **self.options)
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, self.command
        return self

    def __exit__(self, *error):
        children = []
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.process.pid)
            if self.stop_signal == signal.SIGKILL:  # It gives no chance to end the children.
                children = parent.children()
            for process in (self.process, *children):
                process.send_signal(self.stop_signal)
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
    """Run the three servers. Provide the variables that point Rex at them, and their daemons."""
    installed("boto3")
    installed("psycopg")
    for name in ("initdb", "postgres", "redis-server", "weed"):
        find_program(name)  # Skip before anything is started.

    database_port, broker_port, *storage_ports = free_ports(2 + len(SEAWEED_PORT_OPTIONS))
    database_url = f"postgres://rex@127.0.0.1:{database_port}/postgres"
    s3_endpoint = f"http://127.0.0.1:{storage_ports[0]}"
    variables = KEYS | {
        "REX_DATABASE_URL": database_url,
        "REX_REDIS_URL": f"redis://127.0.0.1:{broker_port}",
        "REX_BUCKET": "rex",
        "AWS_ENDPOINT_URL": s3_endpoint,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with (
        # Not below TMPDIR, which PostgreSQL's user may be unable to enter.
        tempfile.TemporaryDirectory(dir="/tmp") as database_folder,
        tempfile.TemporaryDirectory() as storage_folder,
        _postgres(database_folder, database_port, database_url) as database,
        _redis(storage_folder, broker_port) as broker,
        _seaweed(storage_folder, storage_ports, s3_endpoint) as storage,
    ):
        yield variables, {"database": database, "broker": broker, "storage": storage}


def _postgres(folder, port, url):
    psycopg = installed("psycopg")
    as_user = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses root.
    if as_user:
        shutil.chown(folder, **as_user)
    initdb = [find_program("initdb"), "-D", folder, "-U", "rex"]
    initdb += ["-E", "UTF8", "--locale=C", "--no-sync"]
    subprocess.run(initdb, check=True, capture_output=True, cwd=folder, **as_user)

    def accepts_connections():
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return True

    command = [find_program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder]
    return Daemon(command, accepts_connections, cwd=folder, **as_user)


def _redis(folder, port):
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    return Daemon(command, lambda: listens(port), signal.SIGKILL, cwd=folder)


def _seaweed(folder, ports, endpoint):
    import boto3
    from botocore.config import Config
    from botocore.exceptions import BotoCoreError, ClientError

    def make_bucket():
        client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=endpoint,
            config=Config(retries={"total_max_attempts": 1}),
            aws_access_key_id=KEYS["AWS_ACCESS_KEY_ID"],
            aws_secret_access_key=KEYS["AWS_SECRET_ACCESS_KEY"],
        )
        with suppress(BotoCoreError, ClientError):
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="rex")
            return client.put_object(Bucket="rex", Key="ready", Body=b"yes")

    command = [find_program("weed"), "server", "-s3", "-ip=127.0.0.1", f"-dir={folder}"]
    command += ["-s3.port.iceberg=0", "-master.telemetry=false"]
    command += ["-master.volumeSizeLimitMB=100", "-volume.max=20"]
    command += [f"-{name}={port}" for name, port in zip(SEAWEED_PORT_OPTIONS, ports, strict=True)]
    return Daemon(command, make_bucket, signal.SIGKILL, cwd=folder, env=os.environ | KEYS)


def gunicorn(port, rex):
    command = [sys.executable, "-m", "gunicorn", "rex.site.wsgi", "--threads", 8]
    address = ["--bind", f"127.0.0.1:{port}", "--no-control-socket"]
    return Daemon([*command, *address], lambda: listens(port), signal.SIGKILL, env=rex.environment)


def emptied(variables):
    """Empty Redis and the bucket, create a database, and return the variables that lead there."""
    name = f"rex_{uuid.uuid4().hex}"
    url = variables["REX_DATABASE_URL"]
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
