"""The report's matrices, laid out for a page."""

from dataclasses import dataclass

import numpy as np

import scoring
from annotate.agreement.queries import CodedUnit, Report
from annotate.codebook.models import Category
from annotate.coding.ratings import RoundLabels

MAX_CODERS_IN_MATRIX = 30


@dataclass(frozen=True)
class PairMatrix:
    coders: list[str]
    rows: list[tuple[str, list[scoring.Estimate | None]]]  # None on the diagonal


def pair_matrix(report: Report, coefficient: str) -> PairMatrix:
    """Of a larger team, the coders with most labels."""
    ratings = report.labels.ratings
    busiest = np.argsort(-np.bincount(ratings.coder), kind="stable")[:MAX_CODERS_IN_MATRIX]
    coders = [str(ratings.coders[at]) for at in sorted(busiest)]
    estimates = {frozenset(pair.coders): getattr(pair, coefficient) for pair in report.pairs}
    return PairMatrix(
        coders, [(a, [estimates.get(frozenset((a, b))) for b in coders]) for a in coders]
    )


Cell = tuple[list[str], float, float]  # its two codes, its count, and its share of the row


def coincidence_rows(report: Report) -> list[tuple[Category, list[Cell], int]]:
    """Each category with its cells and its total."""
    categories, rows = report.labels.scale.categories, []
    for category, counts in zip(categories, report.coincidence.tolist(), strict=True):
        total = round(sum(counts))
        cells = [
            ([category.code, other.code], round(count, 2), count / (total or 1))
            for other, count in zip(categories, counts, strict=True)
        ]
        rows.append((category, cells, total))
    return rows


def data_rows(
    labels: RoundLabels, units: list[CodedUnit]
) -> list[tuple[str, list[tuple[Category | None, bool]]]]:
    """For each coder of these units: their label on each, and whether it is disputed."""
    return [
        (str(coder), [(unit.labels[at], len(unit.votes) > 1) for unit in units])
        for at, coder in enumerate(labels.ratings.coders)
        if any(unit.labels[at] for unit in units)
    ]
