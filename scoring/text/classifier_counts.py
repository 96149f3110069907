"""Texts as counts of words, and if asked of pairs of neighbouring words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from scoring.arrays import Integers
from scoring.text.classifier import Report, no_report
from scoring.text.tokens import Tokens

_TEXTS_AT_ONCE = 10_000


class WordCounts:
    """Has a column for each term of the labelled texts. A model keeps those of its own training."""

    def __init__(self, labelled: Sequence[str], *, pairs: bool = False) -> None:
        self.pairs = pairs
        self.terms = sorted(self._occurrences(labelled)[0])
        self._column = {term: at for at, term in enumerate(self.terms)}

    def __call__(self, texts: Sequence[str], report: Report = no_report) -> Any:
        blocks = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            report(start / len(texts))
            blocks.append(self._count(texts[start : start + _TEXTS_AT_ONCE]))
        return vstack(blocks, format="csr")

    def _count(self, texts: Sequence[str]) -> Any:
        terms, term, text = self._occurrences(texts)
        column = np.array([self._column.get(name, -1) for name in terms], dtype=np.int32)[term]
        known = column >= 0
        # scikit-learn's trees take only 32-bit indices.
        places = text[known].astype(np.int32), column[known]
        return csr_array((np.ones(known.sum()), places), (len(texts), len(self.terms)))

    def _occurrences(self, texts: Sequence[str]) -> tuple[list[str], Integers, Integers]:
        """The distinct terms; and for each occurrence, its term and its text."""
        tokens = Tokens.of(texts)
        names, ids, text = tokens.vocabulary, tokens.ids.astype(np.int64), tokens.text
        is_word = tokens.is_word[ids]
        words = [names[at] for at in np.flatnonzero(tokens.is_word)]
        word = (np.cumsum(tokens.is_word) - 1)[ids[is_word]]
        if not self.pairs:
            return words, word, text[is_word]
        starts = np.flatnonzero(is_word[:-1] & is_word[1:] & (text[:-1] == text[1:]))
        distinct, pair = np.unique(ids[starts] * len(names) + ids[starts + 1], return_inverse=True)
        pairs = [f"{names[at // len(names)]} {names[at % len(names)]}" for at in distinct.tolist()]
        return (
            words + pairs,
            np.concatenate([word, pair + len(words)]),
            np.concatenate([text[is_word], text[starts]]),
        )
