import csv
import io
import random
from uuid import uuid4

import krippendorff
import numpy as np
import pytest

from annotate.coding import queue
from annotate.coding.submissions import submit
from annotate.files.typesetting import FigureTable
from scoring import Estimate

CODES = ["neg", "neu", "pos"]


def noisy(seed, n, skill=0.8):
    dice = random.Random(seed)
    return " ".join(
        CODES[at % 3] if dice.random() < skill else dice.choice(CODES) for at in range(n)
    )


def kinds(report):
    return {(finding["kind"], *finding["coders"]) for finding in report["findings"]}


@pytest.mark.parametrize(
    ("n", "skill", "headline"),
    [(300, 0.99, "Reliable"), (300, 0.5, "Too low"), (6, 1, "Reliable, but not for certain")],
)
def test_the_reading_is_cautious_where_the_interval_spans_bands(study, n, skill, headline):
    study.add_units(n)
    study.add_labels(a=noisy(1, n, skill), b=noisy(2, n, skill))

    assert study.json("agreement")["reading"]["headline"] == headline
    assert f"<h2>{headline}</h2>" in study.get("agreement").text


def test_odd_coders_are_pointed_out_and_good_ones_are_not(study):
    study.add_units(150)
    good = {name: noisy(name, 150) for name in "abcd"}
    study.add_labels("good", **good)
    study.add_labels("odd", **good, copy=good["a"], lazy="neu " * 150, poor=noisy(9, 150, 0.1))

    assert kinds(study.json("agreement", "--round", "good")) <= {("confused categories",)}
    assert kinds(study.json("agreement", "--round", "odd")) == {
        ("confused categories",),
        ("identical", "a", "copy"),
        ("always the same", "lazy"),
        ("differs", "poor"),
    }


def test_haste_and_a_fall_in_agreement_are_seen_in_live_coding(study):
    study.add_units(60)
    round = study.open(k=2)
    for name, seconds in (("ann", 9), ("bob", 2)):
        member = study.join(name, "coder")
        held, done = queue.next_for(round_id=round.pk, coder=member)["assignments"], 0
        while held:
            label = CODES[(done + (name == "bob" and done >= 30)) % 3]
            fields = {"key": uuid4(), "answers": {"tone": label}, "seconds": seconds}
            held = submit(user=member.user, ticket=held[0]["id"], **fields)["assignments"]
            done += 1

    report = study.json("agreement")

    assert {("too fast", "bob"), ("drift",)} <= kinds(report)
    assert ("too fast", "ann") not in kinds(report)
    assert [coder["median_seconds"] for coder in report["by_coder"].values()] == [9, 2]
    assert report["over_time"]["1 to 30"]["alpha"]["value"] == 1


def test_rounds_groups_and_a_coders_own_earlier_answers_are_compared(study):
    study.add_units(40)
    study.add_labels("pilot", a=noisy(1, 40, 0.5), b=noisy(2, 40, 0.5))
    labels = {"a": noisy(1, 40, 0.5), "b": noisy(3, 40)}
    study.add_labels("main", **labels)

    report = study.json("agreement", "--round", "main", "--by", "party")

    red = np.array([[CODES.index(code) for code in row.split()[1::2]] for row in labels.values()])
    expected = krippendorff.alpha(red, level_of_measurement="ordinal")
    assert report["by_group"]["Red"]["alpha"]["value"] == pytest.approx(expected)
    assert (
        report["across_rounds"]["pilot"]["alpha"]
        == study.json("agreement", "--round", "pilot")["alpha"]
    )
    assert [pair["cohen_kappa"]["value"] == 1 for pair in report["with_themselves"]] == [
        True,
        False,
    ]


def test_a_pairs_cross_table_leads_to_its_units(six):
    six.add_labels(a="neg neg pos neg", b="pos neg neg pos", c="neg pos pos .")
    pair = {"pair": ["a", "b"]}

    sheet = b"".join(six.get("agreement", table="cross", **pair).streaming_content).decode(
        "utf-8-sig"
    )
    listed = six.get("api-disagreements", between=["neg", "pos"], **pair).json()["results"]

    assert list(csv.reader(io.StringIO(sheet)))[1] == ["Negative", "1", "0", "2", "3"]
    assert {unit["unit"] for unit in listed} == {"u0", "u3"}


def test_examples_are_kept_from_a_lead_who_could_still_code(six):
    six.open(k=2)
    six.code_all("ann", "neg")
    six.code_all("bob", "pos")
    six.join("ada", "analyst")

    assert "text 0" not in six.get("agreement").text
    assert "text 0" in six.get("agreement", who="ada").text


@pytest.mark.parametrize("table", ["cohen_kappa", "alpha", "groups"])
@pytest.mark.parametrize(
    ("extension", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")]
)
def test_charts_download_and_names_in_them_stay_text(six, table, extension, start):
    six.add_labels(**{"$a^$ <b>": "neg pos neg neu", "b": "neg pos pos neu"})

    chart = six.get("agreement", table=table, format=extension, by="party").content

    assert chart.startswith(start)
    assert extension != "svg" or table == "groups" or b"$a^$ &lt;b&gt;" in chart


def test_a_table_is_set_for_a_paper_with_names_kept_as_text():
    table = FigureTable("t", "T", ["Coder", "α"], [["a|b_1 & 5%", Estimate(0.81234, 0.7, 0.9)]])

    assert table.markdown().splitlines()[1:] == [
        "|---|---:|",
        r"| a\|b\_1 \& 5% | 0.812 [0.70, 0.90] |",
    ]
    assert r"Coder & $\alpha$ \\" in table.latex()
    assert r"a\textbar{}b\_1 \& 5\% & 0.812 [0.70, 0.90] \\" in table.latex()
    assert list(table.sheet().rows) == [("a|b_1 & 5%", 0.81234, 0.7, 0.9)]
