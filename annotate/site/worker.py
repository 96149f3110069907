"""The process that runs jobs, so that long work never competes with a coder's request."""

import multiprocessing
import os
import signal
import threading

import django

_POLL_SECONDS = 0.1


def work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # so that training a model leaves the processor to coders
    django.setup()

    from django_tasks_db.management.commands.db_worker import Worker

    from annotate.base.staging import named_lock
    from annotate.jobs.services import QUEUES, resume_interrupted

    def serve(queue: str) -> None:
        # Without its signal handlers, which would delay a stop: an interrupted job is run again.
        try:
            Worker(
                queue_names=[queue],
                excluded_queue_names=[],
                backend_name="default",
                worker_id=f"{os.getpid()}-{queue}",
                interval=_POLL_SECONDS,
                batch=False,
                startup_delay=False,
                max_tasks=None,
            ).run()
        finally:
            ended.set()

    with named_lock("worker"):
        resume_interrupted()
        ended = threading.Event()
        for queue in QUEUES:
            threading.Thread(target=serve, args=[queue], daemon=True).start()
        ended.wait()  # the server then starts a new worker, with both queues


def _end_with_the_server() -> None:
    server = multiprocessing.parent_process()
    if server is not None:
        server.join()
        os._exit(0)
