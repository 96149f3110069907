"""Who gave which unit which label: the input of every agreement and consensus function."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from scoring.agreement.patterns import Patterns
from scoring.arrays import Booleans, Floats, Integers, cross_table

if TYPE_CHECKING:
    import pandas as pd

_SETS = (set, frozenset, list, tuple, np.ndarray)


@dataclass(frozen=True, eq=False)
class Ratings:
    """Labels as three parallel arrays of positions in `units`, `coders` and `categories`.

    Where answers are sets or lists of labels, each distinct set is a category.
    """

    unit: Integers
    coder: Integers
    label: Integers
    units: Sequence[Hashable]
    coders: Sequence[Hashable]
    categories: Sequence[Hashable]
    ordered: bool = True  # False when the categories are words that nobody put in order
    clusters: Integers | None = None  # by unit, where whole documents were sampled: which one

    @classmethod
    def from_long(
        cls,
        frame: "pd.DataFrame",
        *,
        unit: str = "unit",
        coder: str = "coder",
        label: str = "label",
        categories: Iterable[Hashable] | None = None,
    ) -> Self:
        """From a table with one row a label. A row whose label is None or NaN is not coded."""
        unit_at, units = frame[unit].factorize()
        coder_at, coders = frame[coder].factorize()
        if (unit_at < 0).any() or (coder_at < 0).any():
            raise ValueError(f"Every row needs a value in the columns {unit!r} and {coder!r}.")
        ratings = cls._from_cells(
            unit_at, coder_at, frame[label], units.tolist(), coders.tolist(), categories
        )
        ratings._refuse_repeats()
        return ratings

    @classmethod
    def from_matrix(
        cls, coders_by_units: Any, *, categories: Iterable[Hashable] | None = None
    ) -> Self:
        """From a row a coder, which may be in a mapping by name. None or NaN is not coded."""
        import pandas as pd

        if isinstance(coders_by_units, Mapping):
            named = cls.from_matrix(list(coders_by_units.values()), categories=categories)
            return replace(named, coders=list(coders_by_units))
        if isinstance(coders_by_units, np.ndarray):
            coders_by_units = pd.DataFrame(coders_by_units)
        elif not isinstance(coders_by_units, pd.DataFrame):
            if len({len(row) for row in coders_by_units}) > 1:
                raise ValueError("Every coder's row needs one cell a unit; use None for gaps.")
            coders_by_units = pd.DataFrame([list(row) for row in coders_by_units], dtype=object)
        coder_at, unit_at = np.indices(coders_by_units.shape).reshape(2, -1)
        return cls._from_cells(
            unit_at,
            coder_at,
            pd.Series(coders_by_units.to_numpy().ravel()),
            coders_by_units.columns.tolist(),
            coders_by_units.index.tolist(),
            categories,
        )

    @classmethod
    def _from_cells(
        cls,
        unit: Integers,
        coder: Integers,
        cells: "pd.Series[Any]",
        units: Sequence[Hashable],
        coders: Sequence[Hashable],
        categories: Iterable[Hashable] | None,
    ) -> Self:
        if categories is None and cells.dtype == "category":
            categories = cells.cat.categories if cells.cat.ordered else None
        kinds = set(map(type, cells)) if cells.dtype == object else set()
        is_multi = any(issubclass(kind, _SETS) for kind in kinds)
        found_at, distinct = (
            cells.map(as_set, na_action="ignore") if is_multi else cells
        ).factorize()
        found: list[Any] = distinct.tolist()
        if is_multi:
            if categories is not None:
                _refuse_unknown(frozenset().union(*found), list(categories))
            ordered, declared = False, sorted(found, key=lambda chosen: sorted(map(str, chosen)))
        elif categories is None:
            _refuse_lookalikes(found)
            ordered = _as_numbers(found) is not None
            declared = sorted(found, key=float) if ordered else found
        else:
            ordered, declared = True, list(categories)
        position = {category: at for at, category in enumerate(declared)}
        if len(position) < len(declared):
            raise ValueError(f"The categories {declared} hold one of them twice.")
        _refuse_unknown(found, position)
        coded = found_at >= 0
        label = np.array([position[value] for value in found], dtype=np.int64)[found_at[coded]]
        return cls(unit[coded], coder[coded], label, units, coders, declared, ordered)

    def _refuse_repeats(self) -> None:
        cells = np.sort(self.unit * len(self.coders) + self.coder)
        if len(repeated := cells[1:][cells[1:] == cells[:-1]]):
            unit, coder = divmod(int(repeated[0]), len(self.coders))
            raise ValueError(
                f"Coder {self.coders[coder]!r} has two labels for unit {self.units[unit]!r}."
            )

    @cached_property
    def patterns(self) -> Patterns:
        patterns = Patterns.count(self.unit, self.label, len(self.units), len(self.categories))
        return patterns if self.clusters is None else patterns.clustered(self.clusters)

    @cached_property
    def n_labels(self) -> Integers:
        """By unit."""
        return np.bincount(self.unit, minlength=len(self.units))

    def is_among(self, categories: Collection[Hashable]) -> Booleans:
        """By category: whether it is one of these, which must all be known."""
        chosen = set(categories)
        _refuse_unknown(chosen, dict.fromkeys(self.categories))
        return np.array([category in chosen for category in self.categories], dtype=bool)

    def without(self, categories: Collection[Hashable]) -> Self:
        """Less these categories and their labels. Units and coders keep their positions."""
        stays = ~self.is_among(categories)
        if stays.all():
            return self
        kept = stays[self.label]
        return replace(
            self,
            unit=self.unit[kept],
            coder=self.coder[kept],
            label=(stays.cumsum() - 1)[self.label[kept]],
            categories=list(compress(self.categories, stays)),
        )

    def recoded(self, new_position: Integers, categories: Sequence[Hashable]) -> Self:
        """With each category moved to a position among new ones, whose order is as given."""
        position = np.asarray(new_position, dtype=np.int64)
        outside = (position < 0) | (position >= len(categories))
        if len(position) != len(self.categories) or outside.any():
            raise ValueError(
                f"Each of the {len(self.categories)} categories needs a position among the "
                f"{len(categories)} new ones."
            )
        return replace(self, label=position[self.label], categories=categories, ordered=True)

    def matrix(self, units: Sequence[int]) -> Integers:
        """These units x all coders: positions among the categories, and -1 for no label."""
        row_of = np.full(len(self.units), -1)
        row_of[list(units)] = np.arange(len(units))
        row = row_of[self.unit]
        matrix = np.full((len(units), len(self.coders)), -1)
        matrix[row[row >= 0], self.coder[row >= 0]] = self.label[row >= 0]
        return matrix

    def side_by_side(self, first: int, second: int) -> Integers:
        """Two coders' labels by unit, and -1 where they gave none."""
        sides = np.full((2, len(self.units)), -1)
        for side, coder in zip(sides, (first, second), strict=True):
            side[self.unit[self.coder == coder]] = self.label[self.coder == coder]
        return sides

    def cross_table(self, first: int, second: int) -> Integers:
        """Category x category, with the first of the two coders in rows."""
        sides = self.side_by_side(first, second)
        rows, columns = sides[:, (sides >= 0).all(axis=0)]
        return cross_table(rows, columns, (len(self.categories), len(self.categories)))

    def require_order(self, purpose: str) -> None:
        if not self.ordered:
            raise ValueError(f"{purpose} needs the order of the categories: pass categories=[...].")

    def numbers(self, purpose: str) -> Floats:
        """The categories as numbers."""
        numbers = _as_numbers(self.categories)
        if numbers is None:
            names = ", ".join(map(str, self.categories[:8]))
            raise ValueError(f"{purpose} needs categories that are numbers, not {names}.")
        return numbers


def as_set(cell: Any) -> frozenset[Hashable]:
    return frozenset(cell if isinstance(cell, _SETS) else [cell])


def _refuse_lookalikes(labels: list[Any]) -> None:
    """Undeclared, these would silently become categories of their own."""
    texts = {label for label in labels if isinstance(label, str)}
    if gaps := texts & {"", "nan"}:
        raise ValueError(f"Use None for a missing label, or declare {sorted(gaps)} in categories.")
    if texts and len(texts) < len(labels):
        raise ValueError("The labels mix numbers and text. Convert them, or pass categories=[...].")


def _refuse_unknown(labels: Iterable[Hashable], categories: Collection[Hashable]) -> None:
    if unknown := [label for label in labels if label not in categories]:
        raise ValueError(
            f"The labels {unknown[:5]} are not among the categories {list(categories)}."
        )


def _as_numbers(values: Sequence[Any]) -> Floats | None:
    try:
        numbers = np.array([float(value) for value in values])
    except (TypeError, ValueError):
        return None
    return numbers if np.isfinite(numbers).all() else None
