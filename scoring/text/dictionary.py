"""Counting dictionary entries in texts."""

import fnmatch
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from scoring.arrays import Integers, expand_ranges
from scoring.text.tokens import Tokens, entry_tokens

if TYPE_CHECKING:
    import pandas as pd

NO_MATCH, TIED = -1, -2

Entry = tuple[str, ...]


class Dictionary:
    """Categories of entries. An entry is a word or a phrase, and may use `*` and `?`.

    Entries match whole tokens, whatever their case. Punctuation breaks a phrase. Categories are
    counted independently; within one, a token counts once, for the longest and then the leftmost
    match.
    """

    def __init__(self, entries: Mapping[str, Iterable[str]]) -> None:
        if any(isinstance(words, str) for words in entries.values()):
            raise TypeError("Give each category a list of entries, not one string.")
        self.categories = list(entries)
        self._entries = [set(map(entry_tokens, words)) - {()} for words in entries.values()]

    def count(self, texts: Iterable[str]) -> "pd.DataFrame":
        """Matches in each text, with a column a category. A Series keeps its index."""
        import pandas as pd

        index = texts.index if isinstance(texts, pd.Series) else None
        return pd.DataFrame(self.count_array(texts), columns=self.categories, index=index)

    def count_array(self, texts: Iterable[str]) -> Integers:
        if isinstance(texts, str):
            raise TypeError("Give a list of texts, not one string.")
        matcher = _Matcher(Tokens.of(texts))
        counts = np.zeros((matcher.tokens.n_texts, len(self.categories)), dtype=np.int64)
        for column, entries in enumerate(self._entries):
            counts[:, column] = matcher.count(entries)
        return counts

    @staticmethod
    def highest(counts: Integers) -> Integers:
        """For each text the column with most matches, or NO_MATCH, or TIED."""
        top = counts.max(axis=1)
        shared = (counts == top[:, None]).sum(axis=1) > 1
        return np.select([top == 0, shared], [NO_MATCH, TIED], counts.argmax(axis=1))


class _Matcher:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._matching: dict[str, Integers] = {}

    def count(self, entries: set[Entry]) -> Integers:
        tokens = self.tokens
        listed = np.zeros(len(tokens.vocabulary), dtype=bool)
        phrases: set[tuple[int, int]] = set()
        for entry in entries:
            if len(entry) == 1:
                listed[self._vocabulary_matching(entry[0])] = True
            else:
                phrases.update((-len(entry), start) for start in self._phrase_starts(entry))
        hits, taken = listed[tokens.ids], bytearray(len(tokens.ids))
        starts = []
        for minus_length, start in sorted(phrases):
            end = start - minus_length
            if not any(taken[start:end]):
                taken[start:end] = b"\x01" * (end - start)
                starts.append(start)
        hits[np.frombuffer(taken, dtype=bool)] = False
        hits[starts] = True
        return np.bincount(tokens.text[hits], minlength=tokens.n_texts)

    def _vocabulary_matching(self, pattern: str) -> Integers:
        if pattern not in self._matching:
            self._matching[pattern] = np.array(self._search(pattern), dtype=np.int64)
        return self._matching[pattern]

    def _search(self, pattern: str) -> list[int]:
        vocabulary = self.tokens.vocabulary
        stem = re.split(r"[*?]", pattern)[0]
        start = bisect_left(vocabulary, stem)
        if stem == pattern:
            return [start] if vocabulary[start : start + 1] == [pattern] else []
        candidates = range(start, bisect_left(vocabulary, stem + "\U0010ffff"))
        if pattern != stem + "*":
            fits = re.compile(fnmatch.translate(pattern.replace("[", "[[]"))).match
            return [at for at in candidates if fits(vocabulary[at]) and self.tokens.is_word[at]]
        return [at for at in candidates if self.tokens.is_word[at]]

    @cached_property
    def _occurrences(self) -> tuple[Integers, Integers, Integers]:
        """Token positions grouped by vocabulary entry, with each group's start and length."""
        lengths = np.bincount(self.tokens.ids, minlength=len(self.tokens.vocabulary))
        return np.argsort(self.tokens.ids), np.cumsum(lengths) - lengths, lengths

    def _phrase_starts(self, entry: Entry) -> list[int]:
        positions, group_start, group_length = self._occurrences
        parts = [self._vocabulary_matching(pattern) for pattern in entry]
        # Looking around the rarest word visits the fewest places.
        anchor = min(range(len(parts)), key=lambda at: group_length[parts[at]].sum())
        rare = parts[anchor]
        starts = positions[expand_ranges(group_start[rare], group_length[rare])] - anchor
        starts = starts[(starts >= 0) & (starts + len(entry) <= len(positions))]
        starts = starts[self.tokens.text[starts] == self.tokens.text[starts + len(entry) - 1]]
        for offset, part in enumerate(parts):
            starts = starts[np.isin(self.tokens.ids[starts + offset], part)]
        return [int(start) for start in starts]
