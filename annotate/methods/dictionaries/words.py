"""A dictionary's word lists as they are stored, whichever file, box or request they came from."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import yaml

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.codebook.matching import as_number

WordList = list[str] | dict[str, float]  # entries, or each with its weight
Words = dict[str, WordList]

NESTING = " > "
MAX_LISTS, MAX_ENTRIES, MAX_ENTRY_LENGTH = 1000, 300_000, 200
_INVISIBLE = str.maketrans("", "", "\u00ad\u200b\ufeff")


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.translate(_INVISIBLE).split()))


def weights_of(entries: WordList) -> dict[str, float]:
    return dict(entries) if isinstance(entries, dict) else dict.fromkeys(entries, 1.0)


def is_weighted(lists: Iterable[WordList]) -> bool:
    return any(isinstance(entries, dict) for entries in lists)


def merged(lists: Iterable[WordList]) -> dict[str, float]:
    """An entry that is in several of them has its largest weight."""
    pairs = [pair for entries in lists for pair in weights_of(entries).items()]
    return dict(sorted(pairs, key=lambda pair: abs(pair[1])))


def read_weight(cell: Any, entry: str) -> float:
    number = as_number(str(cell))
    if cell in (None, ""):
        raise Refusal(f"{quoted(entry)} has no weight, though other entries have one.")
    if number is None or abs(number) > 1e9:
        raise Refusal(f"The weight of {quoted(entry)} must be a number, not {quoted(cell)}.")
    return float(number)


class Collector:
    """Gathers entries as a reader meets them, and what the user should know about the reading."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._lists: dict[str, dict[str, float | None]] = {}
        self._steps = 0

    def add(self, name: str, entry: str, weight: float | None = None) -> None:
        """An entry in the list with no name gets one in `words`."""
        self.count_step()
        if not (entry := tidy(entry)):
            return
        if len(entry) > MAX_ENTRY_LENGTH:
            raise Refusal(f"{quoted(entry)} is too long for an entry. Put each on its own line.")
        earlier = self.begin(name).setdefault(entry, weight)
        if (one := _or_one(earlier)) != (other := _or_one(weight)):
            raise Refusal(f"{quoted(entry)} has two weights, {one:g} and {other:g}. Keep one.")

    def begin(self, name: str) -> dict[str, float | None]:
        """Gives the list its place in the order."""
        if name not in self._lists and len(self._lists) >= MAX_LISTS:
            raise Refusal(f"A dictionary has at most {MAX_LISTS:,} categories.")
        return self._lists.setdefault(name, {})

    def words(self, unnamed: str = "words") -> Words:
        """Weights of both signs sort a list with no name into positive, negative and zero."""
        lists = {name: entries for name, entries in self._lists.items() if entries}
        loose = lists.pop("", {})
        is_signed = any(_or_one(weight) < 0 for weight in loose.values())
        for entry, weight in loose.items():
            side = "zero" if weight == 0 else "negative" if _or_one(weight) < 0 else "positive"
            lists.setdefault(side if is_signed else unnamed, {})[entry] = weight
        return {name: _stored(entries) for name, entries in lists.items()}

    def count_step(self) -> None:
        """YAML's aliases can make a short file endless."""
        self._steps += 1
        if self._steps > MAX_ENTRIES:
            raise Refusal(f"A dictionary has at most {MAX_ENTRIES:,} entries.")


def _or_one(weight: float | None) -> float:
    return 1.0 if weight is None else weight


def _stored(entries: dict[str, float | None]) -> WordList:
    """Weights that are all negative lose their sign, which only repeats what the list is for."""
    sign = 1 if any(weight and weight > 0 for weight in entries.values()) else -1
    weights = {entry: 1.0 if w is None else sign * w + 0.0 for entry, w in entries.items()}
    return list(weights) if set(weights.values()) == {1} else weights


def list_name(file_stem: str) -> str:
    """positive-words is the list "positive"."""
    return tidy(re.sub(r"(?i)[\s_.-]+(words?|list|terms)$", "", file_stem)) or "words"


def as_yaml(words: Words) -> str:
    return yaml.safe_dump(words, allow_unicode=True, sort_keys=False)
