"""Agreement from a sheet, with no project."""

import io
import json

import pytest
from django.core.management import call_command

from tests.annotate.study import csv_text

FIRST = ["1", "1", "0", "0", "0", "0", "0", "0", "0", "0"]
SECOND = ["0", "1", "1", "0", "0", "1", "0", "1", "0", "0"]
UNITS = [f"u{n}" for n in range(10)]
LONG = [
    *zip(UNITS, ["ann"] * 10, FIRST, strict=True),
    *zip(UNITS, ["bob"] * 10, SECOND, strict=True),
]
WIDE = list(zip(UNITS, FIRST, SECOND, strict=True))
SAME_LABELS = {
    "long": csv_text("unit,coder,label", LONG),
    "long, other names": csv_text("post_id,Rater,attack", LONG),
    "long, with metadata": csv_text("unit,coder,label,party", [(*row, "Red") for row in LONG]),
    "long, with a repeat": csv_text("unit,coder,label", [*LONG, ("u0", "ANN", "1.0")]),
    "wide": csv_text("id,ann,bob", WIDE),
    "wide, with gaps": csv_text("id,ann,bob", [*WIDE, ("u10", "NA", "")]),
    "wide, with text": csv_text("id,ann,bob,text", [(*row, "Words") for row in WIDE]),
    "wide, with metadata": csv_text("nr,coder 1,coder 2,year", [(*row, 1990) for row in WIDE]),
    "wide, without ids": csv_text("ann,bob", [row[1:] for row in WIDE]),
    "long, from R": csv_text(",unit,coder,tone", [(n, *row) for n, row in enumerate(LONG)]),
    "long, with an empty column": csv_text(
        "item,rater_no,tone,comment", [(*row, "") for row in LONG]
    ),
    "wide, from R": csv_text(",id,ann,bob", [(n, *row) for n, row in enumerate(WIDE)]),
    "rows, from a survey": csv_text(
        ",".join(["ResponseId", "rater", *UNITS]), [["R1", "ann", *FIRST], ["R2", "bob", *SECOND]]
    ),
    "rows": csv_text(",".join(["coder", *UNITS]), [["ann", *FIRST], ["bob", *SECOND]]),
    "rows, numbered": csv_text(
        ",1,2,3,4,5,6,7,8,9,10", [["Coder A", *FIRST], ["Coder B", *SECOND]]
    ),
}


@pytest.fixture
def report(tmp_path):
    def report(content, *options):
        (tmp_path / "sheet.csv").write_text(content)
        out = io.StringIO()
        call_command("agreement", str(tmp_path / "sheet.csv"), "--json", *options, stdout=out)
        return json.loads(out.getvalue())

    return report


@pytest.mark.parametrize("layout", SAME_LABELS)
def test_every_layout_gives_the_same_figures(report, layout):
    found = report(SAME_LABELS[layout])

    assert (found["n_labels"], found["coincidence"]) == (20, [[10, 4], [4, 2]])
    assert found["cohen_kappa"]["value"] == pytest.approx(1 / 11)


def test_an_ambiguous_layout_is_asked_for(report):
    content = csv_text(",".join(["", *UNITS]), [["ann", *FIRST], ["bob", *SECOND]])

    with pytest.raises(SystemExit, match="could be units or coders"):
        report(content)
    assert report(content, "--layout", "rows")["n_coders"] == 2


def test_numbers_are_ordered_by_value_and_words_only_as_given(report):
    words = "id,a,b\n1,low,high\n2,mid,Mid\n3,high,high\n"

    assert report("id,a,b\n1,10,2\n2,-1,2\n3,1.10,1.1\n")["categories"] == [
        "-1",
        "1.10",
        "1.1",
        "2",
        "10",
    ]
    with pytest.raises(SystemExit, match="needs the order of low, mid, high"):
        report(words, "--level", "ordinal")
    ordered = report(words, "--level", "ordinal", "--categories", "none,low,mid,high")
    assert ordered["coincidence"][1] == [0, 0, 0, 1]


