"""What lies behind a dictionary's errors: entries that mislead, and words that it lacks."""

from typing import NamedTuple

import numpy as np

from scoring.arrays import Booleans, Floats, Integers, ratio
from scoring.text.dictionary import Entry, Matches
from scoring.text.tokens import Tokens

_MIN_TEXTS = 2
_MIN_RATIO = 2  # else "the" would lead, since long texts have more of every word


class MisleadingEntry(NamedTuple):
    entry: Entry
    false_positives: int  # texts
    rightly: int


class TypicalWord(NamedTuple):
    word: str
    among: int  # texts that have it
    against: int
    g2: float


def misleading_entries(
    matches: Matches, given: Booleans, true: Booleans, *, limit: int = 10
) -> list[MisleadingEntry]:
    """Entries by the texts in which they match and which were wrongly given their category.

    `given` and `true` have texts in rows and the dictionary's categories in columns.
    """
    entries, counts = matches.dictionary.entries, ~matches.negated
    cell = (matches.text, matches.category)
    wrongly, rightly = (
        _texts_with(matches.entry[chosen], matches.text[chosen], len(entries))
        for chosen in (counts & given[cell] & ~true[cell], counts & true[cell])
    )
    worst = [at for at in np.lexsort((rightly, -wrongly))[:limit] if wrongly[at]]
    return [MisleadingEntry(entries[at], int(wrongly[at]), int(rightly[at])) for at in worst]


def typical_words(
    matches: Matches, category: int | None, among: Booleans, against: Booleans, *, limit: int = 10
) -> list[TypicalWord]:
    """The words that set some texts apart from others, but for those that `category` matches.

    They are ranked by the log-likelihood ratio G² = 2 Σ O ln(O / E) of the table of texts with and
    without the word. A word must be in two of the texts, and twice as common in them.
    """
    tokens, sizes = matches.tokens, np.array([[among.sum()], [against.sum()]])
    having = np.array([_word_frequencies(tokens, texts) for texts in (among, against)])
    g2 = 2 * (_divergence(having, sizes) + _divergence(sizes - having, sizes))
    is_candidate = tokens.is_word & (having[0] >= _MIN_TEXTS)
    is_candidate &= having[0] * sizes[1] >= _MIN_RATIO * having[1] * sizes[0]
    is_single = np.array([len(e.pattern) == 1 for e in matches.dictionary.entries], dtype=bool)
    known = matches.start[(matches.category == category) & is_single[matches.entry]]
    is_candidate[tokens.ids[known]] = False
    candidates = np.flatnonzero(is_candidate)
    best = candidates[np.lexsort((-having[0, candidates], -g2[candidates]))[:limit]]
    return [
        TypicalWord(tokens.vocabulary[at], int(having[0, at]), int(having[1, at]), float(g2[at]))
        for at in best
    ]


def _divergence(observed: Integers, sizes: Integers) -> Floats:
    expected = ratio(sizes * observed.sum(axis=0), sizes.sum())
    logs = np.log(np.where(observed > 0, ratio(observed, expected), 1))
    return np.asarray((observed * logs).sum(axis=0))


def _word_frequencies(tokens: Tokens, texts: Booleans) -> Integers:
    chosen = texts[tokens.text]
    return _texts_with(tokens.ids[chosen], tokens.text[chosen], len(tokens.vocabulary))


def _texts_with(items: Integers, texts: Integers, n_items: int) -> Integers:
    """For each item, the number of distinct texts that it is paired with."""
    pairs = np.sort(items << 32 | texts)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) != 0] >> 32, minlength=n_items)
