from collections import Counter

import pytest
from hypothesis import given

from scoring import Ratings, document_split, majority_vote, seeded_order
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
