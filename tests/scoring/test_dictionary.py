from fnmatch import fnmatchcase
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from sklearn.metrics import f1_score

import scoring
from scoring import NEGATORS, NO_MATCH, TIED, Dictionary
from tests.scoring import cases


@pytest.mark.parametrize("case", cases.load("dictionary"), ids=lambda case: case["name"])
def test_counts_equal_the_reference_values(case):
    counts = Dictionary(case["dictionary"]).count(case["texts"])

    assert counts.to_dict("records") == case["expected"]["counts"]
    assert Dictionary({}).score(case["texts"]).tokens.tolist() == case["expected"]["tokens"]


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    counts = Dictionary({"a": ["not fair"]}).count(["it is not", "fair enough"])

    assert counts["a"].tolist() == [0, 0]


def test_entries_with_punctuation_or_in_unspaced_scripts_match():
    dictionary = Dictionary({"us": ["U.S."], "economy": ["经济"], "hindi": ["हिन्दी"]})

    counts = dictionary.score(["The U.S. acts", "中国经济增长", "हिन्दी भाषा"]).counts

    assert counts.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_series_keeps_its_index():
    counts = Dictionary({"a": ["x"]}).count(pd.Series(["x", "y"], index=["u7", "u3"]))

    assert counts["a"].to_dict() == {"u7": 1, "u3": 0}


def test_no_texts_give_no_rows():
    assert Dictionary({"a": ["x y", "*z"]}, negators=["no"]).score([]).counts.shape == (0, 1)


def test_the_worked_example_gives_its_share_and_weighted_share():
    text = (
        "That statement is as barbaric as it is downright stupid; it is nothing more than an "
        "ignorant, cruel and deliberate misconception to hide behind."
    )

    scores = Dictionary({"rude": {"stupid": 0.8, "ignorant": 0.3}}).score([text, "?"])

    assert (scores.shares[0, 0], scores.weighted_shares[0, 0]) == pytest.approx((2 / 24, 1.1 / 24))
    assert np.isnan(scores.shares[1, 0])


def test_the_most_exact_entry_gives_the_weight_and_the_others_still_occur():
    dictionary = Dictionary({"a": {"h*": 1, "happ*": 10, "happy": 100, "*py": 7, "sad": 1}})

    matches = dictionary.match(["happy", "happier", "hat"])

    assert matches.scores.weighted[:, 0].tolist() == [100, 10, 1]
    assert [dictionary.entries[at].text for at in np.flatnonzero(~matches.occurs)] == ["sad"]


@pytest.mark.parametrize("sign", [1, -1])
def test_net_tone_is_the_same_whether_negative_weights_have_a_minus(sign):
    dictionary = Dictionary({"pos": {"a": 0.1, "b": 0.2}, "neg": {"c": sign * 0.3}})

    assert dictionary.score(["a b c", "c x", "b"]).net_tone("pos", "neg").tolist() == [
        0,
        -0.15,
        0.2,
    ]


def test_negation_reaches_three_words_within_a_clause_and_a_text():
    dictionary = Dictionary({"pos": ["good"], "neg": ["bad", "no"]}, negators=NEGATORS)
    texts = ["not good", "isn’t all that good", "not a b c good", "not, good", "x not", "good"]

    scores = dictionary.score([*texts, "never bad", "no"])

    assert np.sign(scores.net_tone("pos", "neg")).tolist() == [-1, -1, 1, 1, 0, 1, 1, -1]
    assert scores.counts[0].tolist() == [0, 0]
    assert scores.with_opposites("pos", "neg").counts[0].tolist() == [0, 1]


WORDS = st.sampled_from(["a", "b", "ab", "ba", "aab", ","])
PATTERNS = st.sampled_from(["a", "b", "ab", "a*", "*b", "?a", "*", "*a*", "*aa?"])


@given(
    st.lists(st.lists(PATTERNS, min_size=1, max_size=3), max_size=5),
    st.lists(st.lists(WORDS, max_size=9), max_size=4),
)
def test_counts_equal_those_of_a_plain_search(entries, texts):
    def count(words):
        free, n = [word != "," for word in words], 0
        for length in (3, 2, 1):
            for start in range(len(words) - length + 1):
                part = slice(start, start + length)
                fits = (all(map(fnmatchcase, words[part], e)) for e in entries if len(e) == length)
                if all(free[part]) and any(fits):
                    free[part], n = [False] * length, n + 1
        return n

    scores = Dictionary({"x": map(" ".join, entries)}).score(map(" ".join, texts))

    assert scores.counts[:, 0].tolist() == list(map(count, texts))


