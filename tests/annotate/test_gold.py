import pytest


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
