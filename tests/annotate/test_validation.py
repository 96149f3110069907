import pytest

from annotate.base.errors import Refusal
from tests.installation import TONE


@pytest.fixture
def compared(six):
    six.add_labels(a="pos neg pos neg pos neg", b="pos neg pos neg pos neg")
    six.command("gold")
    six.add_answers("predictions", "pos pos pos neg neg pos", name="llm/v1")
    return six


def listed(study, method="llm/v1", **query):
    return [
        row["unit"] for row in study.get("api-errors", method=method, **query).json()["results"]
    ]


def test_the_worked_example_gives_its_known_figures(compared):
    result = compared.json("compare")["methods"]["llm/v1"]

    assert result == compared.get("api-compare").json()["methods"]["llm/v1"]
    assert (result["n"], result["accuracy"]["value"], result["coverage"]) == (6, 0.5, 1)
    assert result["confusion"] == [[1, 0, 2], [0, 0, 0], [1, 0, 2]]
    pos, neu, neg = (result["by_category"][code] for code in ("pos", "neu", "neg"))
    assert (pos["precision"]["value"], pos["recall"]["value"]) == pytest.approx((0.5, 2 / 3))
    assert (neg["precision"]["value"], neg["recall"]["value"]) == pytest.approx((0.5, 1 / 3))
    assert neu["precision"]["reason"] == "The method never gave this category."
    assert compared.json("errors", "llm/v1")[0] == {
        "unit": "u1",
        "text": "text 1",
        "gold": "neg",
        "prediction": "pos",
        "status": "ok",
        "votes": {"a": "neg", "b": "neg"},
    }
    assert listed(compared) == ["u1", "u4", "u5"]


def test_the_listing_is_filtered_by_cell_text_and_metadata_and_downloads(compared):
    assert listed(compared, gold="pos", predicted="pos") == ["u0", "u2"]
    assert listed(compared, gold="neg") == ["u1", "u5"]
    assert listed(compared, search="text 4") == listed(compared, **{"meta.party": "Blue"}) == ["u4"]

    download = compared.get("errors", method="llm/v1", gold="pos", format="csv")

    lines = b"".join(download.streaming_content).decode().splitlines()
    assert lines[1:] == ["u4,text 4,pos,neg,ok,a: pos; b: pos"]


def test_a_failed_answer_is_wrong_and_a_missing_one_lowers_coverage(compared):
    with pytest.raises(Refusal, match="keep unknown labels"):
        compared.add_answers("predictions", "pos unsure", name="patchy")
    compared.add_answers("predictions", "pos unsure _ neg", name="patchy", keep_unknown=True)

    result = compared.json("compare")["methods"]["patchy"]

    assert (result["n"], result["coverage"], result["failed"]) == (4, 2 / 6, [1, 0, 1])
    assert (result["accuracy"]["value"], result["accuracy_answered"]["value"]) == (0.5, 1)
    assert listed(compared, "patchy", predicted="(no answer)") == ["u1", "u2"]


def test_tied_units_are_shown_beside_accuracy_and_not_dropped(six):
    six.add_labels(a="neg neg neg", b="neg pos pos")
    six.command("gold")
    six.add_answers("predictions", "neg pos neu", name="m")

    result = six.json("compare")["methods"]["m"]

    assert (result["accuracy"]["value"], result["accuracy_with_ties"]["value"]) == (1, 0.5)


def test_a_method_can_be_the_reference(compared):
    compared.add_answers("predictions", "pos pos pos pos pos pos", name="always")

    comparison = compared.json("compare", "--reference", "llm/v1")

    assert (comparison["reference"], list(comparison["methods"])) == ("llm/v1", ["always"])
    assert comparison["methods"]["always"]["confusion"] == [[0, 0, 2], [0, 0, 0], [0, 0, 4]]


def test_a_second_file_extends_a_method_unless_it_contradicts_it(six):
    def stored():
        return [row["label"] for row in six.export("predictions")]

    six.add_answers("predictions", "neg pos", name="m")
    assert "Nothing was changed" in six.add_answers("predictions", "neg pos", name="m")
    six.add_answers("predictions", ". . neu", name="m")
    assert stored() == ["neg", "pos", "neu"]

    with pytest.raises(Refusal, match="leaves out 2 others"):
        six.add_answers("predictions", "pos", name="m")
    assert "replace" in six.add_answers("predictions", "pos pos pos", name="m")
    assert stored() == ["pos"] * 3


def test_a_column_of_gold_is_never_imported_as_predictions(compared):
    compared.load("predictions", "unit,method,gold,prediction\nu0,m,pos,neg\n")
    assert compared.json("compare")["methods"]["m"]["accuracy"]["value"] == 0

    with pytest.raises(Refusal, match="several columns that could hold the label"):
        compared.load("predictions", "unit,method,label,prediction\nu0,n,pos,neg\n")
    with pytest.raises(Refusal, match="could hold the unit: id, sentence_id"):
        compared.load("gold", "id,sentence_id,label\nu0,u1,pos\n")


def test_gold_in_which_nothing_was_decided_gives_undefined_figures(compared):
    compared.command("gold", "--min-votes", 3)

    assert compared.json("compare")["methods"]["llm/v1"]["accuracy"]["value"] is None
    for route in ("results", "method", "errors"):
        assert compared.get(route, method="llm/v1").status_code == 200


def test_a_method_that_ran_on_part_of_the_gold_comes_last_and_says_so(six):
    six.add_answers("gold", "neg neu pos neg neu pos")
    six.add_answers("predictions", "neg neu", name="part")
    six.add_answers("predictions", "neg neu pos neg neg neg", name="whole")

    found = six.json("compare")["methods"]

    assert [(name, m["is_complete"]) for name, m in found.items()] == [
        ("whole", True),
        ("part", False),
    ]
    assert "not run on every unit" in six.command("compare")
    assert "It was run on 2 of these units" in six.get("method", method="part").text


def test_gold_in_a_category_that_the_codebook_has_dropped_is_pointed_out(six):
    six.add_answers("gold", "neg neu pos neg neu pos")
    six.add_answers("predictions", "neg neg pos neg neg pos", name="m")
    assert six.json("compare")["warning"] is None

    six.revise(TONE.replace("{code: neu, name: Neutral}", "{code: mixed, name: Mixed}"))

    assert "category of 2 gold labels" in six.json("compare")["warning"]
    assert "category of 2 gold labels" in six.get("results").text
