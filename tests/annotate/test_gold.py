import hashlib
from collections import Counter

import pytest

from tests.installation import TONE


@pytest.fixture
def voted(six):
    six.add_labels(
        a="neg neg neg pos neg", b="neg neg pos . neg", c="neg pos . . neu", d=". . . . pos"
    )
    return six


def decided(study, **query):
    return [(row["label"], row["decision"]) for row in study.export("gold", **query)]


def test_majority_is_the_one_category_with_most_votes(voted):
    voted.command("gold")

    assert decided(voted) == [
        ("neg", "unanimous"),
        ("neg", "majority"),
        (None, "tie"),
        ("pos", "single coder"),
        ("neg", "majority"),
    ]
    [tie] = voted.get("api-unresolved").json()["results"]
    assert (tie["unit"], tie["votes"]) == ("u2", {"a": "neg", "b": "pos"})


def test_a_minimum_leaves_a_lone_label_unresolved(voted):
    voted.command("gold", "--min-votes", 2)

    assert decided(voted)[3] == (None, "too few votes")


def test_a_release_does_not_change_when_labels_do(six):
    six.open(k=1)
    unit = six.held("ann")[0]
    six.submit("ann", unit, "neg")
    six.command("gold")
    frozen = six.export("gold")

    six.submit("ann", unit, "pos")
    six.command("gold")

    assert six.export("gold", release=1) == frozen
    assert decided(six) == [("pos", "single coder")]


def test_imported_gold_is_the_next_release_and_a_repeat_is_harmless(voted):
    voted.command("gold")

    assert "release 2" in voted.add_answers("gold", "pos neu")
    assert "Nothing was changed" in voted.add_answers("gold", "pos neu")
    assert decided(voted) == [("pos", "imported"), ("neu", "imported")]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_exports_import_into_another_project_as_the_same_data(voted, extension):
    voted.command("gold")
    voted.load("predictions", "unit,method,label,score\nu0,m,neg,0.25\nu1,m,,\n")
    copy = type(voted)("copy")

    for kind in ("units", "labels", "gold", "predictions"):
        copy.load(kind, voted.download(kind, extension), file=f"imported.{extension}")

    assert copy.export("labels") == voted.export("labels")
    assert copy.export("predictions") == voted.export("predictions")
    assert copy.json("compare")["methods"] == voted.json("compare")["methods"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("unanimous", [("neg", "unanimous"), *[(None, "not unanimous")] * 2]),
        ("median", [("neg", "unanimous"), ("neg", "median"), (None, "tie")]),
        ("mean", [("neg", "unanimous"), ("neu", "mean"), ("neu", "mean")]),
    ],
)
def test_each_rule_decides_in_its_own_way(voted, rule, expected):
    voted.command("gold", "--rule", rule)

    assert decided(voted)[:3] == expected


def test_a_rule_for_scales_is_refused_for_a_nominal_question(voted):
    voted.revise(TONE.replace("ordinal", "nominal"))

    assert "does not fit tone (nominal)" in voted.refusal("gold", "--rule", "median")


def test_units_that_a_rule_leaves_open_still_count_against_a_method(voted):
    voted.command("gold", "--rule", "unanimous")
    voted.add_answers("predictions", "neg neg neg pos neg", name="m")

    result = voted.json("compare")["methods"]["m"]

    assert result["accuracy"]["value"] == 1
    assert result["accuracy_with_ties"]["value"] == pytest.approx((2 + 2 / 3 + 1 / 2 + 1 / 2) / 5)


def test_a_release_has_the_hash_of_its_download_and_its_counts_by_split(voted):
    release = voted.json("gold")
    rows = [row for row in voted.export("gold") if row["label"] == "neg"]

    voted.revise(TONE.replace("Negative", "Bad"))
    voted.command("exclude", "a", "--reason", "late")

    assert release["hash"] == hashlib.sha256(voted.download("gold", "jsonl")).hexdigest()
    assert voted.json("gold", "--show", 1) == release
    about = release["questions"]["tone"]
    assert +Counter(about["categories_by_split"]["neg"]) == Counter(row["split"] for row in rows)
    assert "The test split has fewer than 20" in about["warnings"][0]
    assert rows[1]["vote_shares"] == "neg: 0.6667; pos: 0.3333"
