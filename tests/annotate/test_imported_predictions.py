import json

import pandas as pd
import pytest

from annotate.base.errors import Refusal
from tests.annotate.study import Study
from tests.system.test_real_studies import SCALE


def answers(study):
    return [(r["method"], r["unit"], r["label"], r["score"]) for r in study.export("predictions")]


def test_a_wide_sheet_has_a_method_a_column_beside_text_gold_and_metadata(six):
    content = (
        "id,text,party,gold,GPT,words\nu0,text 0,Blue,neg,Positive.,neg\nu1,text 1,Red,pos,NA,neu\n"
    )

    message = six.load("predictions", content)

    assert "2 methods: GPT, words" in message
    assert answers(six) == [
        *(("GPT", "u0", "pos", None), ("GPT", "u1", None, None)),
        *(("words", "u0", "neg", None), ("words", "u1", "neu", None)),
    ]


def test_foreign_labels_are_reported_with_their_counts_and_then_mapped(six):
    content = "unit,method,label\nu0,m,1\nu1,m,1.0\nu2,m,BAD\nu3,m,BAD\nu4,m,unsure\n"
    with pytest.raises(Refusal, match=r"row 4, method “m”: “BAD” is not one of .* \(2 times\)"):
        six.load("predictions", content)

    six.load("predictions", content, mapping=["1=pos", "bad=Negative", "unsure=(none)"])

    assert [label for _, _, label, _ in answers(six)] == ["pos", "pos", "neg", "neg", None]


@pytest.mark.parametrize("header", ["unit,score", "unit,m"])
def test_scores_need_cut_points_and_are_kept(six, header):
    content = f"{header}\nu0,-0.7\nu1,0.1\nu2,2\nu3,NA\n"
    with pytest.raises(Refusal, match="cut points"):
        six.load("predictions", content, name="m")
    with pytest.raises(Refusal, match="neg, neu, pos need 2 cut points"):
        six.load("predictions", content, name="m", cuts="0")

    six.load("predictions", content, name="m", cuts="-0.5, 0.5")

    assert [row[2:] for row in answers(six)] == [
        ("neg", -0.7),
        ("neu", 0.1),
        ("pos", 2),
        (None, None),
    ]


def test_a_probability_is_never_cut_in_a_guessed_direction(db):
    study = Study(yaml="questions: [{code: tone, categories: [uncivil, civil]}]")
    study.add_units(3)
    content = "unit,toxicity\nu0,0.9\nu1,0.5\nu2,0.1\n"
    with pytest.raises(Refusal, match="whether the highest scores mean uncivil or civil"):
        study.load("predictions", content, cuts="0.5")

    study.load("predictions", content, cuts="0.5", high="Uncivil")

    assert [label for _, _, label, _ in answers(study)] == ["uncivil", "civil", "civil"]


def test_the_command_takes_cut_points_that_start_with_a_minus(six, tmp_path):
    (tmp_path / "p.csv").write_text("unit,m\nu0,-0.5\nu1,-0.6\n")

    six.command("import", "predictions", tmp_path / "p.csv", "--cuts", "-0.5,0.5")

    assert [label for _, _, label, _ in answers(six)] == ["neu", "neg"]


def test_a_foreign_numbering_is_mapped_whole_though_some_numbers_are_codes(db):
    study = Study(yaml=SCALE)
    study.add_units(3)
    content = "unit,m\nu0,0\nu1,1\nu2,2\n"
    with pytest.raises(Refusal, match="Say what 0, 1 mean too"):
        study.load("predictions", content, mapping=["2=1"])

    mapping = ["0=-1", "1=0", "2=1"]
    with pytest.raises(Refusal, match="also change 0, 1 for “own”"):
        study.load("predictions", "unit,m,own\nu0,0,-1\nu1,1,0\nu2,2,1\n", mapping=mapping)

    study.load("predictions", content, mapping=mapping)

    assert [label for _, _, label, _ in answers(study)] == ["-1", "0", "1"]


def test_cut_points_are_never_ignored_and_the_message_says_what_they_cut(db):
    study = Study(yaml=SCALE)
    study.add_units(2)
    with pytest.raises(Refusal, match="cut points have no use"):
        study.load("predictions", "unit,m\nu0,Negative\nu1,Positive\n", cuts="-1.5,1.5")

    study.load("predictions", "unit,a\nu0,-1\nu1,1\n", cuts="-1.5,1.5")
    message = study.load("predictions", "unit,b,c\nu0,-1,-7\nu1,1,0.3\n", cuts="-1.5,1.5")

    assert [label for _, _, label, _ in answers(study)] == ["0", "0", "-1", "1", "-1", "0"]
    assert "cut into categories: c." in message


def test_ids_that_no_unit_has_refuse_the_file_or_are_skipped_and_named(six):
    content = "unit,m,n\nu0,neg,neg\nu77,pos,pos\n"
    with pytest.raises(Refusal, match="no unit has the id “u77”"):
        six.load("predictions", content)

    message = six.load("predictions", content, skip_unknown_ids=True)

    assert "Skipped 1 row with ids that no unit has: u77" in message


def test_a_note_is_kept_and_can_be_added_later(six):
    six.add_answers("predictions", "neg", name="m")

    six.add_answers("predictions", "neg", name="m", note="A model, zero-shot, 3 May.")
    six.add_answers("predictions", "neg pos", name="m")

    assert "Note: A model, zero-shot, 3 May." in six.command("methods", "m")


def test_ecosents_raw_scores_give_its_published_confusion_matrices(db, data):
    folder, study = data / "ecosent", Study(yaml=SCALE)
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["predictions"]
    raw = pd.read_csv(folder / "original" / "combined_predictions.csv", dtype=str)
    names = [
        name for name in raw.loc[raw["repetition"].isna(), "variable"].unique() if name in expected
    ]
    wide = raw[raw["variable"].isin(names)].pivot(index="id", columns="variable", values="value")
    study.command("import", "units", folder / "units.csv")
    study.command("import", "gold", folder / "gold_labels.csv")

    study.load("predictions", wide.to_csv(), cuts="-0.5,0.5", skip_unknown_ids=True)

    found = study.json("compare")["methods"]
    assert len(names) > 10
    assert {n: found[n]["confusion"] for n in names} == {n: expected[n]["confusion"] for n in names}