@given(st.text("aİẞΣé’-.,1 \n\u0301\u00ad\u200b\u200d\x1f😀经", max_size=14))
def test_every_token_has_a_place_in_the_text_as_written(text):
    spans = scoring.token_spans(text)

    assert len(spans) == len(scoring.Tokens.of([text]).ids)
    assert all(0 <= start < end <= len(text) for start, end in spans)


def test_places_survive_letters_that_change_length():
    text = "İyi—cafe\u0301, won\u00adder!"

    found = [text[start:end] for start, end in scoring.token_spans(text)]

    assert found == ["İyi", "—", "cafe\u0301", ",", "won\u00adder", "!"]


def test_a_rule_never_chooses_by_column_order():
    counts = [[1, 2], [1, 1], [0, 0], [3, 0]]

    assert scoring.highest(counts).tolist() == [1, TIED, NO_MATCH, 0]
    assert scoring.any_match(counts).tolist() == [TIED, TIED, NO_MATCH, 0]


def test_a_score_on_a_cut_point_goes_towards_the_middle():
    assert scoring.cut([-2, -1, 0, 1, 2], [-1, 1]).tolist() == [0, 1, 1, 1, 2]
    assert scoring.cut([-1, 0, 1], [-1, 1], outwards=True).tolist() == [0, 1, 2]
    assert scoring.cut([-1, 0, np.nan, 1], [0, 0]).tolist() == [0, 1, 1, 2]
    assert scoring.cut([0, 1], [0]).tolist() == [0, 1]
    assert scoring.cut([-1, 0, 1], [0], signed=True).tolist() == [0, TIED, 1]


@given(st.lists(st.tuples(st.integers(-2, 1), st.integers(-1, 2)), min_size=1, max_size=12))
def test_no_cut_points_have_a_higher_macro_f1_than_the_tuned_ones(units):
    scores, truth = np.array(units).T

    def macro_f1(points):
        answers = np.searchsorted(points, scores)
        hits = [2 * np.sum((answers == c) & (truth == c)) for c in range(3)]
        return np.mean([hits[c] / max(sum(answers == c) + sum(truth == c), 1) for c in range(3)])

    tuned = scoring.tune_cut_points(scores, truth, 3)

    best = max(map(macro_f1, combinations_with_replacement(np.arange(-2.5, 2), 2)))
    answers = scoring.cut(scores, tuned)
    found = f1_score(truth, answers, labels=[0, 1, 2], average="macro", zero_division=0)
    assert found == pytest.approx(best)


def test_tuning_on_many_distinct_scores_finds_the_true_cuts():
    scores = np.random.default_rng(0).normal(size=5000)

    tuned = scoring.tune_cut_points(scores, np.digitize(scores, [-0.7, 0.4]), 3)

    assert tuned == pytest.approx([-0.7, 0.4], abs=0.02)


def test_typical_words_are_ranked_by_the_g_test_and_leave_out_known_ones():
    texts = ["the slump slump bad"] * 4 + ["the dip bad"] * 2 + ["the dip", *["the"] * 9]
    missed = np.arange(16) < 6

    found = scoring.typical_words(Dictionary({"neg": ["bad"]}).match(texts), 0, missed, ~missed)

    assert [word[:3] for word in found] == [("slump", 4, 0), ("dip", 2, 1)]
    g_test = chi2_contingency([[2, 4], [1, 9]], correction=False, lambda_="log-likelihood")
    assert found[1].g2 == pytest.approx(g_test.statistic)


def test_a_misleading_entry_is_counted_once_a_text():
    matches = Dictionary({"neg": ["cut*", "bad"]}).match(["cut cuts", "cute", "cut bad", "bad"])
    given, true = np.array([[1, 1, 1, 1], [0, 0, 1, 1]], dtype=bool)[:, :, None]

    [(entry, wrongly, rightly)] = scoring.misleading_entries(matches, given, true)

    assert (entry.text, wrongly, rightly) == ("cut*", 2, 1)
