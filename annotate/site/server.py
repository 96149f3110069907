"""Runs the web server, the worker and the daily housekeeping as one program."""

import logging
import multiprocessing
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import get_resolver
from waitress.server import create_server

from annotate.base.errors import Refusal
from annotate.files import uploads
from annotate.files.reading import MAX_FILE_BYTES
from annotate.projects import addresses
from annotate.site import backups
from annotate.site.server_lock import no_server_running
from annotate.site.worker import work

logger = logging.getLogger(__name__)

_THREADS = 8
_SECONDS_BETWEEN_CHORES = 3600


def serve(host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted. `on_ready` is given the URL at which this computer reaches it."""
    with no_server_running("Use that server, or stop it first."):
        try:
            server = create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=_THREADS,
                connection_limit=500,
                max_request_body_size=MAX_FILE_BYTES + 2**20,
            )
        except (OSError, ValueError, OverflowError) as error:
            raise Refusal(
                f"Cannot listen on {host}, port {port} ({error}). Choose another with --port."
            ) from error
        port = int(getattr(server, "effective_port", port))
        get_resolver().reverse_dict  # noqa: B018 (imports every page before the first visitor)
        addresses.announce(host, port)
        for chore in (_keep_worker_alive, _keep_house):
            threading.Thread(target=chore, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        on_ready(addresses.on_this_computer(host, port))
        server.run()


def _keep_worker_alive() -> None:
    while threading.main_thread().is_alive():
        worker: BaseProcess = multiprocessing.get_context("spawn").Process(target=work, daemon=True)
        worker.start()
        worker.join()
        time.sleep(1)


def _keep_house() -> None:
    while True:
        try:
            backups.keep_daily_backup()
            uploads.discard_stale()
            call_command("clearsessions")
        except Exception:
            logger.exception("The daily backup or clean-up failed; it is tried again in an hour")
        connection.close()
        time.sleep(_SECONDS_BETWEEN_CHORES)
