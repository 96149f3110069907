import pandas as pd
import pytest

from scoring import NO_MATCH, TIED, Dictionary
from tests.scoring import cases


@pytest.mark.parametrize("case", cases.load("dictionary"), ids=lambda case: case["name"])
def test_counts_equal_the_reference_values(case):
    counts = Dictionary(case["dictionary"]).count(case["texts"])

    assert counts.to_dict("records") == case["expected"]["counts"]
    assert (
        Dictionary({"any": ["*"]}).count(case["texts"])["any"].tolist()
        == case["expected"]["tokens"]
    )


def test_a_phrase_does_not_run_from_one_text_into_the_next():
    counts = Dictionary({"a": ["not fair"]}).count(["it is not", "fair enough"])

    assert counts["a"].tolist() == [0, 0]


def test_entries_with_punctuation_or_in_unspaced_scripts_match():
    dictionary = Dictionary({"us": ["U.S."], "economy": ["经济"], "hindi": ["हिन्दी"]})

    counts = dictionary.count_array(["The U.S. acts", "中国经济增长", "हिन्दी भाषा"])

    assert counts.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_a_series_keeps_its_index():
    counts = Dictionary({"a": ["x"]}).count(pd.Series(["x", "y"], index=["u7", "u3"]))

    assert counts["a"].to_dict() == {"u7": 1, "u3": 0}


def test_the_highest_category_is_never_chosen_by_column_order():
    dictionary = Dictionary({"neg": ["bad"], "pos": ["good"]})

    winners = dictionary.highest(dictionary.count_array(["good good bad", "good bad", "plain"]))

    assert winners.tolist() == [1, TIED, NO_MATCH]
