"""Nothing is judged on what it has seen, by whichever way it came to see it."""

import random

import pytest

from annotate.corpus.models import Unit
from annotate.methods.models import Method, Run
from annotate.methods.running import run_method
from tests.annotate.study import csv_text

CODES = ("neg", "neu", "pos")


def run_dictionary(study, words, name="d", on="corpus"):
    given = {"name": name, "on": on, "settings": {"words": words}}
    run_method(project=study.project, kind="dictionary", by=None, **given)


def splits_of(listed):
    units = Unit.objects.filter(key__in=[row["unit"] for row in listed])
    return set(units.values_list("document__split", flat=True))


@pytest.fixture
def noise(study):
    """Gold that nothing can predict but by remembering it."""
    dice = random.Random(1)
    study.load("units", csv_text("id,text", [(f"u{i}", f"w{i}a w{i}b") for i in range(150)]))
    study.add_answers("gold", " ".join(dice.choices(CODES, k=150)))
    run_dictionary(study, {"neg": ["w1a"], "pos": ["w2a"]})
    return study


@pytest.mark.parametrize("kind", ["dictionary", "imported"])
def test_a_copy_of_a_listed_text_is_left_out_of_the_test_split(study, kind):
    texts = [f"retweet {i % 5}" if i < 100 else f"own words {i}" for i in range(160)]
    study.load("units", csv_text("id,text", [(f"u{i}", text) for i, text in enumerate(texts)]))
    study.add_answers("gold", "neg " * 160)

    for word, label in (("nothing", "pos "), ("retweet", "neg ")):
        if kind == "dictionary":
            run_dictionary(study, {"neg": [word], "pos": ["never"]})
        else:
            study.add_answers("predictions", label * 160, name="d")
        study.command("errors", "d", "--splits", "train,dev")

    test, found = Unit.objects.filter(document__split="test"), study.json("compare")
    copies = test.filter(text__startswith="retweet").count()
    assert found["methods"]["d"]["n"] == test.count() - copies > 0
    assert f"less {copies} units whose text a method has seen" in found["reference_name"]


def test_a_method_that_has_seen_everything_leaves_the_others_their_fair_figures(noise):
    noise.command("run", "classifier", "--name", "nb", "--validation", "splits", "--no-curve")
    before = noise.json("compare")["methods"]["nb"]
    noise.command("errors", "d")

    run_dictionary(noise, {"neg": ["w1a", "w3a"], "pos": ["w2a"]})

    after = noise.json("compare")["methods"]
    assert after["nb"] == before
    assert after["d"]["has_seen_reference"]


def test_errors_stay_in_train_and_dev_while_a_method_is_being_revised(noise):
    noise.command("dictionary", "d")
    noise.command("dictionary", "d", "--add", "neg=w3a")

    assert splits_of(noise.json("errors", "d")) == {"train", "dev"}
    assert noise.json("compare")["splits"] == ["test"]


def test_tuned_cut_points_that_are_typed_in_again_have_still_seen_the_gold(noise):
    noise.command("run", "vader", "--name", "v", "--tune")
    points = Run.objects.latest("pk").details["cut_points"]

    noise.command("run", "vader", "--name", "v", "--cuts", ",".join(map(str, points)))

    assert Run.objects.latest("pk").seen_splits == ["dev", "train"]


def test_votes_that_are_listed_beside_another_method_count_as_seen(noise):
    noise.add_labels(ann="neg " * 150, bob="neg " * 150)
    run_dictionary(noise, {"neg": ["w*"], "pos": ["never"]}, name="e")

    assert noise.json("errors", "d", "--reference", "e")[0]["votes"]

    assert Method.objects.get(name="d").listed_splits == ["dev", "test", "train"]


def test_a_lead_who_codes_is_warned_before_imported_gold_of_the_rounds_units(noise):
    noise.join("lee", "lead", "coder")
    noise.join("ann", "coder")
    noise.open(2)
    noise.code_all("ann")

    for route, query in (("dictionary", {"show": "all"}), ("errors", {})):
        page = noise.get(route, method="d", who="lee", **query)
        assert "You are a coder in the open round" in page.text
        assert "w5a" not in page.text


def test_a_removed_method_frees_the_comparison_but_not_its_name(noise):
    noise.command("run", "vader", "--name", "v", "--tune")
    assert noise.json("compare")["splits"] == ["test"]

    noise.command("methods", "v", "--remove")

    found = noise.json("compare")
    assert (list(found["methods"]), found["n_reference"]) == (["d"], 150)
    assert {row["method"] for row in noise.export("predictions")} == {"d"}
    noise.command("run", "vader", "--name", "v")
    assert noise.json("compare")["splits"] == ["test"]
