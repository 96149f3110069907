import subprocess
import sys
from functools import partial

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import scoring
from scoring import Ratings
from tests.scoring import cases

COEFFICIENTS = {
    "percent_agreement": scoring.percent_agreement,
    "fleiss_kappa": scoring.fleiss_kappa,
    "cohen_kappa": scoring.cohen_kappa,
    "cohen_kappa_linear": partial(scoring.cohen_kappa, weights="linear"),
    "cohen_kappa_quadratic": partial(scoring.cohen_kappa, weights="quadratic"),
    **{f"alpha_{level}": partial(scoring.alpha, level=level) for level in scoring.LEVELS},
}
CASES = [case for case in cases.load("agreement") if not case.get("multi")]
SCALE = [1, 2, 3, 4]


@st.composite
def matrices(draw, coders=st.integers(2, 5)):  # noqa: B008
    units = draw(st.integers(1, 15))
    row = st.lists(st.sampled_from([*SCALE, None]), min_size=units, max_size=units)
    return [draw(row) for _ in range(draw(coders))]


@pytest.mark.parametrize(
    ("case", "key"),
    [
        pytest.param(case, key, id=f"{case['name']}-{key}")
        for case in CASES
        for key in COEFFICIENTS
        if key in case["expected"]
    ],
)
def test_coefficients_equal_the_reference_values(case, key):
    estimate = COEFFICIENTS[key](Ratings.from_matrix(case["matrix"], categories=case["categories"]))

    if case["expected"][key] is None:
        assert (estimate.value, estimate.low, estimate.high) == (None, None, None)
        assert estimate.reason
    else:
        assert estimate.value == pytest.approx(case["expected"][key], abs=1e-9)
        assert estimate.low <= estimate.value <= estimate.high


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_coincidence_matrices_equal_the_reference_values(case):
    ratings = Ratings.from_matrix(case["matrix"], categories=case["categories"])

    found = scoring.coincidence_matrix(ratings)

    np.testing.assert_allclose(found, case["expected"]["coincidence"], atol=1e-9)


@given(matrices(), st.sampled_from(scoring.LEVELS))
def test_alpha_equals_the_krippendorff_package(matrix, level):
    found = scoring.alpha(Ratings.from_matrix(matrix, categories=SCALE), level, confidence=None)

    data = np.array(matrix, dtype=float)
    pairable = data[:, (~np.isnan(data)).sum(axis=0) > 1]
    if len(set(pairable[~np.isnan(pairable)])) < 2:
        assert found.value is None
    else:
        expected = krippendorff.alpha(data, value_domain=SCALE, level_of_measurement=level)
        assert found.value == pytest.approx(expected, abs=1e-9)


@given(matrices())
def test_each_pair_is_judged_on_the_units_that_both_coded(matrix):
    ratings = Ratings.from_matrix(matrix, categories=SCALE)

    for pair in scoring.coder_pairs(ratings, level="ordinal", confidence=None):
        shared = np.array([matrix[coder] for coder in pair.coders], dtype=float)
        shared = shared[:, ~np.isnan(shared).any(axis=0)]
        assert pair.n == shared.shape[1]
        if len(np.unique(shared)) < 2:
            assert (pair.cohen_kappa.value, pair.alpha.value) == (None, None)
        else:
            alpha = krippendorff.alpha(shared, value_domain=SCALE, level_of_measurement="ordinal")
            assert pair.alpha.value == pytest.approx(alpha, abs=1e-9)
            assert pair.cohen_kappa.value == pytest.approx(cohen_kappa_score(*shared), abs=1e-9)


@given(matrices(coders=st.just(2)), st.randoms(), st.sampled_from(list(COEFFICIENTS)))
def test_the_order_of_rows_changes_neither_a_value_nor_its_interval(matrix, random, key):
    rows = [(u, c, label) for c, row in enumerate(matrix) for u, label in enumerate(row)]
    random.shuffle(rows)
    rows.sort(key=lambda row: row[1])
    frame = pd.DataFrame(rows, columns=["unit", "coder", "label"])

    shuffled = COEFFICIENTS[key](Ratings.from_long(frame, categories=SCALE))

    assert shuffled == COEFFICIENTS[key](Ratings.from_matrix(matrix, categories=SCALE))


def test_pairwise_is_a_symmetric_table_named_by_coder():
    frame = pd.DataFrame(
        [[1, 1, 0, 0, 0, 0, 0, 0, 0, 0], [0, 1, 1, 0, 0, 1, 0, 1, 0, 0], [None] * 10],
        index=["a", "b", "idle"],
    )

    table = scoring.pairwise(Ratings.from_matrix(frame), "cohen_kappa")

    assert table.loc["a", "b"] == table.loc["b", "a"] == pytest.approx(1 / 11)
    assert table.loc["idle"].isna().all()


def test_perfect_agreement_on_few_units_is_not_reported_as_certain():
    estimate = scoring.alpha(Ratings.from_matrix([[0, 1] * 5] * 2))

    assert estimate.value == estimate.high == 1
    assert estimate.low < 0.8


def test_intervals_cover_the_true_alpha_about_as_often_as_they_say():
    random, covered = np.random.default_rng(1), 0
    for _ in range(400):
        # Coders who copy the truth with probability p, and otherwise guess, have alpha = p^2.
        truth, guesses = random.integers(3, size=100), random.integers(3, size=(3, 100))
        matrix = np.where(random.random((3, 100)) < 0.8, truth, guesses)
        estimate = scoring.alpha(Ratings.from_matrix(matrix))
        covered += estimate.low <= 0.64 <= estimate.high

    assert 0.92 <= covered / 400 <= 0.98


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: scoring.alpha(Ratings.from_matrix([["lo", "hi"]] * 2), "ordinal"), "order"),
        (lambda: scoring.alpha(Ratings.from_matrix([["lo", "hi"]] * 2), "interval"), "numbers"),
        (lambda: scoring.alpha(Ratings.from_matrix([[-1, 1]] * 2), "ratio"), "negative"),
        (lambda: scoring.cohen_kappa(Ratings.from_matrix([[0, 1]] * 3)), "two coders"),
        (lambda: Ratings.from_matrix([["a", "b"]], categories=["a"]), "not among"),
        (lambda: Ratings.from_matrix([[1, 2], [1]]), "one cell a unit"),
        (
            lambda: Ratings.from_long(pd.DataFrame({"unit": 1, "coder": "a", "label": [0, 1]})),
            "two labels",
        ),
    ],
)
def test_input_that_would_give_a_wrong_figure_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_importing_the_library_loads_no_heavy_package():
    code = "import sys, scoring; print({'django', 'pandas', 'sklearn'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
