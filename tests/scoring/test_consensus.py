import math
import statistics
import tracemalloc
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoring
from scoring import Ratings
from tests.scoring.test_agreement import SCALE, matrices
from tests.scoring.test_diagnosis import simulated

RULES = [
    scoring.majority_vote,
    scoring.unanimous_vote,
    scoring.median_vote,
    scoring.mean_vote,
    scoring.dawid_skene,
]
TIE = "tie"


def outcomes(vote):
    return [TIE if tied else label for label, tied in zip(vote.labels, vote.tied, strict=True)]


def by_unit(matrix):
    return [[label for label in unit if label is not None] for unit in zip(*matrix, strict=True)]


@pytest.mark.parametrize("rule", RULES)
@given(matrices(), st.integers(0, 4))
def test_every_rule_counts_the_votes_and_waits_for_enough(rule, matrix, min_votes):
    vote = rule(Ratings.from_matrix(matrix, categories=SCALE), min_votes=min_votes)

    for at, labels in enumerate(by_unit(matrix)):
        assert vote.votes[at] == len(labels)
        assert vote.top_votes[at] == max(Counter(labels).values(), default=0)
        if len(labels) < max(min_votes, 1):
            assert (vote.winner[at], vote.tied[at]) == (-1, False)
    assert (vote.winner[vote.tied] == -1).all()


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("categories", [[], SCALE])
@pytest.mark.parametrize("matrix", [[], [[None, None]]])
def test_every_rule_works_without_labels(rule, categories, matrix):
    vote = rule(Ratings.from_matrix(matrix, categories=categories))

    assert outcomes(vote) == [None] * len(by_unit(matrix))


def test_disagreement_is_no_tie_under_unanimity():
    ratings = Ratings.from_matrix(["aaa", "aba", ["a", None, "b"]])

    assert outcomes(scoring.unanimous_vote(ratings)) == ["a", None, None]


def median_position(positions):
    low, high = statistics.median_low(positions), statistics.median_high(positions)
    return low if low == high else None


def mean_position(positions):
    mean = Fraction(sum(positions), len(positions))
    return None if mean.denominator == 2 else round(mean)


@pytest.mark.parametrize(
    ("rule", "centre"), [(scoring.median_vote, median_position), (scoring.mean_vote, mean_position)]
)
@given(matrices(), st.permutations(SCALE), st.sets(st.sampled_from(SCALE)))
def test_votes_on_a_scale_equal_a_plain_count(rule, centre, matrix, order, off_scale):
    scale = [category for category in order if category not in off_scale]

    def expected(labels):
        aside = [label for label in labels if label in off_scale]
        if 2 * len(aside) > len(labels):
            first, *others = statistics.multimode(aside)
            return TIE if others else first
        if 2 * len(aside) == len(labels):
            return TIE if labels else None
        at = centre([scale.index(label) for label in labels if label in scale])
        return TIE if at is None else scale[at]

    vote = rule(Ratings.from_matrix(matrix, categories=order), off_scale=off_scale)

    assert outcomes(vote) == [expected(labels) for labels in by_unit(matrix)]


def test_a_mean_steps_over_an_off_scale_category():
    ratings = Ratings.from_matrix([["lo"], ["hi"], ["na"]], categories=["lo", "na", "mid", "hi"])

    assert outcomes(scoring.mean_vote(ratings, off_scale=["na"])) == ["mid"]


@pytest.mark.parametrize("rule", [scoring.median_vote, scoring.mean_vote])
def test_words_have_no_middle_until_they_are_put_in_order(rule):
    with pytest.raises(ValueError, match="order"):
        rule(Ratings.from_matrix([["lo"], ["hi"]]))


@pytest.mark.parametrize("how", ["median", "mean"])
@given(matrices(), st.permutations(SCALE))
def test_a_central_number_goes_by_value_not_by_position(how, matrix, order):
    found = scoring.central_number(Ratings.from_matrix(matrix, categories=order), how)

    expected = [getattr(statistics, how)(unit) if unit else math.nan for unit in by_unit(matrix)]
    assert found.tolist() == pytest.approx(expected, nan_ok=True)


def test_equal_numbers_have_exactly_that_mean():
    assert scoring.central_number(Ratings.from_matrix([[0.1]] * 3), "mean").tolist() == [0.1]


def test_a_hundred_thousand_distinct_numbers_need_little_memory():
    matrix = np.random.default_rng(0).random((3, 50_000))
    matrix[1] = matrix[0]
    ratings = Ratings.from_matrix(matrix)

    tracemalloc.start()
    medians, vote = scoring.central_number(ratings, "median"), scoring.majority_vote(ratings)
    unanimous, peak = scoring.unanimous_vote(ratings), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert medians.tolist() == vote.labels.tolist() == matrix[0].tolist()
    assert (unanimous.winner == -1).all()
    assert peak < 100 * 2**20


