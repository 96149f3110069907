"""One server to a data folder."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from filelock import Timeout

from annotate.base.errors import Conflict
from annotate.base.staging import named_lock


@contextmanager
def no_server_running(advice: str) -> Iterator[None]:
    try:
        held = named_lock("server").acquire(blocking=False)
    except Timeout:
        raise Conflict(f"Intercoder is already running on {settings.HOME}. {advice}") from None
    with held:
        yield
