"""Replies to many texts: those that are stored, and the rest from many requests at once."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress

from django.utils import timezone
from filelock import Timeout

from annotate.base import sql
from annotate.base.errors import Conflict
from annotate.base.staging import named_lock, write_in_chunks
from annotate.methods.llms.asking import Asker, Stopped
from annotate.methods.llms.budget import Budget
from annotate.methods.llms.client import Client, Completion
from annotate.methods.llms.failures import Failure
from annotate.methods.llms.requests import Requests
from annotate.methods.models import Reply
from annotate.projects.models import Project

Answered = tuple[str, Completion | Failure]  # with the text that was asked about

_SECONDS_BETWEEN_WRITES = 0.1
_REPLIES_PER_WRITE = 100


class Replies:
    def __init__(self, project: Project, requests: Requests) -> None:
        self.project, self.requests, self.settings = project, requests, requests.settings
        self.account = f"{project.pk}-{requests.fingerprint[:32]}"
        self.tokens_stored = 0  # of the replies that count towards the cap
        # For the requests in flight when a run stops, since they are paid for.
        self.seconds_to_finish: float = self.settings["timeout"]

    def stored(self, texts: Iterable[str]) -> Iterator[tuple[str, Completion]]:
        for chunk in sql.chunks(texts):
            text_of = {self.requests.hash_of(text): text for text in chunk}
            found = self.project.replies.filter(request_hash__in=text_of)
            for request_hash, content in found.values_list("request_hash", "content"):
                yield text_of[request_hash], content

    def to(self, texts: Iterable[str], while_waiting: Callable[[], None]) -> Iterator[Answered]:
        """One for each distinct text. `while_waiting` may raise, to cancel."""
        with self._alone():
            missing = dict.fromkeys(texts)
            for text, reply in self.stored(list(missing)):
                del missing[text]
                yield text, reply
            if missing:
                budget = Budget(self.settings["token_cap"], self.tokens_stored, self.account)
                client = Client(self.requests.endpoint, self.settings["timeout"])
                with client, closing(budget):
                    asker = Asker(client, self.requests, budget)
                    yield from self._ask(list(missing), asker, while_waiting)

    def _ask(
        self, texts: list[str], asker: Asker, while_waiting: Callable[[], None]
    ) -> Iterator[Answered]:
        pool = _Pool(texts, asker, self.settings["concurrency"])
        try:
            while pool.is_busy and not asker.stop.is_set():
                while_waiting()
                pool.join(_SECONDS_BETWEEN_WRITES)
                yield from self._store(pool.take(), asker.budget)
        finally:
            asker.stop.set()
            try:
                pool.join(self.seconds_to_finish)
            finally:  # also on a second Ctrl+C
                last = self._store(pool.take(), asker.budget)
        yield from last
        if pool.errors:
            raise pool.errors[0]

    def _store(self, answered: list[Answered], budget: Budget) -> list[Answered]:
        """A failure is not stored, so the next run asks again."""
        good = [(text, reply) for text, reply in answered if not isinstance(reply, Failure)]
        now, hash_of = timezone.now(), self.requests.hash_of
        rows = (
            Reply(project=self.project, request_hash=hash_of(text), content=reply, created_at=now)
            for text, reply in good
        )
        write_in_chunks(rows, Reply.objects.bulk_create, size=_REPLIES_PER_WRITE)
        tokens = sum(sum(self.requests.tokens_of(text, reply)) for text, reply in good)
        self.tokens_stored += tokens
        budget.note_stored(tokens)
        return answered

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Two runs of one prompt at once would both pay."""
        lock = named_lock(f"llm-{self.account}")
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise Conflict("This prompt is being run already. Wait until that has ended.") from None
        try:
            yield
        finally:
            lock.release()


class _Pool:
    """Threads that never touch the database, and that do not keep the program from ending."""

    def __init__(self, texts: Sequence[str], asker: Asker, size: int) -> None:
        self._waiting, self._asker = deque(texts), asker
        self._answered: deque[Answered] = deque()
        self.errors: list[Exception] = []
        self._threads = [
            threading.Thread(target=self._work, args=[number == 0], daemon=True)
            for number in range(min(size, len(texts)))
        ]
        for thread in self._threads:
            thread.start()

    @property
    def is_busy(self) -> bool:
        return any(thread.is_alive() for thread in self._threads)

    def join(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def take(self) -> list[Answered]:
        return [self._answered.popleft() for _ in range(len(self._answered))]

    def _work(self, is_first: bool) -> None:
        asker = self._asker
        if not is_first:
            asker.is_working.wait()
        try:
            with suppress(Stopped):
                while (text := self._next()) is not None:
                    self._answered.append((text, asker.ask(text)))
        except Exception as error:
            self.errors.append(error)
            asker.stop.set()
        finally:
            asker.is_working.set()  # so that the others see the stop

    def _next(self) -> str | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None
