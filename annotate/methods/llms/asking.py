"""Gets the reply to one text: retries, pauses, and stops when the fault is not the text's."""

import random
import threading
import time
from collections import Counter

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.methods.llms.budget import Budget
from annotate.methods.llms.client import Client, Completion
from annotate.methods.llms.endpoints import Endpoint
from annotate.methods.llms.failures import TRANSIENT, Cause, Failure
from annotate.methods.llms.requests import Requests

FIRST_BACKOFF, LONGEST_BACKOFF, LONGEST_PAUSE = 0.5, 30, 900  # seconds
ATTEMPTS, ATTEMPTS_AT_RATE_LIMIT = 5, 15
HARMLESS_TEXT = "The meeting is on Monday."
_FAILURES_BEFORE_A_CHECK = 3


class Stopped(Exception):
    pass


def refusal_for(endpoint: Endpoint, failure: Failure) -> Refusal:
    return Refusal(f"The endpoint {quoted(endpoint.name)} ({endpoint.url}) {failure}.")


class Asker:
    """Threads share it, once `is_working` says that the first request has shown what to send."""

    def __init__(self, client: Client, requests: Requests, budget: Budget) -> None:
        self.client, self.requests, self.budget = client, requests, budget
        self.is_working, self.stop = threading.Event(), threading.Event()
        self._paused_until, self._failures_in_a_row = 0.0, 0
        self._lock = threading.Lock()

    def ask(self, text: str) -> Completion | Failure:
        """A failure that is not this text's own raises a `Refusal`."""
        reply = self._with_retries(text)
        if isinstance(reply, Failure) and not self.is_working.is_set():
            if self._adapt_to_server():
                reply = self._with_retries(text)
        elif self._has_failed_often(reply) and (failure := self._check()):
            raise refusal_for(self.requests.endpoint, failure)
        self.is_working.set()
        return reply

    def _has_failed_often(self, reply: Completion | Failure) -> bool:
        with self._lock:
            in_a_row = self._failures_in_a_row + 1 if isinstance(reply, Failure) else 0
            self._failures_in_a_row = in_a_row % _FAILURES_BEFORE_A_CHECK
            return in_a_row == _FAILURES_BEFORE_A_CHECK

    def _adapt_to_server(self) -> bool:
        """Whether the request had to change."""
        before = len(self.requests.rejected)
        while failure := self._check():
            if not self.requests.adapt_to(failure):
                raise refusal_for(self.requests.endpoint, failure)
        return len(self.requests.rejected) > before

    def _check(self) -> Failure | None:
        """If a short and harmless text fails too, the fault is in the server or the prompt."""
        reply = self._with_retries(HARMLESS_TEXT, is_kept=False)
        if isinstance(reply, Failure) and reply.cause == Cause.TOO_LONG:
            advice = "Shorten the instructions, or ask for fewer examples or a shorter reply"
            return Failure(reply.cause, f"{reply}, even with a short text. {advice}")
        return reply if isinstance(reply, Failure) else None

    def _with_retries(self, text: str, *, is_kept: bool = True) -> Completion | Failure:
        failed: Counter[bool] = Counter()  # a rate limit has a count of its own
        not_before = 0.0
        while True:
            try:
                return self._once(text, not_before, is_kept=is_kept)
            except Failure as failure:
                is_limit = failure.cause == Cause.RATE_LIMIT
                failed[is_limit] += 1
                is_last = failed[is_limit] >= (ATTEMPTS_AT_RATE_LIMIT if is_limit else ATTEMPTS)
                self._refuse_if_hopeless(failure, is_last=is_last)
                if is_last or failure.cause not in TRANSIENT:
                    return failure
                backoff = min(FIRST_BACKOFF * 2 ** (failed.total() - 1), LONGEST_BACKOFF)
                now = time.monotonic()
                not_before = now + backoff * random.uniform(0.75, 1)
                if failure.wait:  # it is meant for every request, not for this one alone
                    with self._lock:
                        self._paused_until = max(self._paused_until, now + failure.wait)

    def _refuse_if_hopeless(self, failure: Failure, *, is_last: bool) -> None:
        if failure.wait and failure.wait > LONGEST_PAUSE:
            pause = f"and asks for a pause of {failure.wait / 60:,.0f} minutes"
            failure = Failure(Cause.FATAL, f"{failure}, {pause}")
        if (
            failure.cause == Cause.FATAL
            or (failure.cause == Cause.RATE_LIMIT and is_last)
            or (failure.cause == Cause.UNREACHABLE and (is_last or not self.is_working.is_set()))
        ):
            raise refusal_for(self.requests.endpoint, failure)

    def _once(self, text: str, not_before: float, *, is_kept: bool) -> Completion:
        most, kept, lost = self.requests.most_tokens(text), 0, 0
        self._wait(not_before)
        self.budget.reserve(most)
        try:
            self._wait(not_before)  # a pause or a stop may have come while it waited for room
            reply = self.client.complete(self.requests.body(text))
            cost = sum(self.requests.tokens_of(text, reply))
            kept, lost = (cost, 0) if is_kept else (0, cost)
        except Failure as failure:
            lost = most if failure.cause == Cause.LOST else 0
            raise
        finally:
            self.budget.settle(most, answered=kept, unanswered=lost)
        reply["rejected"] = list(self.requests.rejected)
        return reply

    def _wait(self, not_before: float) -> None:
        while not self.stop.is_set():
            left = max(not_before, self._paused_until) - time.monotonic()
            if left <= 0:
                return
            self.stop.wait(left)
        raise Stopped
