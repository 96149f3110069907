import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

import scoring
from scoring import Ratings


def simulated(seed, n=200, skill=(0.8,) * 4, per_unit=None):
    """Coders who know the answer with the chance `skill`, and otherwise guess among three."""
    random = np.random.default_rng(seed)
    shape = (len(skill), n)
    knows = random.random(shape) < np.array(skill)[:, None]
    matrix = np.where(knows, random.integers(3, size=n), random.integers(3, size=shape)).astype(
        float
    )
    if per_unit:
        matrix[random.random(shape).argsort(axis=0) >= per_unit] = np.nan
    return matrix


def reference_alpha(matrix, level="nominal"):
    return pytest.approx(krippendorff.alpha(matrix, level_of_measurement=level), abs=1e-9)


def test_a_category_is_judged_against_the_rest():
    matrix = simulated(1, skill=(0.7, 0.7))

    *used, unused = scoring.by_category(Ratings.from_matrix(matrix, categories=[0, 1, 2, 3]))

    for at, found in enumerate(used):
        assert found.alpha.value == reference_alpha((matrix == at).astype(int))
        assert found.specific_agreement.value == pytest.approx(f1_score(*(matrix == at)))
    assert (unused.alpha.value, unused.specific_agreement.value) == (None, None)


@pytest.mark.parametrize("level", ["nominal", "ordinal"])
def test_merging_gives_the_alpha_of_the_recoded_data(level):
    matrix = simulated(2, per_unit=3)

    pairs = scoring.confused_pairs(Ratings.from_matrix(matrix), level)

    assert sum(pair.share for pair in pairs) == pytest.approx(1)
    for pair in pairs:
        low, high = pair.categories
        assert pair.n_units == ((matrix == low).any(axis=0) & (matrix == high).any(axis=0)).sum()
        if level == "ordinal" and high - low > 1:
            assert pair.alpha_if_merged.value is None
        else:
            merged = np.where(matrix == high, low, matrix)
            assert pair.alpha_if_merged.value == reference_alpha(merged, level)


def test_alpha_within_groups_and_without_each_coder():
    matrix = simulated(3, per_unit=2)
    ratings = Ratings.from_matrix(matrix)

    groups = scoring.alpha_by_group(ratings, {"first": range(50), "none": []}, "ordinal")

    assert groups["first"].value == reference_alpha(matrix[:, :50], "ordinal")
    assert groups["none"].value is None
    for at, profile in enumerate(scoring.by_coder(ratings, "ordinal")):
        assert profile.alpha_without.value == reference_alpha(np.delete(matrix, at, 0), "ordinal")


def test_a_coders_profile_counts_the_others_on_the_same_units():
    ratings = Ratings.from_matrix([["a", "a", "b"], ["a", "b", None], ["b", None, None]])

    first = scoring.by_coder(ratings)[0]

    assert (first.n_labels, first.agreement.n, first.agreement.value) == (3, 2, 0.25)
    assert (first.shares, first.others_shares) == ([1, 0], [0.25, 0.75])


@pytest.mark.parametrize("per_unit", [None, 2])
def test_equally_good_coders_are_rarely_pointed_out_and_a_poor_one_usually_is(per_unit):
    def pointed_out(seed, n, skill):
        profiles = scoring.by_coder(Ratings.from_matrix(simulated(seed, n, skill, per_unit)))
        return [profile.differs for profile in profiles]

    false_alarms = sum(any(pointed_out(seed, 50, (0.8,) * 4)) for seed in range(200))
    found = sum(pointed_out(seed, 200, (0.3, 0.8, 0.8, 0.8))[0] for seed in range(50))

    assert false_alarms <= 0.05 * 200
    assert found >= 0.9 * 50


def test_a_constant_coder_and_a_copy_are_found():
    matrix = simulated(4)
    matrix[0], matrix[1] = 2, matrix[2]
    ratings = Ratings.from_matrix(matrix)

    copies = scoring.identical_pairs(scoring.coder_pairs(ratings, confidence=None))

    assert [profile.is_constant for profile in scoring.by_coder(ratings)] == [
        True,
        False,
        False,
        False,
    ]
    assert [pair.coders for pair in copies] == [(1, 2)]


def test_two_careful_coders_on_few_units_are_not_called_copies():
    assert (
        scoring.identical_pairs(scoring.coder_pairs(Ratings.from_matrix([[0, 1] * 15] * 2))) == []
    )


def test_a_coder_is_compared_with_their_own_earlier_answers():
    then, now = simulated(5, skill=(0.8, 0.8))

    [pair] = scoring.self_agreement(
        Ratings.from_matrix([then]), Ratings.from_matrix([now[:80], now[:80]])
    )

    assert pair.n == 80
    assert pair.cohen_kappa.value == pytest.approx(cohen_kappa_score(then[:80], now[:80]))


def test_the_chance_of_exceeding_a_limit_of_the_interval_is_that_of_its_tail():
    ratings = Ratings.from_matrix(simulated(6))
    estimate = scoring.alpha(ratings)

    chances = scoring.probability_above(ratings, thresholds=[estimate.low, estimate.high])

    assert list(chances.values()) == pytest.approx([0.975, 0.025], abs=0.002)


def test_coding_the_units_needed_gives_about_the_wanted_width():
    pilot = simulated(7, n=100)
    more = scoring.units_needed(Ratings.from_matrix(pilot), width=0.08)

    after = scoring.alpha(Ratings.from_matrix(np.hstack([pilot, simulated(8, more, per_unit=2)])))

    assert after.high - after.low == pytest.approx(0.08, rel=0.12)
    assert scoring.units_needed(Ratings.from_matrix(pilot), width=0.5) == 0


SETS = [frozenset(), frozenset("a"), frozenset("ab")]
NUMBERS = [-1.5, 0.0, 7.25]


@pytest.mark.parametrize(("level", "categories"), [("masi", SETS), ("interval", NUMBERS)])
@pytest.mark.parametrize("n_categories", [0, 1, 3])
@pytest.mark.parametrize("n_units", [0, 30])
def test_diagnoses_of_sets_and_numbers_have_a_value_or_none(
    level, categories, n_categories, n_units
):
    coder, unit = np.indices((3, n_units if n_categories else 0)).reshape(2, -1)
    label = np.random.default_rng(0).integers(max(n_categories, 1), size=len(unit))
    ratings = Ratings(unit, coder, label, range(n_units), list("abc"), categories[:n_categories])
    defined = n_units > 0 and n_categories > 1

    found = [
        scoring.by_category(ratings),
        scoring.confused_pairs(ratings, level),
        scoring.by_coder(ratings, level),
        scoring.coder_pairs(ratings, level=level),
        scoring.self_agreement(ratings, ratings, level),
    ]
    values = [
        scoring.probability_above(ratings, level)[0.8],
        scoring.units_needed(ratings, level, width=0.1),
        scoring.alpha_by_group(ratings, {"all": range(n_units)}, level)["all"].value,
    ]

    assert "nan" not in repr(found)
    assert [value is not None for value in values] == [defined] * 3


def test_diagnoses_of_numbers_use_their_distances():
    matrix = np.array(NUMBERS)[simulated(9, skill=(0.8,) * 3).astype(int)]
    ratings = Ratings.from_matrix(matrix)

    without_first = scoring.by_coder(ratings, "interval")[0].alpha_without
    last_pair = scoring.coder_pairs(ratings, level="interval")[-1].alpha

    assert without_first.value == reference_alpha(matrix[1:], "interval")
    assert last_pair.value == reference_alpha(matrix[1:], "interval")