def test_na_among_words_is_a_category_or_a_gap_as_the_user_says(report):
    content = "id,a,b\n1,EU,EU\n2,NA,NA\n"

    with pytest.raises(SystemExit, match="a category or a missing label"):
        report(content)
    assert [report(content, "--categories", c)["n_labels"] for c in ("EU,NA", "EU,US")] == [4, 2]


def test_measurements_are_compared_by_value_and_missing_codes_are_no_labels(report):
    content = "ann,bob\n1.5,1.50\n2.5,2.50\n3,3.00\n4.5,#NULL!\n5.5,-99\n"

    found = report(content, "--level", "ordinal", "--missing", "-99")

    assert (found["n_coders"], found["n_labels"], found["cohen_kappa"]["value"]) == (2, 8, 1)


def test_several_labels_in_a_cell_are_a_set(report):
    content = 'id,a,b\n1,"tax; war","war;tax"\n2,tax,"tax;war"\n'

    # One pair in two is 1/2 apart; among all labels, 3 pairs in 6 are.
    assert report(content, "--level", "jaccard")["alpha"]["value"] == pytest.approx(1 - 0.25 / 0.25)
    assert report(content, "--level", "masi")["percent_agreement"]["value"] == 0.5


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (csv_text("unit,coder,label", [*LONG, ("u0", "ann", "0")]), [], "row 22: “ann” gave “u0”"),
        (csv_text("unit,coder,label", [*LONG, ("", "ann", "0")]), [], "row 22: the unit is empty"),
        (csv_text("id,ann,bob,party", [(*row, "Red") for row in WIDE]), [], "“party”"),
        (csv_text("id,ann,bob,gold", [(*row, 1) for row in WIDE]), [], "“gold”"),
        (csv_text("id,ann,bob", [*WIDE, ("Total", 2, 4)]), [], "looks like a summary"),
        (csv_text("id,ann,bob", [*WIDE, ("u10", "#REF!", 1)]), [], "spreadsheet error"),
        ("id,tone_coder1,tone_coder2,topic_coder1\n1,1,1,2\n2,2,2,1\n", [], "several questions"),
        ("id,coder1,coder2,coder_notes\n1,1,1,hard\n2,2,2,\n", [], "“coder_notes”"),
        ("id,coder1,coder2,Maria\n1,1,1,2\n2,2,2,1\n", [], "“Maria”"),
        ("id,ann,bob,wave\n1,1,1,1\n2,2,2,1\n", [], "“wave”"),
        ("id,ann,bob,born\n1,1.2,1.3,2001\n2,2.5,2.4,2002\n", ["--level", "interval"], "“born”"),
        ("ann,bob,cai\n1,1,2\n2,3,2\n", ["--layout", "wide"], "ids or a coder's labels"),
        ('id,a,b\n1,"1,200",1200\n2,900,900\n', ["--level", "interval"], "thousands separator"),
        ("id,a,b\n1,x;y,y;x\n2,x,x\n", [], "several labels"),
        ("1,1,0\n0,0,1\n1,0,0\n", [], "looks like labels"),
        (SAME_LABELS["long"], ["--categories", "0,2"], "row 2: “1” is not one of"),
        (SAME_LABELS["long"], ["--question", "tone"], "no labels for “tone”"),
        ("id,a,b\n1,x,y\n2,y,y\n", ["--level", "interval"], "numbers"),
    ],
)
def test_a_sheet_that_would_give_a_wrong_figure_is_refused(report, content, options, cause):
    with pytest.raises(SystemExit, match=cause):
        report(content, *options)


def test_a_projects_own_exports_give_its_report(six, report):
    six.add_labels(a="neg pos neu neg", b="neg neu neu .", c="pos pos . neg")
    expected = six.json("agreement")

    for kind in ("labels", "matrix"):
        sheet = six.download(kind, "csv").decode("utf-8-sig")
        found = report(sheet, "--level", "ordinal", "--categories", "neg,neu,pos")
        for key in ("alpha", "fleiss_kappa", "pairs", "by_coder", "by_category", "confused"):
            assert found[key] == expected[key]