def test_each_label_of_a_set_is_decided_alone():
    matrix = [
        [{"a", "b"}, set(), {"a"}, None],
        [{"b", "c"}, set(), {"a", "b"}, None],
        [{"a", "c"}, {"a"}, None, None],
    ]

    vote = scoring.by_label(Ratings.from_matrix(matrix), scoring.majority_vote)

    assert vote.winner == [{"a", "b", "c"}, frozenset(), None, None]
    assert vote.tied.tolist() == [False, False, True, False]
    assert vote.votes.tolist() == [3, 3, 2, 0]
    assert outcomes(vote.by_label["a"]) == [True, False, True, None]


@pytest.mark.parametrize("rule", RULES)
def test_none_applies_can_win_when_nobody_chose_any_label(rule):
    ratings = Ratings.from_matrix([[set(), set()], [set(), None]])

    vote = scoring.by_label(ratings, partial(rule, min_votes=2))

    assert (vote.winner, vote.by_label) == ([frozenset(), None], {})


def test_dawid_skene_beats_the_vote_on_crowd_labels(data):
    folder = data / "truth_inference" / "rte"
    ratings = Ratings.from_long(pd.read_csv(folder / "labels.csv"))
    gold = pd.read_csv(folder / "gold_labels.csv", index_col="unit")["label"][ratings.units]

    vote, fitted = scoring.majority_vote(ratings), scoring.dawid_skene(ratings)

    assert (len(vote.ties), (vote.labels == gold).sum()) == (65, 685)
    assert (fitted.labels == gold).mean() == 0.9275
    assert (fitted.converged, fitted.iterations) == (True, 27)


def test_dawid_skene_equals_the_recipe_in_plain_loops():
    matrix = simulated(1, n=60, skill=(0.9, 0.7, 0.5, 0.2), per_unit=3)
    labels = [(c, u, int(label)) for (c, u), label in np.ndenumerate(matrix) if label == label]

    def error_rates(belief):
        counts = np.zeros((4, 3, 3))
        for coder, unit, label in labels:
            counts[coder, :, label] += belief[unit]
        counts = np.maximum(counts, 1e-10)
        return counts / counts.sum(axis=2, keepdims=True)

    belief = np.array([(matrix == label).sum(axis=0) for label in range(3)]).T / 3
    for _ in range(5):
        rates, belief = error_rates(belief), np.tile(belief.mean(axis=0), (60, 1))
        for coder, unit, label in labels:
            belief[unit] *= rates[coder, :, label]
        belief /= belief.sum(axis=1, keepdims=True)

    fitted = scoring.dawid_skene(Ratings.from_matrix(matrix), max_iterations=5)

    assert fitted.probabilities == pytest.approx(belief, abs=1e-8)
    assert fitted.priors == pytest.approx(belief.mean(axis=0), abs=1e-8)
    assert fitted.confusion == pytest.approx(error_rates(belief), abs=1e-8)
    assert (fitted.converged, fitted.iterations) == (False, 5)


def test_two_coders_who_disagree_on_their_only_unit_are_tied():
    fitted = scoring.dawid_skene(Ratings.from_matrix([["b"], ["c"]], categories="abc"))

    assert outcomes(fitted) == [TIE]
    assert fitted.probabilities.tolist() == [[0, 0.5, 0.5]]


@pytest.mark.parametrize("seed", range(20))
def test_rounding_never_breaks_a_tie_between_mirror_images(seed):
    # Exchanging the two categories, and the coders of each pair, gives the same data again.
    random = np.random.default_rng(seed)
    half, split = random.integers(2, size=(6, 12)), random.integers(2, size=(3, 4))
    matrix = np.hstack([np.vstack([split, 1 - split]), half, 1 - np.roll(half, 3, axis=0)])

    assert scoring.dawid_skene(Ratings.from_matrix(matrix)).tied[:4].all()


def test_dawid_skene_leaves_undefined_what_it_has_no_evidence_for():
    matrix = [["a", "b", None], ["a", None, None], [None] * 3, [None, "b", None]]

    fitted = scoring.dawid_skene(Ratings.from_matrix(matrix, categories=["unused", "a", "b"]))

    assert outcomes(fitted) == ["a", "b", None]
    assert np.isnan(fitted.probabilities[2]).all()
    assert fitted.priors == pytest.approx([0, 0.5, 0.5])
    assert np.isnan(fitted.confusion).all(axis=2).tolist() == [
        [True, False, False],
        [True, False, True],
        [True, True, True],
        [True, True, False],
    ]
