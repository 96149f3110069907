"""Multi-label, number and text questions, conditions, parents and off-scale categories."""

import krippendorff
import numpy as np
import pytest

from annotate.base.errors import Conflict, Refusal
from annotate.codebook.queries import require_version
from tests.annotate.study import Study, codebook, csv_text
from tests.installation import TONE

MIXED = """
questions:
  - {code: relevant, categories: [yes, no]}
  - code: topics
    type: multi
    show_if: {relevant: yes}
    categories: [{code: tax, parent: Economy}, {code: jobs, parent: Economy}, war]
  - {code: heat, type: number, min: 0, max: 10}
  - {code: why, type: text, required: false}
"""
OFF_SCALE = TONE + "      - {code: na, name: Not applicable, off_scale: true}\n"
FULL = {"relevant": "yes", "topics": ["war", "tax"], "heat": 2.5, "why": "=1+1"}


@pytest.fixture
def mixed(db):
    study = Study(yaml=MIXED)
    study.add_units(6)
    study.join("ann", "coder")
    return study


def add(study, question, **by_coder):
    rows = [
        (f"u{i}", c, a) for c, given in by_coder.items() for i, a in enumerate(given) if a != ""
    ]
    return study.load(
        "labels", csv_text("unit,coder,label", rows), question=question, name=question
    )


def gold(study, question, *arguments):
    study.command("gold", "--question", question, "--round", question, *arguments)
    return [(row["label"], row["decision"]) for row in study.export("gold")]


def test_every_kind_of_answer_is_stored_exported_and_shown_again(mixed):
    mixed.open(k=1)
    first, second = mixed.held("ann")[:2]

    mixed.submit("ann", first, FULL)
    mixed.submit("ann", second, {"relevant": "no", "heat": 0, "topics": None, "why": " "})

    assert sorted((row["question"], row["label"]) for row in mixed.export("labels")) == [
        *(("heat", "0"), ("heat", "2.5"), ("relevant", "no"), ("relevant", "yes")),
        *(("topics", "tax; war"), ("why", "=1+1")),
    ]
    history = mixed.get("api-history", "main", who="ann").json()["units"]
    assert [unit["answers"] for unit in history] == [
        FULL | {"topics": ["tax", "war"]},
        {"relevant": "no", "heat": 0},
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"topics": None}, "needs an answer"),
        ({"topics": "tax"}, "a list"),
        ({"topics": ["tax", "peace"]}, "no answer to"),
        ({"relevant": "no"}, "not asked"),
        ({"heat": 10.5}, "from 0 to 10"),
        ({"heat": "3"}, "a number"),
        ({"heat": True}, "a number"),
        ({"why": "x" * 20_001}, "up to 20,000"),
    ],
)
def test_an_answer_that_breaks_a_questions_rules_is_refused(mixed, change, cause):
    mixed.open(k=1)

    reply = mixed.submit("ann", mixed.held("ann")[0], FULL | change)

    assert reply.status_code == 400
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
def test_all_kinds_of_labels_and_gold_survive_export_and_import(mixed, extension):
    mixed.open(k=1)
    for unit, topics in zip(mixed.held("ann"), (["war", "tax"], []), strict=False):
        mixed.submit("ann", unit, FULL | {"topics": topics})
    mixed.command("gold")
    copy = Study("copy", MIXED)

    for kind in ("units", "labels", "gold"):
        copy.load(kind, mixed.download(kind, extension), file=f"main.{extension}")

    assert copy.export("labels") == mixed.export("labels")
    assert [row["label"] for row in copy.export("gold")] == [
        row["label"] for row in mixed.export("gold")
    ]


def test_sets_are_measured_by_masi_and_label_by_label(mixed):
    add(mixed, "topics", a=["tax", "tax;war", "(none)", "war"], b=["tax", "War", "(none)", "war"])

    report = mixed.json("agreement", "--question", "topics")

    # By hand. Of 8 labels 2 are {tax}, 1 {tax, war}, 2 {} and 3 {war}; a subset is 2/3 away.
    between = 2 * (2 * 1 * 2 / 3 + 2 * 2 + 2 * 3 + 1 * 2 + 1 * 3 * 2 / 3 + 2 * 3)
    assert report["level"] == "masi"
    assert report["alpha"]["value"] == pytest.approx(1 - 7 * (2 * 2 / 3) / between)
    tax = krippendorff.alpha([[1, 1, 0, 0], [1, 0, 0, 0]], level_of_measurement="nominal")
    assert report["by_category"]["tax"]["alpha"]["value"] == pytest.approx(tax)
    assert report["by_category"]["war"]["alpha"]["value"] == 1
    for route in ("agreement", "disagreements", "matrix", "pairs"):
        assert mixed.get(route, question="topics").status_code == 200
    assert mixed.get("agreement", question="topics", parents="on").status_code == 200


