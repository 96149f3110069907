from collections import Counter

import krippendorff
import pytest

from tests.annotate.study import csv_text


@pytest.fixture
def corpus(study):
    """40 units in 10 documents. Eight are Green, and a method calls four of them negative."""
    rows = [(f"u{i}", f"text {i}", "Green" if i < 8 else "Blue", f"d{i // 4}") for i in range(40)]
    study.load("units", csv_text("id,text,party,document", rows))
    study.add_answers("predictions", "neg " * 4 + "pos " * 35 + "_", name="m")
    for name in ("ann", "bob"):
        study.join(name, "coder")
    return study


def drawn(study, name):
    return {row["unit"]: row for row in study.export("samples") if row["sample"] == name}


def chances(rows):
    return Counter(round(row["inclusion_probability"], 6) for row in rows)


def test_strata_are_drawn_in_proportion_or_equally(corpus):
    corpus.command("sample", "fair", "--size", 10, "--by-column", "party")
    corpus.command("sample", "equal", "--size", 8, "--by-column", "party", "--equal")

    assert chances(drawn(corpus, "fair").values()) == {0.25: 10}
    assert chances(drawn(corpus, "equal").values()) == {0.5: 4, 0.125: 4}


def test_a_methods_rare_category_is_oversampled_and_no_unit_is_left_out_of_the_frame(corpus):
    sample = corpus.json("sample", "rare", "--size", 9, "--by-method", "m", "--equal")

    assert [tuple(stratum.values()) for stratum in sample["strata"]] == [
        ("(no prediction)", 1, 1, 1),
        ("neg", 4, 4, 1),
        ("pos", 35, 4, 4 / 35),
    ]
    assert "every stratum needs one" in corpus.refusal(
        "sample", "x", "--size", 2, "--by-method", "m"
    )


