import math
from collections import Counter
from itertools import chain, combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from scoring import deal


def spread(plan, n_coders, together):
    """Between the most and the fewest units of one coder, or of a pair."""
    met = Counter(chain.from_iterable(combinations(sorted(unit), together) for unit in plan))
    counts = [met[group] for group in combinations(range(n_coders), together)]
    return max(counts, default=0) - min(counts, default=0)


@given(st.lists(st.integers(0, 6), max_size=120), st.integers(0, 9), st.integers(0, 99))
def test_every_unit_gets_its_coders_and_shares_differ_by_one_at_most(needs, n_coders, seed):
    plan = deal(needs, n_coders, seed=seed)

    assert [len(set(unit)) for unit in plan] == [min(need, n_coders) for need in needs]
    assert set(chain(*plan)) <= set(range(n_coders))
    assert spread(plan, n_coders, 1) <= 1


@pytest.mark.parametrize(("n_coders", "k"), [(3, 2), (6, 3), (8, 4), (20, 3)])
def test_whole_rounds_of_combinations_overlap_exactly(n_coders, k):
    plan = deal([k] * 2 * math.comb(n_coders, k) + [1] * 7, n_coders)

    assert spread(plan, n_coders, 2) == 0


@given(st.integers(4, 24), st.integers(2, 3), st.integers(0, 900), st.integers(0, 200))
def test_pairs_overlap_about_equally_in_a_reliability_subset(n_coders, k, shared, single):
    plan = deal([k] * shared + [1] * single, n_coders)

    assert spread(plan, n_coders, 1) <= 1
    assert spread(plan, n_coders, 2) <= 2


@pytest.mark.parametrize(("n_coders", "k"), [(200, 3), (20, 10)])
def test_large_teams_and_large_groups_stay_balanced(n_coders, k):
    plan = deal([k] * 5003, n_coders)

    assert spread(plan, n_coders, 1) <= 1
    assert spread(plan, n_coders, 2) <= 3


def test_the_first_units_are_shared_by_everyone():
    shares = Counter(chain(*deal([2] * 10_000, 10)[:1000]))

    assert [shares[coder] for coder in range(10)] == pytest.approx([200] * 10, abs=45)


def test_the_seed_decides_the_plan():
    assert deal([2] * 50, 5) == deal([2] * 50, 5) != deal([2] * 50, 5, seed=1)


def most_places(needs, barred, room):
    """By SciPy's maximum flow: from a source through units and coders to a sink."""
    n = len(needs)
    capacity = np.zeros((n + len(room) + 2,) * 2, dtype=np.int32)
    capacity[-2, :n], capacity[n:-2, -1] = needs, [n if most is None else most for most in room]
    for unit, bars in barred.items():
        capacity[unit, n:-2] = [coder not in bars for coder in range(len(room))]
    return maximum_flow(csr_array(capacity), len(capacity) - 2, len(capacity) - 1).flow_value


@settings(max_examples=300)
@given(st.integers(0, 10**6))
def test_bars_and_room_are_kept_and_no_deal_fills_more_places(seed):
    random = np.random.default_rng(seed)
    n_coders, needs = random.integers(1, 8), random.integers(4, size=random.integers(30)).tolist()
    bars = random.random((len(needs), n_coders)) < random.random(n_coders)
    barred = {unit: set(np.flatnonzero(row).tolist()) for unit, row in enumerate(bars)}
    limits = random.integers(2 * sum(needs) // n_coders + 1, size=n_coders).tolist()
    room = [None if random.random() < 0.2 else most for most in limits]

    plan = deal(needs, n_coders, barred=barred, room=room, seed=seed)

    shares = Counter(chain(*plan))
    for unit, coders in enumerate(plan):
        assert len(coders) == len(set(coders) - barred[unit]) <= needs[unit]
    assert all(most is None or shares[coder] <= most for coder, most in enumerate(room))
    assert shares.total() == most_places(needs, barred, room)


def test_tie_breaks_are_shared_equally_among_those_who_have_not_seen_the_unit():
    first = deal([2] * 600, 6)

    assert spread(deal([1] * 600, 6, barred=dict(enumerate(first)), seed=1), 6, 1) <= 2


@pytest.mark.parametrize("options", [{"barred": {0: [2]}}, {"barred": {-1: [0]}}, {"room": [1]}])
def test_bars_and_room_must_fit_the_units_and_the_team(options):
    with pytest.raises(ValueError, match="2 coders"):
        deal([1], 2, **options)
