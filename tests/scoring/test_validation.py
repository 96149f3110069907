import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from scoring import FAILED, validate

CATEGORIES = ["neg", "neu", "pos"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1, max_size=30))
def test_figures_equal_scikit_learn(pairs):
    truth, predicted = np.array(pairs).T

    found = validate(truth, predicted, CATEGORIES, level="ordinal")

    labels = {"labels": [0, 1, 2]}
    assert found.confusion.tolist() == metrics.confusion_matrix(truth, predicted, **labels).tolist()
    assert found.accuracy.value == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert found.macro_f1.value == pytest.approx(
        metrics.f1_score(truth, predicted, average="macro")
    )
    expected = metrics.precision_recall_fscore_support(
        truth, predicted, zero_division=np.nan, **labels
    )
    ours = [[c.precision.value, c.recall.value, c.f1.value] for c in found.by_category]
    np.testing.assert_allclose(np.array(ours, dtype=float).T, expected[:3])
    if len(np.unique(pairs)) > 1:
        alpha = krippendorff.alpha([truth, predicted], level_of_measurement="ordinal")
        assert found.alpha.value == pytest.approx(alpha, abs=1e-9)
        assert found.kappa.value == pytest.approx(metrics.cohen_kappa_score(truth, predicted))
    else:
        assert (found.kappa.value, found.alpha.value) == (None, None)


def test_a_large_table_gives_its_known_figures():
    counts = [17_437, 608, 9_400, 1_198]

    found = validate(
        np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts), ["no", "yes"]
    )

    yes = found.by_category[1]
    figures = [found.accuracy, found.baseline, yes.recall, yes.precision, yes.f1, found.kappa]
    assert [round(f.value, 4) for f in figures] == [0.6506, 0.63, 0.113, 0.6633, 0.1932, 0.0957]
    # At this size the interval is the normal one: 1.96 * sqrt(0.6506 * 0.3494 / 28643).
    assert (found.accuracy.high - found.accuracy.low) / 2 == pytest.approx(0.00552, rel=0.06)


def test_a_failed_prediction_is_wrong_but_is_no_category():
    found = validate([0, 0, 1, 1], [0, FAILED, 1, 1], ["no", "yes"])

    assert found.confusion.tolist() == [[1, 0], [0, 2]]
    assert found.failed.tolist() == [1, 0]
    assert (found.accuracy.value, found.accuracy_answered.value) == (0.75, 1)
    assert (found.by_category[0].recall.value, found.by_category[0].precision.value) == (0.5, 1)
    assert (found.kappa.value, found.kappa.n, found.alpha.value) == (1, 3, 1)


def test_tied_units_earn_the_share_of_votes_for_the_prediction():
    found = validate([0, 1], [0, 1], ["no", "yes"], tie_shares=[0.5, 0])

    assert (found.accuracy.value, found.accuracy_with_ties.value) == (1, 2.5 / 4)


def test_without_units_every_figure_says_why_it_is_undefined():
    found = validate([], [], CATEGORIES)

    assert found.accuracy.value is None
    assert "no unit in common" in found.macro_f1.reason


def test_weighted_figures_equal_scikit_learns():
    dice = np.random.default_rng(1)
    truth, weights = dice.integers(3, size=200), dice.choice([1.0, 2.5, 40], size=200)
    given = np.where(dice.random(200) < 0.5 + weights / 100, truth, dice.integers(3, size=200))

    found = validate(truth, given, "abc", weights=weights)

    sides = {"sample_weight": weights}
    assert found.accuracy.value == pytest.approx(metrics.accuracy_score(truth, given, **sides))
    assert found.kappa.value == pytest.approx(metrics.cohen_kappa_score(truth, given, **sides))
    assert [c.f1.value for c in found.by_category] == pytest.approx(
        metrics.f1_score(truth, given, average=None, **sides)
    )
    assert found.baseline.value == pytest.approx(np.bincount(truth, weights).max() / weights.sum())
    assert found.confusion.tolist() == metrics.confusion_matrix(truth, given).tolist()


def test_a_weighted_interval_covers_the_frames_accuracy():
    dice, rates, weights = (
        np.random.default_rng(2),
        np.repeat([0.5, 0.95], 30),
        np.repeat([1, 9], 30),
    )
    samples = [(dice.random(60) > rates).astype(int) for _ in range(200)]

    found = [validate([0] * 60, wrong, "ab", weights=weights).accuracy for wrong in samples]

    assert np.mean([e.low <= 0.905 <= e.high for e in found]) >= 0.93
    assert np.mean([e.high - e.low for e in found]) < 0.25
