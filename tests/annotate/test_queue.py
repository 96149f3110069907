from collections import Counter

import pytest
from django.db import IntegrityError

from annotate.coding import queue
from annotate.coding.models import Assignment
from annotate.corpus.filters import UnitFilter
from annotate.workflow.services import set_excluded


def coders_by_unit(study):
    return Counter(row["unit"] for row in study.export("labels"))


def exclude(study, *ids, excluded=True):
    set_excluded(project=study.project, chosen=UnitFilter(ids=ids), excluded=excluded, by=None)


def test_every_unit_gets_exactly_k_different_coders(six):
    six.open(k=2)

    coded = [six.code_all(name) for name in ("ann", "bob", "cai")]

    assert [len(set(texts)) for texts in coded] == [6, 6, 0]
    assert set(coders_by_unit(six).values()) == {2}
    assert six.queue("cai")["reason"] == queue.COMPLETE


def test_a_coder_holds_ten_units_at_most(study):
    study.add_units(50)
    study.join("ann", "coder")
    study.open(k=1)

    assert study.held("ann") == study.held("ann")
    assert len(study.held("ann")) == 10


def test_a_coder_holds_no_more_than_an_equal_share(six):
    six.open(k=1)

    assert [len(six.held(name)) for name in ("ann", "bob", "cai")] == [2, 2, 2]


def test_an_empty_queue_says_why(six):
    six.open(k=2)
    six.code_all("ann")
    assert six.queue("ann")["reason"] == queue.OTHERS_NEEDED

    six.held("bob")
    six.code_all("cai")
    assert six.queue("cai")["reason"] == queue.OTHERS_HOLD

    six.command("round", "main", "--close")
    assert (six.held("bob"), six.queue("bob")["reason"]) == ([], queue.CLOSED)


def test_late_work_counts_if_nobody_has_retaken_it(six):
    six.open(k=1)
    unit = six.held("ann")[0]
    six.expire("ann")

    assert six.submit("ann", unit).json()["counted"]
    assert len(six.export("labels")) == 1


def test_late_work_on_a_retaken_unit_is_kept_as_surplus(six):
    six.open(k=1)
    unit = six.held("ann")[0]
    six.expire("ann")
    assert len(six.code_all("bob", "pos")) == 6

    reply = six.submit("ann", unit, "neg")

    assert (reply.status_code, reply.json()["counted"]) == (200, False)
    assert {row["latest_label"] for row in six.export("labels")} == {"pos"}
    assert six.json("progress")[0]["coders"][0] == {
        "name": "ann",
        "done": 0,
        "held": 0,
        "surplus": 1,
    }


def test_activity_renews_the_lease(six):
    six.open(k=1)
    six.held("ann")
    six.expire("ann")
    six.held("ann")

    assert len(six.code_all("bob")) == 4


def test_the_work_of_a_removed_coder_is_handed_on_and_their_labels_stay(six):
    six.open(k=1)
    first, second = six.held("ann")
    six.submit("ann", first)

    six.command("team", "--remove", "ann")

    assert six.submit("ann", second).status_code == 404
    assert len(six.code_all("bob")) == 5
    assert len(six.export("labels")) == 6


def test_excluded_units_leave_an_open_round_until_they_are_restored(six):
    six.open(k=1)
    exclude(six, "u1", "u2")
    assert sorted(six.code_all("ann")) == ["text 0", "text 3", "text 4", "text 5"]
    assert six.queue("ann")["reason"] == queue.COMPLETE

    exclude(six, "u1", excluded=False)

    assert six.code_all("ann") == ["text 1"]


def test_the_database_refuses_a_second_slot_for_one_coder(six):
    six.open(k=2)
    held = Assignment.objects.get(ticket=six.held("ann")[0]["id"])

    with pytest.raises(IntegrityError):
        Assignment.objects.filter(unit=held.unit).update(coder=held.coder)


def test_a_claim_costs_the_same_for_a_coder_far_ahead(study):
    study.add_units(400)
    study.join("ann", "coder")
    study.open(k=3)

    costs = [study.database_steps_of_a_save("ann") for _ in range(300)]

    assert costs[-1] <= 1.2 * costs[5]
    assert costs[5] < 400  # one scan of the round's 1,200 assignments would take more
