"""Finds patterns among tokens. Each is compared with the vocabulary, not with every token."""

import fnmatch
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Integers, expand_ranges
from scoring.text.tokens import Tokens

Pattern = tuple[str, ...]  # an entry's tokens

NEGATION_REACH = 3  # words
_NONE = -1


class Found(NamedTuple):
    start: Integers  # among the tokens, in order
    pattern: Integers  # the position of the pattern that matched there
    occurs: Booleans  # by pattern, even if another took all of its matches


class Matcher:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self._words: dict[str, list[int]] = {}

    def find(self, patterns: Sequence[Pattern]) -> Found:
        """Matches that share no token: the longest, then the leftmost, then the first pattern."""
        words: dict[int, int] = {}
        occurs = np.zeros(len(patterns), dtype=bool)
        phrases: list[tuple[int, int, int]] = []
        for at, pattern in reversed(list(enumerate(patterns))):
            if len(pattern) == 1:
                places = self._words_matching(pattern[0])
                words.update(dict.fromkeys(places, at))
            else:
                places = self._phrase_starts(pattern)
                phrases += [(-len(pattern), start, at) for start in places]
            occurs[at] = bool(places)
        by_word = np.full(len(self.tokens.vocabulary), _NONE, dtype=np.int32)
        by_word[list(words)] = list(words.values())
        by_token = by_word[self.tokens.ids]
        taken, winners = bytearray(len(by_token)), {}
        for minus_length, start, at in sorted(phrases):
            end = start - minus_length
            if not any(taken[start:end]):
                taken[start:end] = b"\x01" * (end - start)
                winners[start] = at
        by_token[np.frombuffer(taken, dtype=bool)] = _NONE
        by_token[list(winners)] = list(winners.values())
        starts = np.flatnonzero(by_token != _NONE)
        return Found(starts, by_token[starts].astype(np.int64), occurs)

    def negated(self, starts: Integers, negators: Sequence[Pattern]) -> Booleans:
        """Whether a negator ends shortly before each place, with no punctuation between."""
        found = self.find(negators) if negators else None
        if found is None or not len(found.start):
            return np.zeros(len(starts), dtype=bool)
        tokens = self.tokens
        ends = found.start + np.array(list(map(len, negators)))[found.pattern] - 1
        last = ends[np.maximum(np.searchsorted(ends, starts) - 1, 0)]
        clause = np.cumsum(~tokens.is_word[tokens.ids]) + tokens.text
        is_near = (last < starts) & (starts - last <= NEGATION_REACH)
        return np.asarray(is_near & (clause[last] == clause[starts]))

    def _words_matching(self, pattern: str) -> list[int]:
        if pattern not in self._words:
            self._words[pattern] = self._search(pattern)
        return self._words[pattern]

    def _search(self, pattern: str) -> list[int]:
        vocabulary, is_word = self.tokens.vocabulary, self.tokens.is_word
        stem, *rest = pattern.replace("?", "*").split("*")
        start = bisect_left(vocabulary, stem)
        if not rest:
            return [start] if vocabulary[start : start + 1] == [pattern] else []
        candidates = range(start, bisect_left(vocabulary, stem + "\U0010ffff"))
        if pattern == stem + "*":
            return [at for at in candidates if is_word[at]]
        fits = re.compile(fnmatch.translate(pattern.replace("[", "[[]"))).match
        part = max(rest, key=len)
        narrowed = candidates if stem or not part else self._words_containing(part)
        return [at for at in narrowed if fits(vocabulary[at]) and is_word[at]]

    def _words_containing(self, part: str) -> list[int]:
        joined, ends = self._joined_vocabulary
        places = [found.start() for found in re.finditer(re.escape(part), joined)]
        return sorted(set(np.searchsorted(ends, places, side="right").tolist()))

    @cached_property
    def _joined_vocabulary(self) -> tuple[str, Integers]:
        """As one string, which is searched far faster than word by word; with each word's end."""
        words = self.tokens.vocabulary
        return "\n".join(words), np.cumsum([len(word) + 1 for word in words], dtype=np.int64)

    @cached_property
    def _occurrences(self) -> tuple[Integers, Integers]:
        """Token positions grouped by vocabulary entry, with each group's start."""
        ids, lengths = self.tokens.ids, self.tokens.frequencies
        # Sorting numbers that carry their position is several times faster than argsort.
        positions = np.sort(ids << 32 | np.arange(len(ids))) & (2**32 - 1)
        return positions, np.cumsum(lengths) - lengths

    def _phrase_starts(self, pattern: Pattern) -> list[int]:
        parts = [self._words_matching(part) for part in pattern]
        if not all(parts):
            return []
        tokens, (positions, group_start) = self.tokens, self._occurrences
        # Looking around the rarest word visits the fewest places.
        anchor = min(range(len(parts)), key=lambda at: tokens.frequencies[parts[at]].sum())
        rare = parts[anchor]
        starts = positions[expand_ranges(group_start[rare], tokens.frequencies[rare])] - anchor
        starts = starts[(starts >= 0) & (starts + len(pattern) <= len(positions))]
        for offset, part in enumerate(parts):
            if offset != anchor:
                there = tokens.ids[starts + offset]
                starts = starts[there == part[0] if len(part) == 1 else np.isin(there, part)]
        return list(starts[tokens.text[starts] == tokens.text[starts + len(pattern) - 1]].tolist())
