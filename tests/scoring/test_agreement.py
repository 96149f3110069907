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
from statsmodels.stats.inter_rater import cohens_kappa

import scoring
from scoring import Ratings
from tests.scoring import cases

COEFFICIENTS = {
    "percent_agreement": scoring.percent_agreement,
    "fleiss_kappa": scoring.fleiss_kappa,
    "scott_pi": scoring.scott_pi,
    "gwet_ac1": scoring.gwet_ac1,
    "brennan_prediger": scoring.brennan_prediger,
    "cohen_kappa": scoring.cohen_kappa,
    "cohen_kappa_linear": partial(scoring.cohen_kappa, weights="linear"),
    "cohen_kappa_quadratic": partial(scoring.cohen_kappa, weights="quadratic"),
    **{f"alpha_{level}": partial(scoring.alpha, level=level) for level in scoring.LEVELS},
}
CASES = cases.load("agreement")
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


@pytest.mark.parametrize(
    "case", [c for c in CASES if not c.get("multi")], ids=lambda case: case["name"]
)
def test_coincidence_matrices_equal_the_reference_values(case):
    ratings = Ratings.from_matrix(case["matrix"], categories=case["categories"])

    found = scoring.coincidence_matrix(ratings)

    np.testing.assert_allclose(found, case["expected"]["coincidence"], atol=1e-9)


@given(matrices(), st.sampled_from(scoring.LEVELS[:4]))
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
        (lambda: Ratings.from_matrix([[1, 2], ["1", "2"]]), "mix numbers and text"),
        (lambda: Ratings.from_matrix([["a", ""], ["a", "b"]]), "None for a missing label"),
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


def test_every_reference_value_is_checked():
    apart = {"coincidence", "cohen_kappa_z", "cohen_kappa_p"}

    assert {key for case in CASES for key in case["expected"]} == {*COEFFICIENTS, *apart}


@pytest.mark.parametrize(
    "case", [c for c in CASES if "cohen_kappa_z" in c["expected"]], ids=lambda case: case["name"]
)
def test_kappas_z_and_p_equal_the_reference_values(case):
    kappa = scoring.cohen_kappa(Ratings.from_matrix(case["matrix"], categories=case["categories"]))

    assert kappa.z == pytest.approx(case["expected"]["cohen_kappa_z"], abs=1e-9)
    p = case["expected"]["cohen_kappa_p"]
    assert kappa.p == (p and pytest.approx(p, rel=1e-9, abs=0))


@pytest.mark.parametrize("weights", ["linear", "quadratic"])
def test_weighted_kappas_z_equals_statsmodels(weights):
    table = np.array([[9, 3, 1], [2, 7, 4], [0, 5, 11]])
    matrix = np.repeat(np.indices((3, 3)).reshape(2, -1), table.ravel(), axis=1)

    kappa = scoring.cohen_kappa(Ratings.from_matrix(matrix), weights)

    assert kappa.z == pytest.approx(cohens_kappa(table, wt=weights).z_value, abs=1e-9)


def test_weighted_ac2_and_brennan_prediger_equal_a_calculation_by_hand():
    # Linear credits on three categories are 1, 1/2 and 0, and sum to 5 over the nine pairs.
    # The units earn 1, 1/2, 0 and 1, so p_a = 5/8.
    # The categories' shares are 1/2, 1/8 and 3/8, so the sum of p(1 - p) is 19/32.
    ratings = Ratings.from_matrix([[1, 1, 1, 3], [1, 2, 3, 3]])
    chance = 5 / 6 * 19 / 32

    assert scoring.gwet_ac2(ratings, "linear").value == pytest.approx(
        (5 / 8 - chance) / (1 - chance)
    )
    assert scoring.brennan_prediger(ratings, "linear").value == pytest.approx(
        (5 / 8 - 5 / 9) / (4 / 9)
    )


@given(matrices(), st.randoms(), st.sampled_from(["alpha_ordinal", "fleiss_kappa", "gwet_ac1"]))
def test_reordering_coders_and_renaming_categories_changes_nothing(matrix, random, key):
    names = dict(zip(SCALE, ["never", "rarely", "often", "always"], strict=True))
    renamed = [[names.get(label) for label in row] for row in random.sample(matrix, len(matrix))]

    found = COEFFICIENTS[key](Ratings.from_matrix(renamed, categories=names.values()))

    assert found == COEFFICIENTS[key](Ratings.from_matrix(matrix, categories=SCALE))


@pytest.fixture(scope="module")
def measurements():
    random = np.random.default_rng(2)
    return np.rint(np.abs(random.normal(500, 150, 6000) + random.normal(0, 60, (2, 6000))))


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
def test_a_thousand_distinct_values_give_the_alpha_of_the_definition(measurements, level):
    values = measurements
    if level == "ordinal":
        values = pd.Series(values.ravel()).rank().to_numpy().reshape(2, -1)

    def distance(c, k):
        scale = np.maximum(c + k, 1) if level == "ratio" else 1
        return c != k if level == "nominal" else ((c - k) / scale) ** 2

    distinct, times = np.unique(values, return_counts=True)
    expected = times @ distance(distinct[:, None], distinct) @ times / (12_000 * 11_999)

    found = scoring.alpha(Ratings.from_matrix(measurements), level)

    assert found.value == pytest.approx(1 - distance(*values).mean() / expected, abs=1e-9)
    if (
        level == "interval"
    ):  # for two coders it is a correlation, with the error (1 - r^2) / sqrt(n)
        width = 2 * 1.96 * (1 - found.value**2) / 6000**0.5
        assert found.high - found.low == pytest.approx(width, rel=0.15)


def test_a_large_crowd_has_the_same_pairs_as_two_of_its_coders_alone(measurements):
    matrix = np.full((400, 6000), np.nan)
    matrix[[7, 300]] = measurements // 200

    table = scoring.pairwise(Ratings.from_matrix(matrix))

    assert table.loc[300, 7] == pytest.approx(cohen_kappa_score(*(measurements // 200)), abs=1e-9)
    assert table.count().sum() == 2


def test_mappings_mixed_sets_and_ordered_categoricals_are_read_as_meant():
    mixed = Ratings.from_matrix(
        {"ann": ["a", ("a", "b"), "b"], "bob": ["a", np.array(["b", "a"]), ["b"]]}
    )
    label = pd.Categorical(["low", "high"], ["low", "mid", "high"], ordered=True)

    ordered = Ratings.from_long(pd.DataFrame({"unit": 1, "coder": ["a", "b"], "label": label}))

    assert (mixed.coders, scoring.alpha(mixed, "masi").value) == (["ann", "bob"], 1)
    assert (ordered.categories, ordered.ordered) == (["low", "mid", "high"], True)