def test_whole_documents_are_drawn_and_handed_out_in_their_order(corpus):
    corpus.command("sample", "whole", "--size", 3, "--documents")
    corpus.command("round", "main", "--sample", "whole", "--coders-per-unit", 2, "--by-document")

    numbers = [int(text.split()[1]) for text in corpus.code_all("ann")]

    assert chances(drawn(corpus, "whole").values()) == {0.3: 12}
    assert [n % 4 for n in numbers] == [0, 1, 2, 3] * 3
    assert [n // 4 for n in numbers] == [n // 4 for n in numbers[::4] for _ in range(4)]


def test_an_interval_needs_more_than_one_drawn_document(corpus):
    corpus.command("sample", "one", "--size", 1, "--documents")
    corpus.command("round", "main", "--sample", "one", "--coders-per-unit", 2)
    for name in ("ann", "bob"):
        corpus.code_all(name, lambda text: "neg" if int(text[-1]) % 2 else "pos")

    assert corpus.json("agreement")["alpha"] == {
        "value": 1,
        "low": None,
        "high": None,
        "reason": None,
    }
    assert "needs more than one" in corpus.get("agreement").text


@pytest.mark.parametrize("design", [[], ["--by-column", "party", "--equal"], ["--documents"]])
def test_an_enlarged_sample_is_the_one_that_the_larger_size_would_have_drawn(corpus, design):
    corpus.command("sample", "large", "--size", 8, "--seed", 3, *design)
    corpus.command("sample", "grown", "--size", 4, "--seed", 3, *design)
    corpus.command("round", "main", "--sample", "grown", "--coders-per-unit", 1)
    first = corpus.code_all("ann")

    corpus.command("sample", "grown", "--enlarge", 4)

    large, grown = drawn(corpus, "large"), drawn(corpus, "grown")
    assert (grown.keys(), chances(grown.values())) == (large.keys(), chances(large.values()))
    assert sorted(first + corpus.code_all("ann")) == sorted(f"text {key[1:]}" for key in grown)


def test_a_new_round_can_take_just_what_a_closed_one_lacks(corpus):
    corpus.open(k=1, size=5)
    first = corpus.code_all("ann")
    corpus.steer("--close")
    corpus.command("sample", "main", "--enlarge", 5)

    corpus.command("round", "more", "--sample", "main", "--coders-per-unit", 1, "--new-only")

    assert len({*first, *corpus.code_all("ann", round="more")}) == 10
    corpus.command("gold", "--round", "main", "--round", "more")
    assert chances(corpus.export("gold")) == {0.25: 10}


def test_gold_from_a_part_coded_sample_has_the_probability_of_that_part(corpus):
    corpus.open(k=1, size=20)
    for unit in corpus.held("ann")[:5]:
        corpus.submit("ann", unit)

    corpus.command("gold")

    assert chances(corpus.export("gold")) == {0.125: 5}


def test_independent_samples_combine(corpus):
    corpus.open(k=1, size=10)
    corpus.command("round", "green", "--coders-per-unit", 1, "--size", 4, "--where", "party=Green")
    for round in ("main", "green"):
        corpus.code_all("ann", round=round)

    corpus.command("gold", "--round", "main", "--round", "green")

    for row in corpus.export("gold"):
        expected = 1 - 0.75 * 0.5 if int(row["unit"][1:]) < 8 else 0.25
        assert row["inclusion_probability"] == pytest.approx(expected)


def test_unequal_probabilities_give_a_weighted_alpha_beside_the_plain_one(corpus):
    corpus.command("sample", "s", "--size", 16, "--by-column", "party", "--equal")
    corpus.command("round", "main", "--sample", "s", "--coders-per-unit", 2)
    numbers = [int(key[1:]) for key in drawn(corpus, "s")]
    answer = {"ann": lambda n: n % 3, "bob": lambda n: n % 2 if n < 8 else n % 3}
    for name, rule in answer.items():
        corpus.code_all(name, lambda text, rule=rule: ["neg", "neu", "pos"][rule(int(text[5:]))])

    weighted = corpus.json("agreement")["alpha_variants"]["weighted"]["value"]

    # A Blue unit stands for four. Replicating them makes 80 labels of 32, which moves (n - 1) / n.
    copies = [n for n in numbers for _ in range(1 if n < 8 else 4)]
    alpha = krippendorff.alpha(
        [list(map(rule, copies)) for rule in answer.values()], level_of_measurement="ordinal"
    )
    assert 1 - weighted == pytest.approx((1 - alpha) * (31 / 32) / (79 / 80))


def frame_size_by(gold):
    return sum(1 / row["inclusion_probability"] for row in gold if row["label"])


def test_units_of_an_excluded_coder_stay_in_view_and_the_rest_stand_for_the_frame(corpus):
    corpus.open(k=1, size=20, balanced=True)
    corpus.code_all("ann")
    lost = corpus.code_all("bob")

    message = corpus.command("exclude", "bob", "--reason", "careless")

    assert "leaves 10 units without a label" in message
    decisions = corpus.json("gold")["questions"]["tone"]["decisions"]
    assert decisions == {"single coder": 10, "too few votes": 10}
    assert frame_size_by(corpus.export("gold")) == pytest.approx(40)
    corpus.command("round", "again", "--sample", "main", "--coders-per-unit", 1, "--new-only")
    assert sorted(corpus.code_all("ann", round="again")) == sorted(lost)


def test_samples_with_one_seed_are_not_taken_to_be_independent(corpus):
    for name, options in (("a", {"seed": 2}), ("b", {"seed": 2}), ("c", {})):
        corpus.open(k=1, name=name, size=10, **options)
        corpus.code_all("ann", round=name)

    corpus.command("gold", "--round", "a", "--round", "b")

    assert chances(corpus.export("gold")) == {0.25: 10}
    assert drawn(corpus, "c").keys() != drawn(corpus, "a").keys()


def test_alpha_is_weighted_by_the_chance_of_being_coded_twice(corpus):
    corpus.command("sample", "s", "--size", 10, "--by-column", "party")
    corpus.command(
        "round", "main", "--sample", "s", "--coders-per-unit", 2, "--reliability-units", 10
    )
    for name in ("ann", "bob"):
        corpus.code_all(name)

    corpus.command("sample", "s", "--enlarge", 5, "--stratum", "Green")
    corpus.code_all("ann")

    assert corpus.json("agreement")["alpha_variants"] == {}


def test_a_reliability_subset_is_random_units_also_in_document_order(corpus):
    round = corpus.open(k=2, reliability_units=8, by_document=True)

    assert len(set(round.assignments.filter(slot=2).values_list("unit__document"))) > 2


def test_a_method_is_judged_on_the_frame_and_not_on_the_oversampled_strata(corpus):
    corpus.command("sample", "s", "--size", 9, "--by-method", "m", "--equal")
    corpus.command("round", "main", "--sample", "s", "--coders-per-unit", 1)
    corpus.code_all("ann", "pos")
    corpus.command("gold")

    found = corpus.json("compare")

    assert found["weighted"]
    assert found["methods"]["m"]["accuracy"]["value"] == pytest.approx(35 / 40)
    assert found["methods"]["m"]["confusion"][2] == [4, 0, 4]
    assert "weighted by inclusion probability" in corpus.get("results").text
