from itertools import permutations
from uuid import uuid4

import pytest

from annotate.coding import queue
from annotate.coding.models import Submission
from tests.installation import TONE


@pytest.fixture
def unit(six):
    six.open(k=2)
    return six.held("ann")[0]


def answers(study):
    return [(row["label"], row["latest_label"]) for row in study.export("labels")]


def test_a_retried_submission_is_stored_once(six, unit):
    key = str(uuid4())

    replies = [six.submit("ann", unit, key=key) for _ in range(2)]

    assert replies[0].json() == replies[1].json()
    assert Submission.objects.count() == 1


def test_a_key_cannot_be_reused_for_other_answers_or_another_unit(six, unit):
    key = str(uuid4())
    other = six.submit("ann", unit, "neg", key=key).json()["assignments"][0]

    assert six.submit("ann", unit, "pos", key=key).status_code == 409
    assert six.submit("ann", other, "neg", key=key).status_code == 409
    assert answers(six) == [("neg", "neg")]


def test_a_new_key_is_a_revision_and_both_are_kept(six, unit):
    six.submit("ann", unit, "neg")

    reply = six.submit("ann", unit, "pos").json()

    assert reply["progress"]["done"] == 1
    assert answers(six) == [("pos", "pos")]
    assert Submission.objects.count() == 2


@pytest.mark.parametrize("arrival", list(permutations(range(3))))
def test_revisions_are_ordered_by_what_they_revise_and_not_by_arrival(six, unit, arrival):
    keys, labels = [str(uuid4()) for _ in range(3)], ["neg", "neu", "pos"]

    for at in arrival:
        six.submit("ann", unit, labels[at], key=keys[at], revises=keys[at - 1] if at else None)

    assert answers(six) == [("pos", "pos")]


@pytest.mark.parametrize(
    "fields",
    [
        {"answers": {"tone": "angry"}},
        {"answers": {"tone": ["neg"]}},
        {"answers": {}},
        {"answers": {"tone": "neg", "other": "neg"}},
        {"key": "not a uuid"},
        {"seconds": "NaN"},
    ],
)
def test_a_bad_submission_is_refused_with_a_sentence(six, unit, fields):
    reply = six.submit("ann", unit, **fields)

    assert reply.status_code == 400
    assert isinstance(reply.json()["detail"], str)
    assert not Submission.objects.exists()


def test_nobody_can_answer_for_another_coder(six, unit):
    assert [six.submit(who, unit).status_code for who in ("bob", "lead")] == [404, 404]


def test_after_closing_held_work_counts_but_a_revision_counts_for_gold_only(six, unit):
    six.command("round", "main", "--close")

    six.submit("ann", unit, "neg")
    six.submit("ann", unit, "pos")

    assert answers(six) == [("neg", "pos")]


def test_a_lead_who_codes_is_warned_and_their_answers_then_freeze(six, unit):
    six.submit("ann", unit, "neg")
    same, another = six.held("lead")[:2]
    six.submit("lead", same, "pos")
    assert six.get("agreement").status_code == 200
    for route in ("matrix", "disagreements", "api-disagreements"):
        assert six.get(route).status_code == 409
    assert six.get("download", "labels", "csv").status_code == 409

    six.send("POST", six.url("api-unblind", "main"))
    six.submit("lead", same, "neg")
    six.submit("lead", another, "neg")

    report = six.json("agreement")
    assert (report["n_labels"], report["percent_agreement"]["value"]) == (2, 0)
    assert six.json("gold")["questions"]["tone"]["decisions"] == {"unanimous": 1, "single coder": 1}


def test_a_lead_who_looked_before_coding_takes_no_place_from_a_blind_coder(six, unit):
    six.submit("ann", unit)
    assert six.get("matrix").status_code == 200

    assert (six.held("lead"), six.queue("lead")["reason"]) == ([], queue.UNBLINDED)


def test_held_work_is_not_blind_once_its_holder_has_read_the_closed_round(six, unit):
    six.submit("ann", unit)
    held = six.held("lead")[0]
    six.command("round", "main", "--close")
    assert six.get("matrix").status_code == 200

    six.submit("lead", held)

    assert six.json("agreement")["n_labels"] == 1


def test_an_imported_label_cannot_be_revised(six):
    six.add_labels(ann="neg")

    assert six.submit("ann", {"id": Submission.objects.get().assignment_id}).status_code == 404


def test_a_coder_is_sent_the_text_its_neighbours_and_the_chosen_metadata_only(study):
    study.join("ann", "coder")
    study.load(
        "units",
        "id,text,speaker,year\nSmith-1,One here. Two here. Three.,Smith,1990\n",
        split="sentences",
    )
    study.open(k=1, show=["year"])

    sent = {unit.pop("text"): unit for unit in study.held("ann")}

    sent["Two here."].pop("id")
    assert sent["Two here."] == {
        "before": "One here.",
        "after": "Three.",
        "metadata": {"year": "1990"},
    }
    assert "Smith" not in str(sent)


def test_an_open_round_follows_new_wording_but_not_new_categories(six, unit):
    six.revise(TONE.replace("Negative", "Gloomy"))
    assert "Gloomy" in six.get("code", "main", who="ann").text

    message = six.revise(TONE.replace("code: neg,", "code: bad,"))

    assert "keeps its own version" in message
    assert six.submit("ann", unit, "neg").status_code == 200
    assert six.json("agreement")["categories"] == ["neg", "bad", "neu", "pos"]


def test_a_tab_left_open_cannot_send_under_the_next_persons_sign_in(six, unit):
    header = {"X-Intercoder-User": str(six.members["ann"].user.uuid)}

    replies = [
        six.send("POST", six.url("api-next", "main"), who=who, headers=header)
        for who in ("ann", "bob")
    ]

    assert [reply.status_code for reply in replies] == [200, 403]