def test_numbers_are_measured_on_an_interval_scale(mixed):
    a, b = [1, 2.5, 7, 10, 4], [2, 2.5, 9, 8, 4]
    add(mixed, "heat", a=a, b=b)

    report = mixed.json("agreement", "--question", "heat")

    assert report["alpha"]["value"] == pytest.approx(
        krippendorff.alpha([a, b], level_of_measurement="interval")
    )
    assert mixed.get("agreement", question="heat").status_code == 200
    with pytest.raises(Refusal, match=r"row 2.*from 0 to 10"):
        add(mixed, "heat", c=[11])


@pytest.mark.parametrize("cells", [['"1,000"'], ["1.000"], ["1.234", '"2,5"']])
def test_a_number_that_may_have_a_separator_of_thousands_is_refused(mixed, cells):
    add(mixed, "heat", a=cells)
    assert float(mixed.export("labels")[0]["label"]) < 2  # as a thousand it is out of range
    mixed.revise(MIXED.replace("max: 10", "max: 5000"))

    with pytest.raises(Refusal, match=r"could be 1[.\d]* or 1\d{3}"):
        add(mixed, "heat", b=cells)


def test_a_set_is_decided_label_by_label(mixed):
    add(
        mixed,
        "topics",
        a=["tax;jobs", "tax", "war"],
        b=["tax;war", "tax;war", "war"],
        c=["jobs;war", "", "war"],
    )

    assert gold(mixed, "topics") == [
        ("jobs; tax; war", "majority"),
        (None, "tie"),
        ("war", "unanimous"),
    ]
    assert mixed.export("gold")[1]["vote_shares"] == "tax: 1; war: 0.5"


def test_numbers_go_by_their_median_or_mean(mixed):
    add(mixed, "heat", a=[1, 2, 5], b=[2, 3, 5], c=[9, "", 5])

    assert gold(mixed, "heat") == [("2", "median"), ("2.5", "median"), ("5", "unanimous")]
    assert gold(mixed, "heat", "--rule", "mean")[0] == ("4", "mean")


def test_a_question_that_gold_hides_has_no_gold_from_the_minority_who_saw_it(mixed):
    rows = [("u0", c, "relevant", a) for c, a in zip("abc", ["no", "no", "yes"], strict=True)]
    mixed.load(
        "labels",
        csv_text("unit,coder,question,label", [*rows, ("u0", "c", "topics", "war")]),
        name="topics",
    )

    assert gold(mixed, "topics") == [(None, "not asked")]


def test_agreement_is_given_for_parents_too(db):
    study = Study(yaml=MIXED.replace("type: multi", "type: nominal"))
    study.add_units(5)
    add(
        study,
        "topics",
        a=["tax", "jobs", "war", "war", "tax"],
        b=["jobs", "jobs", "war", "tax", "tax"],
    )
    expected = krippendorff.alpha(
        [[0, 0, 1, 1, 0], [0, 0, 1, 0, 0]], level_of_measurement="nominal"
    )

    report, parents = (
        study.json("agreement", "--question", "topics", *more) for more in ([], ["--parents"])
    )

    assert report["alpha_variants"]["by_parent"]["value"] == pytest.approx(expected)
    assert (parents["categories"], parents["alpha"]["value"]) == (
        ["Economy", "war"],
        pytest.approx(expected),
    )


def test_an_off_scale_category_counts_in_nominal_figures_only(six):
    six.revise(OFF_SCALE)
    six.add_labels(a="neg neu pos na na neg", b="neg pos pos na neg neu")
    given = np.array([[0, 1, 2, 3, 3, 0], [0, 2, 2, 3, 0, 1]], dtype=float)
    ordinal = krippendorff.alpha(
        np.where(given == 3, np.nan, given), level_of_measurement="ordinal"
    )

    report = six.json("agreement")

    assert (
        report["alpha"]["value"] == report["pairs"][0]["alpha"]["value"] == pytest.approx(ordinal)
    )
    assert report["alpha_nominal"]["value"] == pytest.approx(
        krippendorff.alpha(given, level_of_measurement="nominal")
    )
    assert report["n_off_scale"] == 3
    assert "Off the scale: 3 labels of “Not applicable”" in six.get("agreement").text
    six.add_answers("gold", "neg neu pos na na neg")
    six.add_answers("predictions", "neg pos pos na neg neu", name="m")
    assert six.json("compare")["methods"]["m"]["alpha"]["value"] == pytest.approx(ordinal)


