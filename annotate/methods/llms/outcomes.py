"""What became of one unit: a category, or a status that says why there is none."""

import re
from dataclasses import dataclass

from annotate.methods.llms import probabilities
from annotate.methods.llms.client import Completion
from annotate.methods.llms.failures import Cause, Failure
from annotate.methods.llms.parsing import Parser, without_reasoning
from annotate.methods.models import Prediction

Status = Prediction.Status

_STATUS_OF = {Cause.TOO_LONG: Status.TOO_LONG, Cause.FILTERED: Status.REFUSED}
_DECLINES = re.compile(
    r"\bI(?: cannot| can.t| won.t| will not| must decline to|(?: am|.m) (?:not able|unable) to) "
    r"(?:help|assist|comply|provide|engage|fulfil|do that)"
)
_SMALLEST_CONTEXT = 1000  # tokens


@dataclass(frozen=True)
class Outcome:
    status: Status
    raw: str
    code: str | None = None
    probabilities: dict[str, float] | None = None

    @property
    def probability(self) -> float | None:
        return self.probabilities[self.code] if self.probabilities and self.code else None


def outcome_of(text: str, reply: Completion | Failure, parser: Parser) -> Outcome:
    if isinstance(reply, Failure):
        return Outcome(_STATUS_OF.get(reply.cause, Status.FAILED), f"The endpoint {reply}.")
    raw = reply["text"]
    if reply["refusal"] or reply["finish_reason"] == "content_filter":
        return Outcome(Status.REFUSED, reply["refusal"] or raw)
    # Ollama shortens a long request without a word. No text has fewer tokens than words.
    if _SMALLEST_CONTEXT < (reply["input_tokens"] or 0) < len(text.split()):
        return Outcome(Status.TOO_LONG, raw)
    if reply["finish_reason"] == "length":
        return Outcome(Status.CUT_OFF, raw)
    if not without_reasoning(raw):
        return Outcome(Status.EMPTY, raw)
    if _DECLINES.search(without_reasoning(raw)):
        return Outcome(Status.REFUSED, raw)
    if (code := parser.code(raw, text)) is None:
        return Outcome(Status.UNPARSABLE, raw)
    chances = probabilities.by_category(reply["logprobs"], code, parser.names)
    return Outcome(Status.OK, raw, code, chances)
