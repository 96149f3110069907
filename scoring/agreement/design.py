"""How the units were drawn, for intervals that resample what was sampled."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from scoring.arrays import Booleans, Floats, Integers

_MAX_DRAWS = 1000


@dataclass(frozen=True, eq=False)
class Design:
    """By unit: the cluster that it was drawn with, and its weight, which is 0 if it is left out."""

    cluster: Integers
    weight: Floats

    def among(self, units: Integers) -> Self:
        return replace(self, weight=self.weight * np.bincount(units, minlength=len(self.weight)))

    def draws(self, pattern: Integers, kept: Booleans, *, seed: int) -> Any | None:
        """Independent draw x kept pattern, sparse: the weight of the units in both.

        None where each draw is one unit of weight 1, which is no design at all.
        """
        from scipy.sparse import csr_array

        units = np.flatnonzero(kept[pattern] & (self.weight > 0))
        clusters, draw = np.unique(self.cluster[units], return_inverse=True)
        if len(clusters) == len(units) and (self.weight[units] == 1).all():
            return None
        if len(clusters) > _MAX_DRAWS:
            # Clusters that are pooled at random are still independent, and vary as much in sum.
            draw = np.random.default_rng(seed).permutation(len(clusters))[draw] % _MAX_DRAWS
        return csr_array((self.weight[units], (draw, (kept.cumsum() - 1)[pattern[units]])))
