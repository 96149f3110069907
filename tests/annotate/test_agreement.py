import pytest

from annotate.base.errors import Refusal
from tests.annotate.study import Study
from tests.installation import TONE

NUMBERS = "questions: [{code: q, categories: [{code: 0, name: No}, {code: 1, name: Yes}]}]"


@pytest.fixture
def binary(db):
    study = Study(yaml=NUMBERS)
    study.add_units(10)
    return study


def test_the_worked_example_gives_its_known_figures(binary):
    binary.add_labels(a="1 1 0 0 0 0 0 0 0 0", b="0 1 1 0 0 1 0 1 0 0")

    report = binary.json("agreement")

    assert report == binary.get("api-agreement").json()
    assert report["percent_agreement"]["value"] == pytest.approx(0.6)
    assert report["alpha"]["value"] == pytest.approx(0.0952, abs=5e-5)
    assert report["pairs"][0]["cohen_kappa"]["value"] == pytest.approx(0.0909, abs=5e-5)
    assert report["coincidence"] == [[10, 4], [4, 2]]
    assert all(figure in binary.get("agreement").text for figure in ("60.0%", "0.095", "0.091"))
    assert "0.0952" in binary.command("agreement")
    disputed = binary.get("api-disagreements").json()["results"]
    assert [unit["unit"] for unit in disputed] == ["u0", "u2", "u5", "u7"]


def test_labels_are_matched_by_code_or_name_however_they_are_spelled(binary):
    binary.load("labels", "Unit;Rater;Label\nu0;Ann;1,0\nu0;bob; YES \nu1;ann;+1\nu1;bob;\n")

    assert [(row["coder"], row["label"]) for row in binary.export("labels")] == [
        ("Ann", "1"),
        ("bob", "1"),
        ("Ann", "1"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("u1,a,maybe", "row 3, column “label”: “maybe” is not one of the categories 0, 1"),
        ("u99,a,1", "row 3, column “unit”: no unit has the id “u99”"),
        ("u0,a,0", "row 3, column “label”: row 2 gives this unit another answer from “a”"),
        ("u1,,0", "row 3, column “coder”"),
    ],
)
def test_a_faulty_file_of_labels_imports_nothing(binary, row, cause):
    with pytest.raises(Refusal, match=cause):
        binary.load("labels", f"unit,coder,label\nu0,a,1\n{row}\n")

    assert not binary.project.rounds.exists()


def test_one_coder_is_not_split_in_two_by_the_spelling_of_an_accent(six):
    six.add_labels(**{"Zo\u00eb": "neg", "ZOE\u0308": ". pos"})

    assert six.json("agreement")["n_coders"] == 1


def test_importing_the_same_labels_again_changes_nothing(six):
    six.add_labels(a="neg pos", b="neg neg")

    assert "Nothing was changed" in six.add_labels("again", b="Negative NEG", a="neg pos")
    assert six.project.rounds.count() == 1


def test_an_undefined_coefficient_says_why_and_unused_categories_stay(six):
    six.add_labels(a="neg neg", b="neg neg", c=". . neg")

    report = six.json("agreement")

    assert report["categories"] == ["neg", "neu", "pos"]
    assert (report["alpha"]["value"], report["fleiss_kappa"]["value"]) == (None, None)
    assert "same category" in six.get("agreement").text
    assert report["pairs"][1]["cohen_kappa"]["reason"] == "The two coders have no unit in common."


@pytest.mark.parametrize(
    "route", ["agreement", "pairs", "matrix", "disagreements", "api-agreement"]
)
def test_a_round_without_labels_has_its_pages(six, route):
    six.open(k=2)

    assert six.get(route).status_code == 200


def test_rounds_are_pooled_only_when_asked_and_a_coder_then_counts_once(six):
    six.add_labels("first", a="neg pos", b="pos pos")
    six.add_labels("second", a="pos . neg", b=". . neg")
    both = ["--round", "second", "--round", "first"]

    with pytest.raises(SystemExit, match="several rounds"):
        six.command("agreement")
    pooled = six.json("agreement", *both)
    six.command("gold", *both)

    assert (pooled["n_labels"], pooled["coincidence"][0]) == (6, [2, 0, 1])
    assert [row["label"] for row in six.export("gold")] == ["pos", "pos", "neg"]


def test_each_question_has_its_own_figures(six):
    six.revise(TONE + "  - {code: topic, categories: [tax, war]}\n")
    rows = "u0,a,tone,neg\nu0,b,tone,pos\nu0,a,topic,tax\nu0,b,topic,tax\n"
    six.load("labels", "unit,coder,question,label\n" + rows)

    found = [six.json("agreement", "--question", q)["percent_agreement"] for q in ("tone", "topic")]

    assert [estimate["value"] for estimate in found] == [0, 1]
    with pytest.raises(SystemExit, match="several questions"):
        six.command("agreement")


def test_the_exported_matrix_has_a_column_a_coder(six):
    six.add_labels(b="neg . pos", a="neu neu")

    assert six.export("matrix") == [
        {"unit": "u0", "a": "neu", "b": "neg"},
        {"unit": "u1", "a": "neu", "b": None},
        {"unit": "u2", "a": None, "b": "pos"},
    ]


def test_a_late_revision_in_an_earlier_round_is_still_the_first_answer(six):
    six.open(k=1, name="first", size=1, seed=1)
    six.open(k=1, name="second", size=1, seed=1)
    [unit] = six.held("ann", "first")
    six.submit("ann", unit, "pos")
    six.code_all("ann", "neg", "second")

    six.submit("ann", unit, "neu")

    assert six.export("matrix", round=["first", "second"])[0]["ann"] == "neu"


def test_a_file_of_several_rounds_is_imported_a_round_at_a_time(six):
    file = "unit,coder,label,round\nu0,a,neg,pilot\nu0,b,neg,main\n"
    with pytest.raises(Refusal, match="several rounds: pilot, main"):
        six.load("labels", file)

    six.load("labels", file, name="main")

    assert [row["coder"] for row in six.export("labels")] == ["b"]


def test_a_label_means_a_current_category_before_an_archived_one(six):
    six.revise(TONE.replace("code: pos", "code: Pos"))

    six.add_labels(a="pos", b="Pos")

    assert [row["label"] for row in six.export("labels")] == ["Pos", "Pos"]
