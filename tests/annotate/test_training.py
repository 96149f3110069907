"""Training, hidden checks, retests and the exclusion of a coder."""

import krippendorff
import pytest

from annotate.base.errors import Refusal
from annotate.coding import queue
from tests.annotate.study import csv_text


@pytest.fixture
def known(study):
    study.add_units(60)
    for name in ("ann", "bob"):
        study.join(name, "coder")
    rows = [(f"k{i}", f"known {i}", "Negative", f"secret {i}") for i in range(15)]
    study.load("known", csv_text("id,text,label,explanation", rows), name="set")
    return study


@pytest.fixture
def gated(known):
    known.command("train", "practice", "--units", "set", "--size", 5, "--pass-mark", 80)
    known.open(k=2, training="practice")
    return known


def train(study, who, labels):
    replies = [study.queue(who, "practice")]
    for label in labels.split():
        replies.append(study.submit(who, replies[-1]["assignments"][0], label).json())
    return replies


def test_the_right_answer_comes_only_after_the_coders_own(gated):
    start, reply = train(gated, "ann", "pos")

    assert "secret" not in str(start) + str(reply["assignments"])
    number = start["assignments"][0]["text"].split()[1]
    assert reply["feedback"] == {
        "correct": False,
        "answers": {"tone": "neg"},
        "explanation": f"secret {number}",
    }


def test_a_pass_opens_the_real_round_and_a_fail_does_not(gated):
    assert gated.queue("ann")["go_to"] == "practice"

    passed, failed = (
        train(gated, "ann", "neg neg pos neg neg"),
        train(gated, "bob", "neg pos pos neg neg"),
    )

    assert (passed[-1]["reason"], passed[-1]["go_to"]) == (
        "You got 4 of 5 right. You have passed.",
        "main",
    )
    assert failed[-1]["reason"] == "You got 3 of 5 right. A pass needs 4."
    assert (bool(gated.held("ann")), gated.held("bob")) == (True, [])
    gated.steer("--admit", "bob")
    assert gated.held("bob")


def test_neither_a_correction_nor_a_skip_improves_a_training_mark(gated):
    first, second, *_ = gated.held("ann", "practice")
    gated.submit("ann", first, "pos")
    gated.submit("ann", first, "neg")
    gated.note("ann", second, "skip")
    gated.submit("ann", second, "neg")

    reply = train(gated, "ann", "neg neg neg")[-1]

    assert reply["reason"] == "You got 3 of 5 right. A pass needs 4."
    assert reply["progress"] == {"done": 5, "share": 5}


def test_a_balanced_plan_leaves_out_those_who_failed(gated):
    train(gated, "bob", "pos " * 5)

    gated.open(k=1, name="real", balanced=True, training="practice")

    assert [coder["name"] for coder in gated.json("progress", "--round", "real")[0]["coders"]] == [
        "ann"
    ]


def test_checks_come_at_their_rate_look_like_any_unit_and_make_no_labels(known):
    known.open(k=1, checks="set", check_every=5)
    held, served = known.held("ann"), []
    while held:
        served.append(held[0])
        reply = known.submit("ann", held[0], "neg" if len(served) < 40 else "pos").json()
        assert reply.keys() == {"assignments", "reason", "progress", "codebook_version", "counted"}
        assert (reply["counted"], reply["progress"]["done"]) == (True, len(served))
        held = reply["assignments"]

    is_check = [unit["text"].startswith("known") for unit in served]
    assert [sum(is_check[start : start + 5]) for start in range(0, 70, 5)] == [1] * 14
    assert len({at % 5 for at, check in enumerate(is_check) if check}) > 1
    assert len({str(unit | {"id": 0, "text": ""}) for unit in served}) == 1
    assert [unit["id"] for unit in served] == sorted(unit["id"] for unit in served)
    assert len({unit["text"] for unit in served}) == len(served)
    assert len(known.export("labels")) == known.json("gold")["questions"]["tone"]["n_gold"] == 60
    share = known.json("agreement")["checks"]["ann"]
    assert share["right"]["value"] == pytest.approx(sum(is_check[:39]) / sum(is_check))
    assert sum(row["all_right"] for row in known.export("checks")) == sum(is_check[:39])


def test_a_unit_met_in_training_never_comes_as_a_check(known):
    known.command("train", "practice", "--units", "set", "--size", 10)
    known.open(k=1, checks="set", check_every=3)

    trained, coded = known.code_all("ann", round="practice"), known.code_all("ann")

    assert not set(trained) & set(coded)
    assert len(coded) == 65


