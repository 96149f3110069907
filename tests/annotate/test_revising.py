"""Changing the codebook in the middle of a study."""

import krippendorff
import pytest

from tests.installation import TONE


@pytest.fixture
def coded(six):
    six.add_labels(a="neg neg neu pos pos neu", b="neg neu neu pos neu pos")
    return six


def ordinal(*rows):
    return pytest.approx(krippendorff.alpha(rows, level_of_measurement="ordinal"))


def test_a_new_version_shows_its_difference_and_a_coder_is_told_once(six):
    six.open(k=1)
    assert six.get("code", "main", who="ann").context["changes"] == []

    six.revise(
        TONE.replace("bad or getting", "bad, sad or getting")
        .replace("definition: ", "definition: '")
        .replace("worse.", "worse.'")
    )

    [change] = six.get("api-versions").json()[0]["changes"]
    assert change["what"] == "The definition of “Negative” changed."
    assert "<del>bad</del><ins>bad, sad</ins>" in six.get("codebook-history").text
    told = [six.get("code", "main", who="ann").context["changes"] for _ in range(2)]
    assert list(map(len, told)) == [1, 0]
    assert "+ Things are bad, sad" in six.command("codebook", "--changes")


def test_a_merge_maps_the_answers_and_gives_alpha_before_and_after(coded):
    coded.command("codebook", "--merge", "neu", "pos", "--name", "Not negative")

    report, release = coded.json("agreement"), coded.json("gold")["questions"]["tone"]

    assert report["categories"] == ["neg", "not-negative"]
    assert (
        report["alpha"]["value"]
        == release["alpha"]["value"]
        == ordinal([0, 0, 1, 1, 1, 1], [0, 1, 1, 1, 1, 1])
    )
    before = ordinal([0, 0, 1, 2, 2, 1], [0, 1, 1, 2, 1, 2])
    assert report["alpha_variants"]["unmerged"]["value"] == before
    assert release["alpha_variants"]["unmerged"]["alpha"]["value"] == before
    assert "fresh reliability sample" in report["findings"][0]["text"]
    assert "fresh reliability sample" in coded.get("gold").text
    last = coded.export("labels")[-1]
    assert (last["label"], last["original_label"]) == ("not-negative", "pos")


def test_a_merge_is_undone_by_going_back_to_the_earlier_codebook(coded):
    before = coded.json("agreement")
    coded.command("codebook", "--merge", "neu", "pos")

    coded.revise(TONE)

    assert coded.json("agreement") == before


def test_merges_reach_earlier_gold_and_predictions_alike(coded):
    coded.add_answers("gold", "neg neu pos pos")
    coded.add_answers("predictions", "neg pos neu neg", name="m")

    coded.command("codebook", "--merge", "neu", "pos")

    assert coded.json("compare")["methods"]["m"]["confusion"] == [[1, 0], [1, 2]]
    assert [row["unit"] for row in coded.json("errors", "m")] == ["u3"]
    assert [row["label"] for row in coded.export("gold")] == ["neg", "neu", "pos", "pos"]


def test_only_neighbours_on_a_scale_merge(coded):
    assert "neighbouring" in coded.refusal("codebook", "--merge", "neg", "pos")
    assert "leave at least one" in coded.refusal("codebook", "--merge", "neg", "neu", "pos")


def test_a_split_offers_a_round_whose_answers_replace_the_old_ones(coded):
    coded.command("codebook", "--split", "neg", "Angry", "Sad")
    assert "Open a round that recodes its units" in coded.get("codebook").text

    coded.command("round", "again", "--recode", "neg", "--coders-per-unit", 1)

    assert sorted(coded.code_all("ann", "sad", "again")) == ["text 0", "text 1"]
    coded.command("gold", "--round", "imported", "--round", "again")
    assert [(row["label"], row["inclusion_probability"]) for row in coded.export("gold")][:3] == [
        ("sad", None),
        ("sad", None),
        ("neu", None),
    ]
    assert "recodes its units" not in coded.get("codebook").text


def test_a_condition_follows_a_merged_category(coded):
    coded.revise(TONE + "  - {code: blame, show_if: {tone: neg}, categories: [yes, no]}\n")

    coded.command("codebook", "--merge", "neg", "neu", "--name", "Cool", "--question", "tone")

    assert coded.get("api-codebook").json()["questions"][1]["show_if"] == {"tone": ["cool"]}


def test_a_recoded_split_is_no_disagreement(six):
    six.add_labels(a="neg neu pos neu", b="neg neu pos neu")
    six.command("codebook", "--split", "neu", "Mixed", "Factual")
    six.command("round", "again", "--coders-per-unit", 2, "--recode", "neu")
    for name in ("ann", "bob"):
        six.code_all(name, "mixed", "again")

    release = six.json("gold", "--round", "imported", "--round", "again")

    assert release["questions"]["tone"]["alpha"]["value"] == 1


def test_a_split_that_awaits_recoding_is_named_and_erases_no_follow_up(six):
    six.revise(TONE + "  - {code: why, show_if: {tone: neg}, categories: [tax, war]}\n")
    six.open(k=1)
    six.code_all("ann", {"tone": "neg", "why": "war"})
    six.command("codebook", "--split", "neg", "Angry", "Sad", "--question", "tone")

    found = six.json("gold")["questions"]

    assert found["why"]["decisions"] == {"single coder": 6}
    assert "“Negative”, which the codebook no longer has" in found["tone"]["warnings"][0]
