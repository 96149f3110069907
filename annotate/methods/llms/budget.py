"""The spending cap. A request is sent only if the most that it can cost still fits."""

import threading
from pathlib import Path

from django.conf import settings

from annotate.base.errors import Refusal


class CapReached(Refusal):
    pass


def unanswered_tokens(account: str) -> int:
    """What requests may have cost whose replies were lost, to a time-out or a crash."""
    try:
        return int(_ledger(account).read_bytes())
    except (FileNotFoundError, ValueError):
        return 0


class Budget:
    """Threads share it."""

    def __init__(self, cap: int, stored: int, account: str) -> None:
        self._cap, self._stored, self._path = cap, stored, _ledger(account)
        self._unanswered = unanswered_tokens(account)
        self._in_flight = self._unsaved = 0
        self._changed = threading.Condition()
        self._path.parent.mkdir(exist_ok=True)
        self._path.touch()
        self._file = self._path.open("r+b", buffering=0)

    def reserve(self, most: int) -> None:
        """It waits for requests in flight, which usually cost far less than was reserved."""
        with self._changed:
            while self._stored + self._outstanding + most > self._cap:
                if not self._in_flight:
                    raise CapReached(
                        f"The next request could pass the cap of {self._cap:,} tokens: "
                        f"{self._stored + self._outstanding:,} are spent, and it may take "
                        f"{most:,}. Raise the cap to go on."
                    )
                self._changed.wait()
            self._in_flight += most
            self._write()

    def settle(self, reserved: int, *, answered: int = 0, unanswered: int = 0) -> None:
        with self._changed:
            self._in_flight -= reserved
            self._unsaved += answered
            self._unanswered += unanswered
            self._changed.notify_all()

    def note_stored(self, tokens: int) -> None:
        with self._changed:
            self._unsaved -= tokens
            self._stored += tokens
            self._write()

    def close(self) -> None:
        with self._changed:
            self._write()
            self._file.close()
            if not self._outstanding:
                self._path.unlink()

    @property
    def _outstanding(self) -> int:
        return self._unanswered + self._in_flight + self._unsaved

    def _write(self) -> None:
        """Before each request, so that the cap holds across a crash. The database is spared it."""
        if not self._file.closed:
            self._file.seek(0)
            self._file.write(b"%20d" % self._outstanding)


def _ledger(account: str) -> Path:
    return Path(settings.HOME, "llm_unanswered", account)
