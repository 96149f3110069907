"""Dictionaries, their matches in texts, and the scores that follow."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from scoring.arrays import Booleans, Floats, Integers, ratio
from scoring.text.dictionary_matching import Matcher, Pattern
from scoring.text.tokens import Tokens, entry_tokens

if TYPE_CHECKING:
    import pandas as pd

NEGATORS = (
    *("not", "no", "never", "neither", "nor", "none", "nobody", "nothing", "without"),
    *("hardly", "barely", "scarcely", "cannot", "*n't"),
)
_DECIMALS = 9  # of a sum of weights, so that 0.1 + 0.2 ties with 0.3


class Entry(NamedTuple):
    category: int
    text: str
    weight: float
    pattern: Pattern


class Match(NamedTuple):
    first: int  # of its tokens, within the text
    last: int
    entry: Entry
    is_negated: bool


class Dictionary:
    """Categories of entries. An entry is a word or a phrase, and may use `*` and `?`.

    A category is a list of entries, or a mapping from entry to weight. Entries match whole tokens,
    whatever their case. Punctuation breaks a phrase. Categories are counted independently; within
    one, a token counts once, for the longest and then the leftmost match. Of several entries that
    match the same tokens, the most exact gives the weight.

    A match that follows one of the `negators` within three words of its clause is negated.
    """

    def __init__(
        self, entries: Mapping[str, Iterable[str]], *, negators: Iterable[str] = ()
    ) -> None:
        if any(isinstance(words, str) for words in [*entries.values(), negators]):
            raise TypeError("Give each category a list of entries, not one string.")
        self.categories = list(entries)
        self._by_category = [_entries(at, words) for at, words in enumerate(entries.values())]
        self.entries = [entry for own in self._by_category for entry in own]
        self._negators = [pattern for pattern in map(entry_tokens, negators) if pattern]

    def count(self, texts: Iterable[str]) -> "pd.DataFrame":
        """Matches in each text, with a column a category. A Series keeps its index."""
        import pandas as pd

        index = texts.index if isinstance(texts, pd.Series) else None
        return pd.DataFrame(self.score(texts).counts, columns=self.categories, index=index)

    def score(self, texts: Iterable[str]) -> "Scores":
        return self.match(texts).scores

    def match(self, texts: Iterable[str] | Tokens) -> "Matches":
        if isinstance(texts, str):
            raise TypeError("Give a list of texts, not one string.")
        matcher = Matcher(texts if isinstance(texts, Tokens) else Tokens.of(texts))
        none = np.zeros(0, dtype=np.int64)
        starts, entries, occurs, before = [none], [none], [np.zeros(0, dtype=bool)], 0
        for own in self._by_category:
            found = matcher.find([entry.pattern for entry in own])
            starts.append(found.start)
            entries.append(found.pattern + before)
            occurs.append(found.occurs)
            before += len(own)
        start = np.concatenate(starts)
        negated = matcher.negated(start, self._negators)
        return Matches(
            self, matcher.tokens, start, np.concatenate(entries), negated, np.concatenate(occurs)
        )


def _entries(category: int, words: Iterable[str]) -> list[Entry]:
    """The most exact first."""
    weights: Mapping[str, Any] = words if isinstance(words, Mapping) else dict.fromkeys(words, 1)
    if not all(isinstance(w, Real) and math.isfinite(w) for w in weights.values()):
        raise TypeError("Give each category a list of entries, or a number for each entry.")

    def looseness(entry: Entry) -> tuple[bool, int, int, float, str]:
        written = "".join(entry.pattern)
        stars, marks = written.count("*"), written.count("?")
        letters = len(written) - stars - marks
        return stars + marks > 0, -letters, stars, -abs(entry.weight), entry.text

    found = (Entry(category, text, float(w), entry_tokens(text)) for text, w in weights.items())
    return sorted((entry for entry in found if entry.pattern), key=looseness)


@dataclass(frozen=True, eq=False)
class Matches:
    """The arrays have a place for each match, except `occurs`."""

    dictionary: Dictionary
    tokens: Tokens
    start: Integers  # among the tokens
    entry: Integers  # among the dictionary's entries
    negated: Booleans
    occurs: Booleans  # by entry, even if others took all of its matches

    @cached_property
    def text(self) -> Integers:
        return self.tokens.text[self.start]

    @cached_property
    def category(self) -> Integers:
        return np.array([e.category for e in self.dictionary.entries], dtype=np.int64)[self.entry]

    @property
    def by_entry(self) -> Integers:
        return np.bincount(self.entry, minlength=len(self.occurs))

    def in_text(self, at: int) -> list[Match]:
        before, found = int(np.searchsorted(self.tokens.text, at)), []
        for match in np.flatnonzero(self.text == at):
            entry = self.dictionary.entries[self.entry[match]]
            first = int(self.start[match]) - before
            last = first + len(entry.pattern) - 1
            found.append(Match(first, last, entry, bool(self.negated[match])))
        return sorted(found)

    @cached_property
    def scores(self) -> "Scores":
        dictionary = self.dictionary
        shape = (self.tokens.n_texts, len(dictionary.categories))
        cell = self.text * shape[1] + self.category
        weight = np.array([entry.weight for entry in dictionary.entries])[self.entry]

        def total(among: Booleans, weights: Floats | None = None) -> Any:
            chosen = None if weights is None else weights[among]
            sums = np.bincount(cell[among], chosen, minlength=shape[0] * shape[1])
            return sums.reshape(shape).round(_DECIMALS)

        with_positive_weights = {e.category for e in dictionary.entries if e.weight > 0}
        return Scores(
            dictionary.categories,
            self.tokens.n_words,
            total(~self.negated),
            total(~self.negated, weight),
            total(self.negated),
            total(self.negated, weight),
            np.array([1 if at in with_positive_weights else -1 for at in range(shape[1])]),
        )


@dataclass(frozen=True, eq=False)
class Scores:
    """Texts in rows, categories in columns. A share is NaN for a text without tokens."""

    categories: list[str]
    tokens: Integers  # by text
    counts: Integers  # negated matches are left out of these two
    weighted: Floats
    negated_counts: Integers
    negated_weighted: Floats
    signs: Integers  # by category: -1 if it has no positive weight

    @property
    def shares(self) -> Floats:
        return ratio(self.counts, self.tokens[:, None])

    @property
    def weighted_shares(self) -> Floats:
        return ratio(self.weighted, self.tokens[:, None])

    def net_tone(self, positive: str | Sequence[str], negative: str | Sequence[str]) -> Floats:
        """(positive - negative) / tokens, with weights. A negated match counts for the other side.

        The weights of a negative category may all be written with a minus, or all without.
        """
        net = (self.weighted - self.negated_weighted) * self.signs
        above, below = (net[:, self._columns(side)].sum(axis=1) for side in (positive, negative))
        return ratio((above - below).round(_DECIMALS) + 0.0, self.tokens)  # no -0.0

    def with_opposites(self, one: str, other: str) -> Self:
        """The negated matches of each of these categories become matches of the other."""
        pair = self._columns([one, other])
        counts, weighted = self.counts.copy(), self.weighted.astype(float)
        negated_counts, negated = self.negated_counts.copy(), self.negated_weighted.copy()
        counts[:, pair] += negated_counts[:, pair[::-1]]
        weighted[:, pair] += negated[:, pair[::-1]] * self.signs[pair].prod()
        negated_counts[:, pair], negated[:, pair] = 0, 0
        return replace(
            self,
            counts=counts,
            weighted=weighted.round(_DECIMALS),
            negated_counts=negated_counts,
            negated_weighted=negated,
        )

    def _columns(self, names: str | Sequence[str]) -> list[int]:
        return [self.categories.index(n) for n in ([names] if isinstance(names, str) else names)]
