"""Who codes what, and what a lead can change while a round runs."""

from collections import Counter, defaultdict
from itertools import combinations
from statistics import median

import pytest

from annotate.coding import queue

TEAM = ("ann", "bob", "cai", "dev")


@pytest.fixture
def team(study):
    study.add_units(24)
    for name in TEAM:
        study.join(name, "coder")
    return study


def coders_of(study):
    found = defaultdict(set)
    for row in study.export("labels"):
        found[row["unit"]].add(row["coder"])
    return found


def finish(study, names=TEAM):
    return {name: len(study.code_all(name)) for name in names}


def test_a_balanced_plan_has_equal_shares_and_equal_overlaps(team):
    team.open(k=2, balanced=True)

    assert team.queue("ann")["progress"] == {"done": 0, "share": 12}
    assert finish(team) == dict.fromkeys(TEAM, 12)
    pairs = Counter(tuple(sorted(coders)) for coders in coders_of(team).values())
    assert pairs == dict.fromkeys(combinations(TEAM, 2), 4)


def test_the_form_defaults_to_a_balanced_plan_and_the_command_to_a_queue(team):
    assert team.get("new-round").context["form"].initial["balanced"] == "on"
    team.command("round", "main", "--coders-per-unit", 2)

    assert team.json("progress")[0]["balanced"] is False
    assert "Invite more" in team.refusal("round", "x", "--coders-per-unit", 5, "--balanced")


def test_a_share_is_kept_for_its_coder_through_a_long_break(team):
    team.open(k=1, balanced=True, coders=["ann", "bob"])
    team.held("ann")
    team.expire("ann")

    assert finish(team) == {"ann": 12, "bob": 12, "cai": 0, "dev": 0}
    assert team.queue("cai")["reason"] == queue.NOT_IN_PLAN


@pytest.mark.parametrize("balanced", [False, True])
def test_a_reliability_subset_gets_k_coders_and_the_rest_one(team, balanced):
    team.open(k=2, reliability_units=6, balanced=balanced)
    team.steer("--change-k", 3)

    done = finish(team)

    assert Counter(map(len, coders_of(team).values())) == {3: 6, 1: 18}
    assert not balanced or set(done.values()) == {9}


def test_a_tie_break_comes_where_coders_disagree_and_counts_for_gold_alone(six):
    six.open(k=2, tie_break=True)
    six.code_all("ann", "neg")
    six.code_all("bob", lambda text: "pos" if text in ("text 1", "text 4") else "neg")
    before = six.json("agreement")

    assert sorted(six.code_all("cai", "pos")) == ["text 1", "text 4"]
    assert six.json("agreement")["coincidence"] == before["coincidence"]
    assert six.json("gold")["questions"]["tone"]["decisions"] == {"unanimous": 4, "majority": 2}
    notes = [
        (row["label"], row["latest_label"])
        for row in six.export("labels")
        if row["note"] == "tie-break"
    ]
    assert notes == [(None, "pos")] * 2


def test_a_coder_cannot_tell_that_their_answer_called_for_a_tie_break(study):
    study.add_units(1)
    for name in ("ann", "bob", "cai"):
        study.join(name, "coder")
    study.open(k=2, tie_break=True)
    study.code_all("ann", "neg")
    [unit] = study.held("bob")

    disagreeing = (
        study.submit("bob", unit, "pos").json(),
        study.get("home", who="bob").context["cards"],
    )
    agreeing = (
        study.submit("bob", unit, "neg").json(),
        study.get("home", who="bob").context["cards"],
    )

    assert disagreeing == agreeing
    assert study.held("cai") == []


def test_a_paused_round_hands_out_nothing_and_loses_nothing(six):
    six.open(k=1)
    unit = six.held("ann")[0]
    six.steer("--pause")

    reply = six.submit("ann", unit).json()

    assert (reply["counted"], reply["assignments"], reply["reason"]) == (True, [], queue.PAUSED)
    six.steer("--resume")
    assert len(six.code_all("ann")) == 5


def test_raising_k_reaches_coders_who_had_finished_and_lowering_keeps_claimed_work(six):
    six.open(k=1)
    six.code_all("ann")
    assert six.held("bob") == []
    six.steer("--change-k", 3)
    held = six.held("bob")

    six.steer("--change-k", 1)

    assert six.held("cai") == []
    assert len(six.code_all("bob")) == len(held) == 4
    assert Counter(map(len, coders_of(six).values())) == {2: 4, 1: 2}
    assert six.queue("cai")["reason"] == queue.COMPLETE


def test_an_added_coder_gets_an_equal_share_of_what_remains(team):
    team.open(k=2, balanced=True, coders=["ann", "bob"])

    team.steer("--add", "cai")

    assert finish(team) == {"ann": 16, "bob": 16, "cai": 16, "dev": 0}


