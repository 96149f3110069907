"""The units behind the report's figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from annotate.agreement.sources import Source
from annotate.base.errors import NotFound, Refusal
from annotate.base.wording import quoted
from annotate.codebook.models import Category
from annotate.coding.votes import Votes, votes_json
from annotate.corpus.models import Unit


@dataclass(frozen=True)
class CodedUnit:
    unit: Unit
    labels: list[Category | None]  # by coder
    votes: Votes

    def as_json(self) -> dict[str, Any]:
        return {"unit": self.unit.key, "text": self.unit.text, "labels": votes_json(self.votes)}


def coded_units(source: Source, positions: Sequence[int]) -> list[CodedUnit]:
    categories, coders = source.scale.categories, source.ratings.coders
    return [
        CodedUnit(
            unit,
            [categories[at] if at >= 0 else None for at in row],
            [
                (categories[at], [str(c) for c, own in zip(coders, row, strict=True) if own == at])
                for at in sorted(set(row) - {-1})
            ],
        )
        for unit, row in zip(
            source.units_at(positions), source.ratings.matrix(positions).tolist(), strict=True
        )
    ]


def two_coders(source: Source, names: Sequence[str]) -> tuple[int, int]:
    if len(names) != 2:
        raise Refusal("Name two coders.")
    for name in names:
        if name not in source.ratings.coders:
            raise NotFound(f"There are no labels by {quoted(name)} here.")
    return source.ratings.coders.index(names[0]), source.ratings.coders.index(names[1])


def disputed(source: Source, between: Sequence[str] = (), coders: Sequence[str] = ()) -> list[int]:
    """Positions of the units on which coders disagree, the most evenly divided first.

    With two categories, of the units in that cell of the coincidence matrix or, with two coders
    as well, of their cross-table.
    """
    patterns, wanted = source.ratings.patterns, [source.scale.position(code) for code in between]
    if len(wanted) not in (0, 2):
        raise Refusal("A cell is between two categories.")
    top_share = (patterns.dense.max(axis=1, initial=0) / np.maximum(patterns.n_labels, 1))[
        patterns.of_unit
    ]
    chosen = top_share < 1
    if coders:
        sides = source.ratings.side_by_side(*two_coders(source, coders))
        differ = (sides >= 0).all(axis=0) & np.not_equal(*sides)
        chosen = np.asarray(np.equal(sides.T, wanted).all(axis=1) if wanted else differ)
    elif wanted:
        needed = np.bincount(wanted, minlength=len(source.scale.categories))
        chosen = np.take((patterns.dense >= needed).all(axis=1), patterns.of_unit)
    positions = np.flatnonzero(chosen)
    return list(positions[np.argsort(top_share[positions], kind="stable")].tolist())


def examples(source: Source, between: Sequence[str], count: int) -> list[Unit]:
    """Units that got these two categories, those with no third one first."""
    patterns, positions = (
        source.ratings.patterns,
        np.array(disputed(source, between), dtype=np.int64),
    )
    n_categories = (patterns.dense > 0).sum(axis=1)[patterns.of_unit[positions]]
    return source.units_at(positions[np.argsort(n_categories, kind="stable")[:count]].tolist())
