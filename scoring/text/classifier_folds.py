"""Cross-validation in which no unit, labelled or not, meets a model that saw its document or text.

Folds do not depend on the labels, so nothing about a unit's label can reach its own score.
"""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Integers
from scoring.text.classifier import Lesson

_INNER_FOLDS = 4
_ENOUGH_TO_TUNE_ON = 300  # units; more trials would cost time and change little


class Unit(NamedTuple):
    document: Hashable
    text: str  # in a form in which texts that count as the same are equal


class Folds:
    """Deals whole documents into at most `n` folds of about the same number of labelled units.

    A fold's model learns from the other folds, less every text that also occurs in one of its own
    documents. Joining all documents that share a text instead would let one "Thank you." merge a
    corpus of speeches into a single fold. `neighbours` are the other units of those documents.
    """

    def __init__(
        self, labelled: Sequence[Unit], n: int, *, seed: int, neighbours: Iterable[Unit] = ()
    ) -> None:
        self.labelled, self.seed = labelled, seed
        self._of_document = self._dealt(n)
        self.n = len(set(self._of_document.values()))
        self._holding: dict[str, set[int]] = {unit.text: set() for unit in labelled}
        for units in (labelled, neighbours):
            for unit in units:
                if unit.text in self._holding and unit.document in self._of_document:
                    self._holding[unit.text].add(self._of_document[unit.document])

    def fold_of(self, unit: Unit) -> int:
        """Whose model scores it.

        Units far from any label go to one fold's model too, and not to a better model made from
        all labels: the errors measured on the labelled units then hold for them as well.
        """
        if unit.document in self._of_document:
            return self._of_document[unit.document]
        if unit.text in self._holding:
            return min(self._holding[unit.text])
        return self._hash(unit.text) % self.n

    def held_out(self, fold: int) -> Integers:
        return np.flatnonzero([self.fold_of(unit) == fold for unit in self.labelled])

    def training(self, fold: int) -> Integers:
        return np.flatnonzero([fold not in self._holding[unit.text] for unit in self.labelled])

    def lesson(self, fold: int) -> Lesson:
        return lesson_within(self.labelled, self.training(fold), seed=self.seed)

    def _dealt(self, n: int) -> dict[Hashable, int]:
        texts: defaultdict[Hashable, list[str]] = defaultdict(list)
        for unit in self.labelled:
            texts[unit.document].append(unit.text)
        # Copies of a document stay together, so that the other folds can still learn from them.
        copies: defaultdict[str, list[Hashable]] = defaultdict(list)
        for document, own in texts.items():
            copies[max(own, key=len)].append(document)
        size = {text: sum(len(texts[d]) for d in documents) for text, documents in copies.items()}
        filled, fold_of = [0] * n, {}
        for text in sorted(copies, key=lambda text: (-size[text], self._hash(text))):
            emptiest = filled.index(min(filled))
            filled[emptiest] += size[text]
            fold_of.update(dict.fromkeys(copies[text], emptiest))
        return fold_of

    def _hash(self, text: str) -> int:
        return int.from_bytes(hashlib.sha256(f"{self.seed}:{text}".encode()).digest()[:8])


def lesson_within(labelled: Sequence[Unit], rows: Integers, *, seed: int) -> Lesson:
    """To learn from these rows, with trials that are folds of them."""
    inner = Folds([labelled[row] for row in rows], _INNER_FOLDS, seed=seed)
    trials: list[tuple[Integers, Integers]] = []
    for fold in range(inner.n):
        if sum(len(checked) for _, checked in trials) >= _ENOUGH_TO_TUNE_ON:
            break
        if len(fitted := inner.training(fold)):
            trials.append((rows[fitted], rows[inner.held_out(fold)]))
    return Lesson(rows, trials)
