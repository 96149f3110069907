"""What a request that brought no reply means: try again, give up on the unit, or stop the run."""

import json
import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from enum import Enum, auto

from django.utils.text import Truncator


class Cause(Enum):
    UNREACHABLE = auto()
    LOST = auto()  # a time-out or a garbled answer, which may have been charged for
    SERVER_ERROR = auto()
    RATE_LIMIT = auto()
    REJECTED = auto()  # this request is at fault: its text, or one of its options
    TOO_LONG = auto()
    FILTERED = auto()
    FATAL = auto()  # every other request would fail too


TRANSIENT = (Cause.UNREACHABLE, Cause.LOST, Cause.SERVER_ERROR, Cause.RATE_LIMIT)

# As OpenAI, vLLM, llama.cpp, Azure and others word them.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|max(imum)?[ _]model[ _]len|(is|was) too long|input too long"
    r"|request too large|string_above_max_length|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt", re.IGNORECASE)
_BAD_KEY = re.compile(r"api[ _]key[ _](not valid|invalid)|(invalid|incorrect|valid)[ _]api[ _]key")


class Failure(Exception):
    """Its message completes “The endpoint ...”."""

    def __init__(self, cause: Cause, message: str, body: str = "", wait: float | None = None):
        super().__init__(message)
        self.cause, self.body = cause, body
        self.wait = wait  # seconds, where the server has asked for a pause


def from_response(status: int, headers: Mapping[str, str], body: str) -> Failure:
    """The key must have been taken out of `body`."""
    said = f"(HTTP {status}: {_message(body) or 'no message'})"
    if status == 401 or (status in (400, 403) and _BAD_KEY.search(body.lower())):
        # Without the server's words, which often quote a part of the key.
        advice = "The operator can enter the right one on the Server page"
        return Failure(Cause.FATAL, f"did not accept the key (HTTP {status}). {advice}")
    if status < 400:
        advice = "The operator must enter its final address"
        return Failure(Cause.FATAL, f"redirects elsewhere, which is never followed. {advice}")
    if status == 402 or "insufficient_quota" in body:
        return Failure(Cause.FATAL, f"says that the account has no credit left {said}")
    if status in (404, 405):
        return Failure(Cause.FATAL, f"has no such model, or its address lacks /v1 {said}")
    if status == 413 or (_TOO_LONG.search(body) and status not in (408, 504)):
        return Failure(Cause.TOO_LONG, f"found the request too long {said}")
    if status == 429:
        return Failure(Cause.RATE_LIMIT, f"is at its rate limit {said}", wait=retry_after(headers))
    if status >= 500 or status in (408, 409):
        return Failure(Cause.SERVER_ERROR, f"had an error {said}", body, retry_after(headers))
    if _FILTERED.search(body):
        return Failure(Cause.FILTERED, f"blocked the text {said}")
    return Failure(Cause.REJECTED, f"rejected the request {said}", body)


def retry_after(headers: Mapping[str, str]) -> float | None:
    """In seconds. The header holds a number or a date."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(ValueError):
            if math.isfinite(seconds := float(headers.get(name, "")) / per_second):
                return max(seconds, 0)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return max(mktime_tz(date) - time.time(), 0)
    return None


def _message(body: str) -> str:
    try:
        found = json.loads(body)
    except ValueError:
        found = body
    for part in ("error", "detail", "message"):
        found = found.get(part, found) if isinstance(found, dict) else found
    return Truncator(" ".join(str(found).encode(errors="replace").decode().split())).chars(300)
