"""Who gave a unit which answer, as every listing shows it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.utils.crypto import salted_hmac

from annotate.codebook.domain import Domain
from annotate.codebook.models import Category
from annotate.codebook.values import Value, from_json
from annotate.coding.ratings import RoundLabels

Votes = list[tuple[Category, list[str]]]  # in the codebook's order, each with its coders' names


def cast_on(labels: RoundLabels, positions: Sequence[int]) -> dict[int, list[tuple[int, Value]]]:
    """Unit id → (member id, answer) pairs, for the units at these positions."""
    rows = labels.ratings.matrix(positions).tolist()
    return {
        int(labels.unit_ids[position]): [
            (coder, labels.scale.values[at])
            for coder, at in zip(labels.coder_ids, row, strict=True)
            if at >= 0
        ]
        for position, row in zip(positions, rows, strict=True)
    }


def grouped(domain: Domain, cast: Iterable[tuple[int, Any]], names: Mapping[int, str]) -> Votes:
    """From (member id, answer) pairs."""
    coders = defaultdict(list)
    for coder, answer in cast:
        coders[from_json(answer)].append(names[coder])
    return [(domain.category(value), sorted(coders[value])) for value in domain.in_order(coders)]


def votes_json(votes: Votes) -> dict[str, str]:
    return {coder: category.code for category, coders in votes for coder in coders}


def aliases(coder_ids: Iterable[int], unit_id: int) -> dict[int, str]:
    """Names that tell coders apart on one unit, and not from unit to unit."""
    shuffled = sorted(
        set(coder_ids), key=lambda pk: salted_hmac("alias", f"{unit_id}:{pk}").digest()
    )
    return {pk: f"Coder {number}" for number, pk in enumerate(shuffled, 1)}
