"""A model with its prompt, set up for one task. A run, a preview and a trial all use it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from annotate.corpus.queries import units_by_id
from annotate.methods.kind import Settings
from annotate.methods.llms.budget import unanswered_tokens
from annotate.methods.llms.client import Completion
from annotate.methods.llms.endpoints import get_endpoint
from annotate.methods.llms.outcomes import Outcome, Status, outcome_of
from annotate.methods.llms.parsing import Parser
from annotate.methods.llms.prompts import Prompt
from annotate.methods.llms.replies import Replies
from annotate.methods.llms.requests import USUAL_REPLY_TOKENS, Requests
from annotate.methods.task import Task

_TEXTS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Forecast:
    units: int
    too_long: int
    stored_replies: int
    requests: int
    input_tokens: int  # of those requests, estimated
    output_tokens: int
    tokens_spent: int
    token_cap: int

    @property
    def passes_cap(self) -> bool:
        new = self.input_tokens + self.output_tokens
        return bool(new) and self.tokens_spent + new > self.token_cap


class Labeller:
    def __init__(self, task: Task, settings: Settings) -> None:
        self.task, self.settings = task, settings
        self.endpoint = get_endpoint(settings["endpoint"])
        self.prompt = Prompt.build(task, settings)
        self.requests = Requests(self.endpoint, self.prompt, settings)
        self.replies, self.parser = Replies(task.project, self.requests), Parser(task.spec)
        self._usage = _Usage(self.requests)

    def forecast(self) -> Forecast:
        """Call it before `label`: it finds what the task's stored replies have cost so far."""
        seen: set[str] = set()
        n_units = too_long = to_read = 0
        stored = _Usage(self.requests)
        for units in self.task.texts(_TEXTS_AT_ONCE):
            fitting = [unit.text for unit in units if self._fits(unit.text)]
            n_units, too_long = n_units + len(units), too_long + len(units) - len(fitting)
            new = {h: text for text in fitting if (h := self.requests.hash_of(text)) not in seen}
            seen.update(new)
            to_read += sum(map(self.requests.likely_input_tokens, new.values()))
            for text, reply in self.replies.stored(new.values()):
                stored.add(text, reply)
        n_stored, read, written = stored.n, stored.read, stored.written
        self.replies.tokens_stored = read + written
        # Stored replies show how this model counts, and how much it writes.
        correction = read / stored.estimated if n_stored else 1
        reply_size = written / n_stored if n_stored else USUAL_REPLY_TOKENS
        return Forecast(
            units=n_units,
            too_long=too_long,
            stored_replies=n_stored,
            requests=len(seen) - n_stored,
            input_tokens=round((to_read - stored.estimated) * correction),
            output_tokens=round((len(seen) - n_stored) * reply_size),
            tokens_spent=read + written + unanswered_tokens(self.replies.account),
            token_cap=self.settings["token_cap"],
        )

    def label(
        self, texts: Iterable[str], while_waiting: Callable[[], None]
    ) -> Iterator[tuple[str, Outcome]]:
        """Each distinct text once, in any order."""
        fitting = []
        for text in dict.fromkeys(texts):
            if self._fits(text):
                fitting.append(text)
            else:
                limit = f"Not sent: it has more than {self.settings['max_words']:,} words."
                yield text, Outcome(Status.TOO_LONG, limit)
        for text, reply in self.replies.to(fitting, while_waiting):
            if isinstance(reply, dict):
                self._usage.add(text, reply)
            yield text, outcome_of(text, reply, self.parser)

    def details(self) -> dict[str, Any]:
        usage, ids = self._usage, [example.unit_id for example in self.prompt.examples]
        units = units_by_id(ids)
        return {
            "sent_to": self.endpoint.url,
            "models_returned": dict(usage.models),
            "replies": usage.n,
            "input_tokens": usage.read,
            "output_tokens": usage.written,
            "replies_in_json": usage.n_json,
            "replies_with_log_probabilities": usage.n_with_logprobs,
            "replies_with_estimated_tokens": usage.n_uncounted,
            "options_that_the_server_rejected": ", ".join(sorted(usage.rejected)),
            "example_units": [units[pk].key for pk in ids],
            "fingerprint": self.requests.fingerprint,
        }

    def _fits(self, text: str) -> bool:
        return not self.settings["max_words"] or len(text.split()) <= self.settings["max_words"]


class _Usage:
    """Totals over distinct replies."""

    def __init__(self, requests: Requests) -> None:
        self.n = self.read = self.written = self.estimated = self.n_uncounted = 0
        self.n_json = self.n_with_logprobs = 0  # a server may ignore what it does not reject
        self.models: Counter[str] = Counter()
        self.rejected: set[str] = set()
        self._requests = requests
        self._counted: set[str] = set()

    def add(self, text: str, reply: Completion) -> None:
        if (request := self._requests.hash_of(text)) in self._counted:
            return
        self._counted.add(request)
        read, written = self._requests.tokens_of(text, reply)
        self.n, self.read, self.written = self.n + 1, self.read + read, self.written + written
        self.estimated += self._requests.likely_input_tokens(text)
        self.n_uncounted += reply["input_tokens"] is None
        self.n_json += reply["text"].rstrip().endswith("}")
        self.n_with_logprobs += bool(reply["logprobs"])
        self.models[reply["model"]] += 1
        self.rejected.update(reply["rejected"])