def test_a_round_with_only_off_scale_labels_says_why_it_has_no_alpha(six):
    six.revise(OFF_SCALE)
    six.add_labels(a="na na", b="na neg")

    assert six.json("agreement")["alpha"]["reason"]
    assert six.get("agreement").status_code == 200


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("relevant: yes", "heat: 1", "no earlier question"),
        ("relevant: yes", "relevant: maybe", "categories of “relevant”"),
        ("min: 0", "min: 10", "below its max"),
        ("min: 0", "min: low", "must be a number"),
        ("required: false", "required: perhaps", "true or false"),
        (", war]", ", 'a;b']", "separates"),
        ("type: text", "type: text, categories: [a, b]", "takes no categories"),
        ("code: tax,", "code: tax, off_scale: yes,", "must be ordinal"),
    ],
)
def test_faulty_rules_are_refused_with_their_cause(old, new, cause):
    with pytest.raises(Refusal, match=cause):
        codebook(MIXED.replace(old, new))


def test_a_question_in_use_cannot_change_what_its_answers_are(six):
    six.add_labels(a="neg")
    six.revise(TONE.replace("ordinal", "nominal"))

    with pytest.raises(Conflict, match="cannot become multi"):
        six.revise(TONE.replace("ordinal", "multi"))


def test_the_codebook_survives_its_download(mixed):
    assert codebook(mixed.get("download-codebook").text) == require_version(mixed.project).codebook


def test_instructions_are_markdown_that_runs_and_loads_nothing(study):
    text = (
        "# Rules\\n**Read** <script>x()</script> [a](javascript:x()) ![b](http://example.org/b.png)"
    )
    study.revise(TONE.replace("Judge the marked sentence.", f'"{text}"'))

    page = study.get("codebook").text.partition("<main")[2]

    assert "<h3>Rules</h3>" in page
    assert "<strong>Read</strong> &lt;script&gt;" in page
    assert 'href="javascript' not in page
    assert "<img" not in page


def test_a_follow_up_waits_while_the_earlier_question_is_tied(mixed):
    rows = [("a", "relevant", "no"), ("b", "relevant", "yes"), ("b", "topics", "war")]
    content = csv_text("unit,coder,question,label", [("u0", *row) for row in rows])
    mixed.load("labels", content, name="topics")
    assert gold(mixed, "topics") == [(None, "awaits earlier question")]

    mixed.command("adjudicate", "u0", "--question", "relevant", "--label", "yes")

    assert gold(mixed, "topics") == [("war", "single coder")]


def test_a_known_answer_to_a_follow_up_implies_the_answer_that_shows_it(mixed):
    mixed.load("known", "text,topics\nA war.,war\n", name="set")
    mixed.command("train", "practice", "--units", "set")

    reply = mixed.submit("ann", mixed.held("ann", "practice")[0], {"relevant": "no", "heat": 1})

    assert reply.json()["feedback"]["answers"] == {"relevant": "yes", "topics": ["war"]}


def test_a_drafted_scale_can_become_a_number_and_be_compared_across_rounds(six):
    six.revise("questions: [{code: tone, type: number}]")
    for name, shift in (("first", 0), ("second", 0.5)):
        six.open(k=1, name=name)
        six.code_all("ann", lambda text, shift=shift: {"tone": int(text[-1]) + shift}, name)

    [own] = six.json("agreement", "--round", "second")["with_themselves"]

    both = [np.arange(6), np.arange(6) + 0.5]
    assert own["alpha"]["value"] == pytest.approx(
        krippendorff.alpha(both, level_of_measurement="interval")
    )
    assert six.json("gold", "--round", "second")["questions"]["tone"]["categories"] == {}


def test_the_two_ends_of_a_scale_are_never_offered_as_a_merge(six):
    six.revise(OFF_SCALE)
    six.add_labels(a="neg neg neu na", b="pos pos neu neu")

    first = six.json("agreement")["confused"][0]

    assert (first["categories"], first["alpha_if_merged"]["value"]) == (["neg", "pos"], None)