@pytest.mark.parametrize("balanced", [False, True])
def test_a_capped_coder_stops_and_the_others_finish(team, balanced):
    team.open(k=2, balanced=balanced)

    team.steer("--cap", "ann", 3)

    assert finish(team)["ann"] == 3
    assert team.queue("ann")["reason"] == queue.CAPPED
    assert [len(coders) for coders in coders_of(team).values()] == [2] * 24


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(
    "leaving",
    [
        ["round", "main", "--hand-back", "ann"],
        ["team", "--remove", "ann"],
        ["team", "--set", "ann", "analyst"],
        ["exclude", "ann", "--reason", "left"],
    ],
)
def test_the_open_work_of_one_who_left_goes_to_the_others(team, balanced, leaving):
    team.open(k=2, balanced=balanced)
    team.submit("ann", team.held("ann")[0])

    team.command(*leaving)

    assert sum(finish(team, TEAM[1:]).values()) == 47
    assert [len(coders) for coders in coders_of(team).values()] == [2] * 24


def test_an_answer_from_an_outbox_counts_after_a_hand_back_if_nobody_has_retaken_it(six):
    six.open(k=1)
    first, second = six.held("ann")
    six.steer("--hand-back", "ann")

    assert six.submit("ann", first).json()["counted"]
    assert len(six.code_all("bob")) == 5
    assert not six.submit("ann", second).json()["counted"]


def test_a_planned_coder_who_looks_at_the_labels_leaves_their_share_to_the_others(team):
    team.open(k=1, balanced=True, coders=["lead", "ann"])
    team.submit("ann", team.held("ann")[0])
    assert team.get("matrix").status_code == 409

    team.post("api-unblind", "main")

    assert len(team.code_all("ann")) == 23


def test_a_skipped_unit_goes_to_someone_else_first_and_its_reason_to_the_inbox(six):
    six.open(k=1)
    unit, key = six.held("ann")[0], "6f1c1f0e-0000-4000-8000-000000000000"

    assert [six.note("ann", unit, "skip", key=key).status_code for _ in range(2)] == [200, 200]

    assert unit["text"] not in six.code_all("ann")
    assert six.code_all("bob") == [unit["text"]]
    [note] = six.json("inbox")
    assert (note["kind"], note["coder"], note["comment"]) == ("skip", "ann", "It is cut off.")
    assert six.json("inbox", "--done", note["id"]) == []
    assert six.note("ann", unit, "skip", "Another.", key=key).status_code == 409


def test_a_flag_leaves_the_unit_with_its_coder_and_needs_a_comment(six):
    six.open(k=1)
    unit = six.held("ann")[0]

    assert six.note("ann", unit, "flag", " ").status_code == 400
    assert six.note("ann", unit, "flag", "<b>Odd").json()["assignments"][0] == unit
    assert "&lt;b&gt;Odd" in six.get("inbox").text


def test_history_pages_back_through_all_of_a_coders_own_answers(study):
    study.add_units(40)
    study.join("ann", "coder")
    study.open(k=1)
    texts = study.code_all("ann")

    latest = study.get("api-history", "main", who="ann").json()["units"]
    earlier = study.get("api-history", "main", who="ann", before=latest[0]["id"]).json()["units"]

    assert [unit["text"] for unit in earlier + latest] == texts


def test_a_save_costs_the_same_far_into_a_round_with_everything_on(study):
    study.add_units(240)
    for name in ("ann", "bob", "cai"):
        study.join(name, "coder")
    study.load("known", "text,label\n" + "check,neg\n" * 10, name="checks")
    study.open(k=2, tie_break=True, checks="checks", retest_every=20)
    study.code_all("bob", "pos")

    costs = [study.database_steps_of_a_save("ann") for _ in range(220)]

    assert median(costs[-50:]) <= 1.1 * median(costs[10:60])


def test_a_skip_that_nobody_else_can_take_is_pointed_out(six):
    six.open(k=3, balanced=True)

    six.note("ann", six.held("ann")[0], "skip")

    assert "1 skipped unit can go to nobody else" in six.get("round", "main").text


def test_a_skipped_unit_answered_after_the_discussion_is_not_blind(six):
    six.open(k=3)
    skipped = six.held("ann")[0]
    six.note("ann", skipped, "skip")
    for name, label in (("ann", "neg"), ("bob", "neg"), ("cai", "pos")):
        six.code_all(name, label)
    six.steer("--close")
    six.steer("--discuss")
    assert skipped["text"] in six.get("discussion", "main", who="ann").text

    six.submit("ann", skipped, "pos")

    assert six.json("agreement")["n_labels"] == 17


def test_an_excluded_coders_late_answer_takes_no_unit_back(six):
    six.open(k=1)
    unit = six.held("ann")[0]
    six.command("exclude", "ann", "--reason", "careless")

    assert not six.submit("ann", unit).json()["counted"]
    assert len(six.code_all("bob")) == 6
