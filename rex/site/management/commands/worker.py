import signal
import threading
from typing import Any

from rex.site.background.heartbeats import BULK, QUICK
from rex.site.background.supervisor import Supervisor
from rex.site.data.folder import open_data_folder
from rex.site.management.verb import Verb


class Command(Verb):
    def handle(self, *_: Any, **options: Any) -> None:
        open_data_folder()
        stopping = threading.Event()
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, lambda *_: stopping.set())
        self.tell("Waiting for jobs. Ctrl-C stops it.")
        with Supervisor({BULK, QUICK}) as supervisor:
            supervisor.run(stopping)
