from datetime import timedelta

import pytest
from django.utils import timezone

from annotate.gold.models import Claim


@pytest.fixture
def contested(six):
    """u2 has three different answers, u3 a tie of two, and u1 two against one."""
    six.add_labels(a="neg neg neg neg", b="neg neg neu pos", c="neg pos pos")
    for name in ("ida", "joe"):
        six.join(name, "adjudicator")
    return six


def next_unit(study, who, query=""):
    case = study.post("api-case", who=who, query=query).json()["case"]
    return case and case["unit"]


def decide(study, who, unit, answer, **more):
    return study.post("api-verdicts", who=who, unit=unit, answer=answer, **more)


def gold(study, *arguments):
    study.command("gold", *arguments)
    return [(row["label"], row["decision"]) for row in study.export("gold")]


def test_the_most_contested_unit_comes_first_with_its_answers_under_aliases(contested):
    listed = contested.json("adjudicate")

    assert [case["unit"] for case in listed] == ["u2", "u3", "u1"]
    assert sorted(listed[0]["votes"]) == ["Coder 1", "Coder 2", "Coder 3"]
    assert sorted(listed[0]["votes"].values()) == ["neg", "neu", "pos"]


def test_two_adjudicators_never_get_the_same_unit(contested):
    assert [next_unit(contested, who) for who in ("ida", "joe", "ida", "lead")] == [
        "u2",
        "u3",
        "u2",
        "u1",
    ]
    assert decide(contested, "joe", "u2", "neg").status_code == 409
    assert contested.post("api-case", who="joe", query="unit=u2").status_code == 409


def test_a_unit_left_too_long_goes_on_and_a_late_decision_overwrites_nothing(contested):
    next_unit(contested, "ida")
    Claim.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert next_unit(contested, "joe") == "u2"
    decide(contested, "joe", "u2", "pos")

    assert decide(contested, "ida", "u2", "neg").status_code == 409
    next_unit(contested, "ida", "unit=u2")
    assert decide(contested, "ida", "u2", "neg").status_code == 201


def test_a_unit_that_is_put_off_comes_last_and_is_free_for_others(contested):
    next_unit(contested, "ida")

    contested.send("DELETE", contested.url("api-case"), {"unit": "u2"}, "ida")

    assert [next_unit(contested, who) for who in ("ida", "joe")] == ["u3", "u2"]


def test_adjudication_overrides_every_rule_in_later_releases_only(contested):
    assert gold(contested) == [
        ("neg", "unanimous"),
        ("neg", "majority"),
        (None, "tie"),
        (None, "tie"),
    ]
    for unit, answer in (("u1", "pos"), ("u2", "neu"), ("u3", None)):
        decide(contested, "ida", unit, answer)

    for rule in ("majority", "unanimous", "median", "mean", "dawid-skene"):
        assert gold(contested, "--rule", rule)[1:] == [
            ("pos", "adjudicated"),
            ("neu", "adjudicated"),
            (None, "ambiguous"),
        ]
    assert contested.export("gold", release=1)[1]["label"] == "neg"
    assert next_unit(contested, "ida") is None
    found = contested.json("gold", "--compare", 1, 2)
    assert [(unit["unit"], unit["kind"]) for unit in found["units"]] == [
        ("u1", "changed"),
        ("u2", "resolved"),
    ]
    assert found["counts"]["same"] == 2


def test_a_decision_for_a_category_that_is_split_goes_back_to_the_queue(contested):
    decide(contested, "ida", "u2", "neu")

    contested.command("codebook", "--split", "neu", "Mixed", "Factual")

    assert next_unit(contested, "ida") == "u2"


def test_a_decided_unit_becomes_a_training_unit_with_its_comment(contested):
    decide(contested, "ida", "u2", "neu", comment="It only states a fact.")

    contested.post("api-reuse", unit="u2", use="training")

    contested.command("train", "practice", "--units", "adjudicated")
    reply = contested.submit("ann", contested.held("ann", "practice")[0], "neu").json()
    assert reply["feedback"] == {
        "correct": True,
        "answers": {"tone": "neu"},
        "explanation": "It only states a fact.",
    }
    assert contested.post("api-reuse", unit="u3", use="training").status_code == 409


def test_a_decided_unit_becomes_an_example_and_then_stays_out_of_reliability(contested):
    contested.command("adjudicate", "u2", "--label", "Neutral", "--use", "example")
    contested.open(k=1)

    contested.code_all("ann")

    assert contested.get("api-codebook").json()["questions"][0]["categories"][1]["examples"] == [
        "text 2"
    ]
    assert [
        row["unit"] for row in contested.export("labels", round="main") if not row["label"]
    ] == ["u2"]


def test_a_coder_who_adjudicates_an_open_round_is_warned_first(six):
    six.join("ann", "adjudicator")
    six.open(k=2)
    six.code_all("bob")

    assert six.get("adjudicate", who="ann").status_code == 409
    assert six.get("verdicts", who="ann").status_code == 409


def test_the_log_says_who_changed_what(contested):
    decide(contested, "ida", "u2", "neu")

    entry = contested.json("log")[0]

    assert (entry["who"], entry["action"]) == ("ida", "unit.adjudicated")
    assert entry["details"] == {"unit": "u2", "question": "tone"}
    assert "unit: u2; question: tone" in contested.get("log").text


def test_a_changed_decision_reaches_its_training_unit_and_contradicts_no_example(contested):
    contested.command("adjudicate", "u2", "--label", "pos", "--use", "training")
    contested.command("adjudicate", "u3", "--label", "pos", "--use", "example")

    contested.command("adjudicate", "u2", "--label", "neg")

    [known] = contested.get("api-known", set="adjudicated").json()["results"]
    assert known["answers"] == {"tone": "neg"}
    assert "an example of “Positive”" in contested.refusal("adjudicate", "u3", "--label", "neg")


def test_a_decision_outlasts_the_exclusion_of_all_who_coded_its_unit(contested):
    decide(contested, "ida", "u3", "pos")
    for name in "ab":
        contested.command("exclude", name, "--reason", "careless")

    assert gold(contested)[3] == ("pos", "adjudicated")
