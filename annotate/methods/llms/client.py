"""One request to an endpoint. The key goes to its address alone, and comes back in no text."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple, Self, TypedDict

from annotate.methods.llms import failures
from annotate.methods.llms.endpoints import Endpoint
from annotate.methods.llms.failures import Cause, Failure

HIDDEN = "[key]"
_PIECE = 8  # so many characters of a key are a secret; a shorter key is a dummy such as "EMPTY"
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}
_IMPOSSIBLE = -9999.0  # in place of a log-probability that JSON cannot hold


class Token(NamedTuple):
    text: str
    logprob: float
    alternatives: list[tuple[str, float]]


class Completion(TypedDict):
    """The content of a stored `Reply`."""

    text: str
    refusal: str
    finish_reason: str
    model: str  # as the server names it
    input_tokens: int | None
    output_tokens: int | None
    logprobs: list[Token]
    rejected: list[str]  # the options that it was asked without, since the server rejects them


class Client:
    """Threads can share it. It never retries."""

    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        import openai

        self._key, self._timeout = endpoint.key, timeout
        self._openai = openai.OpenAI(
            base_url=endpoint.url,
            api_key="unused",
            max_retries=0,
            timeout=openai.Timeout(timeout, connect=min(timeout, 10)),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, trust_env=False, event_hooks={"request": [self._sign]}
            ),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._openai.close()

    def models(self) -> list[str]:
        body = self._send(lambda: self._openai.get("/models", cast_to=bytes))
        try:
            return sorted(self._clean(model["id"]) for model in json.loads(body)["data"] or [])
        except (ValueError, LookupError, TypeError):
            raise Failure(Cause.LOST, "does not answer as an OpenAI-compatible server") from None

    def complete(self, request: dict[str, Any]) -> Completion:
        # Not `chat.completions.create`, which takes a garbled answer for a reply.
        body = self._send(
            lambda: self._openai.post("/chat/completions", body=request, cast_to=bytes)
        )
        try:
            return self._completion(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise Failure(Cause.LOST, "sent something that is not a chat reply") from None

    def _sign(self, request: Any) -> None:
        """The library adds headers from OPENAI_* variables, which are meant for other programs."""
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"

    def _send(self, send: Callable[[], bytes]) -> bytes:
        import openai

        try:
            return send()
        except openai.APIStatusError as error:
            answer = error.response
            body = self._without_key(answer.text[:20_000])
            failure = failures.from_response(answer.status_code, answer.headers, body)
        except openai.APIConnectionError as error:
            reason = self._without_key(str(error.__cause__))
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout"):
                failure = Failure(Cause.UNREACHABLE, f"cannot be reached ({reason})")
            elif isinstance(error, openai.APITimeoutError):
                failure = Failure(Cause.LOST, f"did not answer within {self._timeout:g} s")
            else:
                failure = Failure(Cause.LOST, f"broke off its answer ({reason})")
        raise failure  # out here, so that no traceback shows the library's error with the key

    def _completion(self, answer: Any) -> Completion:
        choice, usage = answer["choices"][0], answer.get("usage") or {}
        content = choice["message"].get("content") or ""
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
        read, written, total = (
            count if isinstance(count := usage.get(f"{part}_tokens"), int) and count > 0 else None
            for part in ("prompt", "completion", "total")
        )
        if read and total:  # some count hidden reasoning in the total alone
            written = max(written or 0, total - read)
        text = self._clean(content)
        return {
            "text": text,
            "refusal": self._clean(choice["message"].get("refusal") or ""),
            "finish_reason": self._clean(choice.get("finish_reason") or ""),
            "model": self._clean(answer.get("model") or ""),
            "input_tokens": read,
            "output_tokens": written,
            "logprobs": _tokens(choice) if text == content else [],
            "rejected": [],
        }

    def _clean(self, text: str) -> str:
        text = _storable(text)
        return text.replace(self._key, HIDDEN) if len(self._key) > _PIECE else text

    def _without_key(self, error: str) -> str:
        """Also without any word that has a piece of it, since servers shorten and escape it."""
        key, size = self._key, min(len(self._key), _PIECE)
        pieces = {key[at : at + size] for at in range(len(key) - size + 1)} if size > 3 else set()
        return re.sub(
            r"""[^\s"]+""", lambda w: HIDDEN if any(p in w[0] for p in pieces) else w[0], error
        )


def _storable(text: str) -> str:
    return str.encode(text, errors="replace").decode().replace("\0", "")


def _tokens(choice: Any) -> list[Token]:
    def pair(entry: Any) -> tuple[str, float]:
        logprob = entry["logprob"]
        is_usable = logprob is not None and logprob > _IMPOSSIBLE
        return _storable(str(entry["token"])), min(logprob, 0) if is_usable else _IMPOSSIBLE

    try:
        return [
            Token(*pair(entry), [pair(other) for other in entry.get("top_logprobs") or []])
            for entry in choice["logprobs"]["content"]
        ]
    except (LookupError, TypeError):  # a reply is good without them
        return []