def test_a_retest_is_a_coders_own_earlier_unit_and_never_a_second_coder(known):
    known.open(k=1, retest_every=5)
    seen = []

    def label(text):
        seen.append(text)
        return "pos" if seen.count(text) > 1 else "neg"

    known.code_all("ann", label)

    report, n_retests = known.json("agreement"), len(seen) - 60
    assert n_retests >= 7
    assert max(map(seen.count, seen)) == 2
    assert (report["n_labels"], report["n_pairable_units"]) == (60, 0)
    assert {row["latest_label"] for row in known.export("labels")} == {"neg"}
    [own] = report["with_themselves"]
    assert (own["round"], own["n"], own["cohen_kappa"]["value"]) == ("retests", n_retests, 0)


def test_an_answer_to_a_unit_that_the_coder_was_trained_on_is_not_blind(six):
    six.load("known", "id,label\nu0,neg\n", name="set")
    six.command("train", "practice", "--units", "set")
    six.open(k=2)
    assert six.code_all("ann", round="practice") == ["text 0"]

    six.code_all("ann")
    six.code_all("bob")

    assert [row["label"] for row in six.export("labels") if row["unit"] == "u0"] == [None, "neg"]


def test_known_answers_follow_a_merge(known):
    known.command("codebook", "--merge", "neg", "neu", "--name", "Cool")
    known.command("train", "practice", "--units", "set", "--size", 1)

    assert train(known, "ann", "cool")[-1]["feedback"]["correct"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,text,label\nk,a,angry\n", "row 2, column “label”: “angry” is not one of"),
        ("id,text,label\nk,a,neg\nk,b,neg\n", "row 3: it needs an id of its own"),
        ("id,text,label\nk,a,\n", "row 2: it has no answer"),
        ("id,label\nnowhere,neg\n", "no unit has the id “nowhere”"),
        ("id,text\nk,a\n", "needs a column “label”"),
    ],
)
def test_a_faulty_file_of_known_units_is_refused_whole(six, content, cause):
    with pytest.raises(Refusal, match=cause):
        six.load("known", content)

    assert six.get("api-known").json()["count"] == 0


def test_an_exclusion_needs_a_reason_shows_alpha_before_and_after_and_can_be_undone(six):
    six.add_labels(a="neg neg neu pos", b="neg neu neu pos", cai="pos pos neg neg")
    six.open(k=1)
    rows, before = (
        [[0, 0, 1, 2], [0, 1, 1, 2], [2, 2, 0, 0]],
        six.json("agreement", "--round", "imported"),
    )
    assert "reason" in six.refusal("exclude", "cai", "--reason", " ")

    six.command("exclude", "cai", "--reason", "reversed the scale")

    report = six.json("agreement", "--round", "imported")
    release = six.json("gold", "--round", "imported")["questions"]["tone"]
    assert report["alpha"]["value"] == pytest.approx(
        krippendorff.alpha(rows[:2], level_of_measurement="ordinal")
    )
    assert report["alpha_variants"]["with_excluded"] == before["alpha"]
    assert "cai (reversed the scale)" in release["warnings"][0]
    assert release["decisions"] == {"unanimous": 3, "tie": 1}
    first = next(row for row in six.export("labels") if row["coder"] == "cai")
    assert (first["label"], first["original_label"]) == (None, "pos")
    assert six.queue("cai")["reason"] == queue.NO_MORE
    six.command("exclude", "cai", "--undo")
    assert six.json("agreement", "--round", "imported") == before
    assert six.held("cai")


def test_a_closed_rounds_disagreements_open_to_its_own_coders(six):
    six.open(k=2)
    six.code_all("ann", "neg")
    six.code_all("bob", lambda text: "pos" if text == "text 2" else "neg")
    assert "Close it first" in six.refusal("round", "main", "--discuss")
    six.steer("--close")
    assert six.get("api-discussion", "main", who="ann").status_code == 403

    six.steer("--discuss")

    [thread] = six.get("api-discussion", "main", who="ann").json()["results"]
    assert (thread["text"], thread["labels"]["You"]) == ("text 2", "neg")
    assert "bob" not in str(thread)
    six.post("api-discussion", "main", who="bob", id=thread["id"], text="It is ironic.")
    assert "It is ironic." in six.get("discussion", "main", who="ann").text
    assert six.get("api-discussion", "main", who="cai").status_code == 403


def test_known_answers_and_retests_are_exported_to_leads_alone(known):
    known.join("eve", "coder", "analyst")
    known.open(k=1, retest_every=3)
    known.code_all("ann", "pos")

    assert known.get("api-export", "checks", "csv", who="eve").status_code == 403
    assert {(row["answer"], row["known_answer"]) for row in known.export("checks")} == {
        ("pos", "pos")
    }
