from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import (
    Ratings,
    allocate,
    combined_probability,
    document_split,
    majority_vote,
    ranks_within,
    seeded_order,
)
from tests.scoring.test_agreement import SCALE, matrices


@given(matrices())
def test_the_winner_is_the_one_category_with_most_votes(matrix):
    vote = majority_vote(Ratings.from_matrix(matrix, categories=SCALE))

    for unit, column in enumerate(zip(*matrix, strict=True)):
        ranked = Counter(label for label in column if label is not None).most_common()
        tied = len(ranked) > 1 and ranked[0][1] == ranked[1][1]
        assert vote.labels[unit] == (ranked[0][0] if ranked and not tied else None)
        assert (unit in vote.ties) == tied


def test_a_minimum_of_votes_leaves_lone_labels_undecided():
    vote = majority_vote(Ratings.from_matrix([["a", "a"], ["a", None]]), min_votes=2)

    assert vote.labels.tolist() == ["a", None]
    assert vote.ties == []


def test_a_seed_gives_the_same_order_in_every_release():
    assert seeded_order(10, seed=0).tolist() == [2, 8, 4, 9, 1, 6, 7, 3, 0, 5]


def test_documents_fall_into_splits_by_their_shares():
    shares = {"train": 60, "dev": 20, "test": 20}

    counts = Counter(document_split(str(number), shares) for number in range(10_000))

    assert {name: n / 100 for name, n in counts.items()} == pytest.approx(shares, abs=1.5)


@pytest.mark.parametrize(
    ("populations", "total", "options", "expected"),
    [
        ([500, 300, 200], 100, {}, [50, 30, 20]),
        ([530, 260, 210], 10, {}, [5, 3, 2]),
        ([1000, 10, 1, 0], 20, {}, [17, 2, 1, 0]),
        ([1000, 10, 10], 3, {}, [1, 1, 1]),
        ([10, 1000, 20], 5, {}, [1, 2, 2]),
        ([1000, 100, 5], 65, {"equal": True}, [30, 30, 5]),
        ([500, 300, 200], 100, {"already": [0, 0, 60]}, [25, 15, 60]),
        ([6_000_000, 4_000_000], 1_000_000, {}, [600_000, 400_000]),
        ([], 0, {}, []),
    ],
)
def test_allocations_worked_by_hand(populations, total, options, expected):
    assert allocate(populations, total, **options) == expected


@given(st.lists(st.integers(0, 60), max_size=8), st.booleans(), st.data())
def test_an_allocation_adds_up_within_its_limits(populations, equal, data):
    already = [data.draw(st.integers(0, size // 2)) for size in populations]
    least = [max(drawn, min(size, 1)) for size, drawn in zip(populations, already, strict=True)]
    total = data.draw(st.integers(sum(least), sum(populations)))

    sizes = allocate(populations, total, equal=equal, already=already)

    assert sum(sizes) == total
    assert all(low <= n <= high for low, n, high in zip(least, sizes, populations, strict=True))
    if equal:
        could_give = [n for n, low in zip(sizes, least, strict=True) if n > low]
        could_take = [n for n, high in zip(sizes, populations, strict=True) if n < high]
        assert max(could_give, default=0) <= min(could_take, default=total) + 1


@pytest.mark.parametrize(
    ("total", "already", "message"),
    [(31, None, "the 30 units"), (2, None, "all 3 strata"), (5, [6, 0, 0], "already drawn")],
)
def test_an_impossible_allocation_says_why(total, already, message):
    with pytest.raises(ValueError, match=message):
        allocate([10, 10, 10], total, already=already)


@given(st.lists(st.integers(-1, 3), max_size=40), st.integers(0, 99))
def test_each_stratum_keeps_the_seeded_order_of_the_whole(strata, seed):
    expected, seen = [0] * len(strata), Counter()
    for item in seeded_order(len(strata), seed=seed):
        expected[item] = seen[strata[item]]
        seen[strata[item]] += 1

    assert ranks_within(np.array(strata, dtype=np.int64), seed=seed).tolist() == expected


def test_independent_samples_combine_and_a_lone_probability_is_kept_exactly():
    found = combined_probability(np.array([[0.5, 0.1, np.nan, 0.3, 0], [0.5, 0, 1e-20, 1, np.nan]]))

    assert found[:4].tolist() == [0.75, 0.1, 1e-20, 1]
    assert np.isnan(found[4])
