"""The request for one text: its body, its size, and the hash that its reply is stored under."""

import json
import math
from typing import Any

from annotate.base.staging import digest
from annotate.methods.kind import Settings
from annotate.methods.llms.client import Completion
from annotate.methods.llms.endpoints import Endpoint
from annotate.methods.llms.failures import Cause, Failure
from annotate.methods.llms.parsing import ANSWER_KEY
from annotate.methods.llms.prompts import Prompt

USUAL_REPLY_TOKENS = 10
_BYTES_PER_TOKEN = 4  # in English; fewer in most other languages
_TOKENS_AROUND_A_MESSAGE = 4
_CHAT_TEMPLATE_TOKENS = 200  # at most, for what a server adds of its own

# What a server may reject, and the words by which its error then names it.
_OPTIONS = {
    "max_tokens": ("max_completion_tokens",),
    "logprobs": ("logprobs",),
    "response_format": ("response_format", "json_schema", "response format", "structured output"),
    "temperature": ("temperature",),
    "seed": ("seed",),
    "system": ("system role", "'system'", "system message", "developer instruction"),
}


class Requests:
    def __init__(self, endpoint: Endpoint, prompt: Prompt, settings: Settings) -> None:
        self.endpoint, self.prompt, self.settings = endpoint, prompt, settings
        self.rejected: list[str] = []
        blank = self.body("")
        # Of what was wanted, not of what the server took: stored replies are found without it.
        self.fingerprint = digest([endpoint.url, blank])
        fixed = [message["content"] for message in blank["messages"]]
        self._fixed_bytes = len("".join(fixed).encode())
        self._framing = _TOKENS_AROUND_A_MESSAGE * len(fixed)
        self._schema_bytes = len(json.dumps(blank.get("response_format", "")))

    def hash_of(self, text: str) -> str:
        return digest([self.fingerprint, text])

    def body(self, text: str) -> dict[str, Any]:
        settings, messages = self.settings, self.prompt.messages(text)
        if "system" in self.rejected:
            system, first, *rest = messages
            messages = [{**first, "content": f"{system['content']}\n\n{first['content']}"}, *rest]
        # The older name first: a server that lacks the newer one ignores it, and writes on.
        limit = "max_completion_tokens" if "max_tokens" in self.rejected else "max_tokens"
        body = {"model": settings["model"], "messages": messages, limit: settings["reply_tokens"]}
        options = {"temperature": settings["temperature"], "seed": settings["repeat"]}
        if settings["structured"]:
            options["response_format"] = self._response_format()
        if settings["probabilities"] and "logprobs" not in self.rejected:
            options |= {"logprobs": True, "top_logprobs": 5}
        return body | {name: v for name, v in options.items() if name not in self.rejected}

    def adapt_to(self, failure: Failure) -> bool:
        """Leave out an option that may have caused this. False if there is none left."""
        sent, said = {*self.body(""), "system"} - {*self.rejected}, failure.body.lower()
        suspects = [name for name, words in _OPTIONS.items() if any(w in said for w in words)]
        if failure.cause == Cause.REJECTED:
            suspects += ["logprobs", "response_format"]
        if culprit := next((name for name in suspects if name in sent), None):
            self.rejected.append(culprit)
        return culprit is not None

    def likely_input_tokens(self, text: str) -> int:
        size = self._fixed_bytes + len(text.encode())
        return math.ceil(size / _BYTES_PER_TOKEN) + self._framing

    def most_tokens(self, text: str) -> int:
        """What it cannot exceed, since no token is shorter than a byte."""
        size = self._fixed_bytes + self._schema_bytes + len(text.encode())
        return size + self._framing + _CHAT_TEMPLATE_TOKENS + int(self.settings["reply_tokens"])

    def tokens_of(self, text: str, reply: Completion) -> tuple[int, int]:
        """Read and written: as the server counted them, or else estimated."""
        return (
            reply["input_tokens"] or self.likely_input_tokens(text),
            reply["output_tokens"] or math.ceil(len(reply["text"].encode()) / _BYTES_PER_TOKEN),
        )

    def _response_format(self) -> dict[str, Any]:
        answer = {"type": "string", "enum": list(self.prompt.names.values())}
        schema = {
            "type": "object",
            "properties": {ANSWER_KEY: answer},
            "required": [ANSWER_KEY],
            "additionalProperties": False,
        }
        return {
            "type": "json_schema",
            "json_schema": {"name": "coding", "strict": True, "schema": schema},
        }
