"""Agreement where units had unequal chances, or were drawn as whole documents."""

from dataclasses import replace

import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoring
from scoring import Ratings
from tests.scoring.test_agreement import SCALE, matrices
from tests.scoring.test_diagnosis import reference_alpha, simulated

TRUE_ALPHA = 8 / 15  # the chance that both coders know: E[skill^2], for Beta(1, 1/2)


def documents(random, n_documents, length):
    """Two coders who guess on a share of units that differs widely between documents."""
    cluster = np.repeat(np.arange(n_documents), length)
    skill = random.beta(1, 0.5, n_documents)[cluster]
    truth, guesses = random.integers(3, size=len(cluster)), random.integers(3, size=(2, len(skill)))
    labels = np.where(random.random(guesses.shape) < skill, truth, guesses)
    coder, unit = np.indices(labels.shape).reshape(2, -1)
    return Ratings(unit, coder, labels.ravel(), range(len(skill)), "ab", range(3), True, cluster)


def width(estimate):
    return estimate.high - estimate.low


def covers(estimate, value):
    return estimate.low <= value <= estimate.high


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_a_weight_counts_like_copies_of_the_unit(level):
    matrix = simulated(1, n=80)
    matrix[np.random.default_rng(1).random(matrix.shape) < 0.4] = np.nan
    weights, labels = np.arange(80) % 5 + 1, (~np.isnan(matrix)).sum(axis=0)
    copied = krippendorff.alpha(np.repeat(matrix, weights, axis=1), level_of_measurement=level)
    # Alpha has the factor (n - 1) / n, and copies add to n where weights of mean 1 do not.
    n_copied = (weights * labels)[labels >= 2].sum()
    n = n_copied / weights[labels >= 2].mean()

    found = scoring.alpha(Ratings.from_matrix(matrix), level, weights=weights)

    assert 1 - found.value == pytest.approx((1 - copied) * (1 - 1 / n) / (1 - 1 / n_copied))
    assert found.n == (labels >= 2).sum()


@given(matrices(), st.floats(0.01, 1e6))
def test_equal_weights_and_documents_of_one_unit_change_nothing(matrix, weight):
    ratings = Ratings.from_matrix(matrix, categories=SCALE)
    plain, n = scoring.alpha(ratings), len(ratings.units)

    assert scoring.alpha(ratings, weights=[weight] * n) == plain
    assert scoring.alpha(replace(ratings, clusters=np.arange(n))) == plain


def test_a_unit_without_a_weight_is_left_out():
    matrix = simulated(2, n=60)

    found = scoring.alpha(Ratings.from_matrix(matrix), weights=[np.nan, 0, 4] * 20)

    assert (found.value, found.n) == (reference_alpha(matrix[:, 2::3]), 20)


@pytest.mark.parametrize("weights", [[1], [1, -1], [1, np.inf]])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        scoring.alpha(Ratings.from_matrix([[0, 1], [0, 0]]), weights=weights)


def test_a_few_heavy_units_make_the_interval_as_wide_as_theirs():
    matrix = simulated(3, n=3000)

    weighted = scoring.alpha(Ratings.from_matrix(matrix), weights=[1e6] * 150 + [1] * 2850)

    assert width(weighted) == pytest.approx(
        width(scoring.alpha(Ratings.from_matrix(matrix[:, :150]))), rel=0.15
    )


@pytest.mark.parametrize("n", [300, 3000])
@pytest.mark.parametrize(
    "coefficient",
    [
        scoring.alpha,
        scoring.fleiss_kappa,
        scoring.percent_agreement,
        lambda ratings: scoring.alpha(ratings, weights=np.full(len(ratings.units), 3)),
        lambda ratings: scoring.by_category(ratings)[0].alpha,
        lambda ratings: scoring.confused_pairs(ratings, limit=1)[0].alpha_if_merged,
        lambda ratings: scoring.alpha_by_group(ratings, {"": range(len(ratings.units) // 2)})[""],
    ],
)
def test_copies_of_a_unit_in_one_document_add_no_precision(coefficient, n):
    matrix = simulated(4, n=n)
    copied = Ratings.from_matrix(np.repeat(matrix, 9, axis=1))

    found = coefficient(replace(copied, clusters=np.arange(9 * n) // 9))

    assert found.value == pytest.approx(coefficient(copied).value)
    assert width(found) == pytest.approx(width(coefficient(Ratings.from_matrix(matrix))), rel=0.15)


def test_intervals_over_documents_cover_where_those_over_units_do_not():
    random = np.random.default_rng(0)
    studies = [documents(random, 40, 25) for _ in range(200)]

    by_document = [covers(scoring.alpha(study), TRUE_ALPHA) for study in studies]
    by_unit = [covers(scoring.alpha(replace(s, clusters=None)), TRUE_ALPHA) for s in studies]

    assert 0.91 < np.mean(by_document) < 0.99
    assert np.mean(by_unit) < 0.75


def test_one_document_gives_a_value_but_no_interval():
    matrix = simulated(5)
    ratings = replace(Ratings.from_matrix(matrix), clusters=np.full(200, 7))

    found = scoring.alpha(ratings)

    assert (found.value, found.low, found.high) == (reference_alpha(matrix), None, None)
    assert scoring.probability_above(ratings) == {0.667: None, 0.8: None}


def test_dropping_a_category_keeps_units_and_coders_in_place():
    ratings = Ratings.from_matrix(
        [["na", "lo", "hi"], ["na", "na", "lo"]], categories=["lo", "na", "hi"]
    )

    left = ratings.without(["na"])

    assert left.categories == ["lo", "hi"]
    assert left.matrix([0, 1, 2]).tolist() == [[-1, -1], [0, -1], [1, 0]]
    with pytest.raises(ValueError, match="not among the categories"):
        ratings.without(["n/a"])


def test_recoding_gives_the_alpha_of_the_merged_labels():
    matrix = simulated(6, per_unit=3)
    ratings = Ratings.from_matrix(matrix)

    merged = ratings.recoded(np.array([1, 0, 1]), ["middle", "end"])

    assert scoring.alpha(merged).value == reference_alpha(matrix % 2)
    with pytest.raises(ValueError, match="needs a position"):
        ratings.recoded(np.array([0, 1, 2]), ["a", "b"])


def test_off_scale_units_leave_ordinal_alpha_and_no_other_figure():
    sides = np.random.default_rng(7).integers(4, size=(2, 120))
    sides[1, :60], sides[1, -5:] = sides[0, :60], scoring.FAILED
    on_scale = sides[:, ((sides != 1) & (sides != scoring.FAILED)).all(axis=0)]
    names = ["low", "na", "middle", "high"]

    found = scoring.validate(*sides, names, level="ordinal", off_scale=["na"])

    nominal = scoring.validate(*sides, names)
    assert found.alpha.value == reference_alpha(on_scale, "ordinal")
    assert found.alpha.n == on_scale.shape[1]
    assert (found.accuracy, found.kappa) == (nominal.accuracy, nominal.kappa)
    assert scoring.validate(*sides, names, off_scale=["na"]).alpha == nominal.alpha


def test_alpha_says_so_when_every_unit_is_off_scale():
    found = scoring.validate([0, 2], [2, 1], ["lo", "hi", "na"], level="ordinal", off_scale=["na"])

    assert (found.alpha.value, found.alpha.n) == (None, 0)
    assert "on the scale" in found.alpha.reason
