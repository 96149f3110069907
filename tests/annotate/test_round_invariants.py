"""Whatever coders and leads do, in whatever order, the rules on labels hold."""

from collections import Counter
from uuid import uuid4

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.coding import queue, steering, submissions
from annotate.coding.models import Assignment, Label, Round, Submission
from annotate.corpus.filters import UnitFilter
from annotate.workflow.services import change_team, set_excluded

NAMES = ("ann", "bob", "cai", "dev")
CODERS, LABELS, PLACES = st.sampled_from(NAMES), st.sampled_from(["neg", "pos"]), st.integers(0, 5)
N_UNITS = 6


class Coding(RuleBasedStateMachine):
    def __init__(self, study):
        super().__init__()
        self.study, self.undo = study, transaction.savepoint()
        self.in_browser = {name: [] for name in NAMES}  # ever sent to them, so perhaps stale
        self.acknowledged = {}  # key → (ticket, label)
        self.last = {}  # ticket → (key, label)
        self.removed = set()

    def teardown(self):
        try:
            if hasattr(self, "round"):
                self.finish()
        finally:
            transaction.savepoint_rollback(self.undo)

    @initialize(
        k=st.integers(1, 3), balanced=st.booleans(), tie_break=st.booleans(), checks=st.booleans()
    )
    def open(self, k, balanced, tie_break, checks):
        plan = {"balanced": balanced, "tie_break": tie_break, "checks": "set" if checks else ""}
        self.round, self.k, self.highest_k = self.study.open(k=k, check_every=3, **plan), k, k
        for name in NAMES:
            self.claim(name)

    def member(self, name):
        return self.study.project.members.get(name=name)

    def receive(self, name, reply):
        assert reply.keys() - {"counted"} == {
            "assignments",
            "reason",
            "progress",
            "codebook_version",
        }
        assert all(
            unit.keys() == {"id", "text", "before", "after", "metadata"}
            for unit in reply["assignments"]
        )
        assert len(reply["assignments"]) <= queue.MAX_HELD
        assert bool(reply["assignments"]) != bool(reply["reason"])
        self.in_browser[name] += [u for u in reply["assignments"] if u not in self.in_browser[name]]
        return reply["assignments"]

    def unit(self, name, place):
        units = self.in_browser[name]
        return units[-1 - place % len(units)] if units else None

    def send(self, name, unit, label):
        key, (revises, _) = uuid4(), self.last.get(unit["id"], (None, None))
        sent = {
            "user": self.study.members[name].user,
            "ticket": unit["id"],
            "key": key,
            "revises": revises,
        }
        reply = submissions.submit(answers={"tone": label}, **sent)
        self.acknowledged[key], self.last[unit["id"]] = (unit["id"], label), (key, label)
        return sent, self.receive(name, reply)

    def hand(self, name):
        return self.receive(name, queue.next_for(round_id=self.round.pk, coder=self.member(name)))

    @rule(name=CODERS)
    def claim(self, name):
        if name not in self.removed:
            self.hand(name)

    @rule(name=CODERS, place=PLACES, label=LABELS)
    def submit_or_revise(self, name, place, label):
        if (unit := self.unit(name, place)) and name in self.removed:
            with pytest.raises(NotFound):
                self.send(name, unit, label)
        elif unit:
            self.send(name, unit, label)

    @rule(name=CODERS, place=PLACES)
    def submit_and_retry(self, name, place):
        if (unit := self.unit(name, place)) and name not in self.removed:
            sent, _ = self.send(name, unit, "neg")
            self.receive(name, submissions.submit(answers={"tone": "neg"}, **sent))
            with pytest.raises(Conflict):
                submissions.submit(answers={"tone": "pos"}, **sent)

    @rule(name=CODERS, place=PLACES)
    def skip(self, name, place):
        if (unit := self.unit(name, place)) and name not in self.removed:
            note = {
                "user": self.study.members[name].user,
                "key": uuid4(),
                "kind": "skip",
                "text": "?",
            }
            self.receive(name, submissions.write_note(ticket=unit["id"], **note))

    @rule(name=CODERS)
    def expire(self, name):
        self.study.expire(name)

    @rule(k=st.integers(1, 3))
    def change_k(self, k):
        claimed = set(self.claimed())
        steering.steer(round=self.round, action="change-k", number=k, by=None)
        self.k, self.highest_k = k, max(k, self.highest_k)
        assert set(self.claimed()) == claimed

    @rule(
        name=CODERS,
        action=st.sampled_from(["hand-back", "add", "cap"]),
        cap=st.none() | st.integers(0, 4),
    )
    def steer(self, name, action, cap):
        try:
            steering.steer(round=self.round, action=action, coder=name, number=cap, by=None)
        except Refusal:
            assert name in self.removed

    @rule(name=st.sampled_from(NAMES[2:]))
    def remove_coder(self, name):
        self.removed.add(name)
        change_team(member=self.member(name), roles=None, by=None)

    @rule(unit=st.sampled_from(["u0", "u1"]), excluded=st.booleans())
    def exclude_unit(self, unit, excluded):
        set_excluded(
            project=self.study.project, chosen=UnitFilter(ids=[unit]), excluded=excluded, by=None
        )

    def claimed(self):
        return Assignment.objects.exclude(ticket=None).values_list("ticket", "state", "coder")

    @invariant()
    def a_unit_has_at_most_k_counted_labels_and_one_a_coder(self):
        for flag, most in (("for_reliability", self.highest_k), ("for_gold", self.highest_k + 1)):
            counted = list(Label.objects.filter(**{flag: True}).values_list("unit", "coder"))
            assert len(set(counted)) == len(counted)
            assert max(Counter(unit for unit, _ in counted).values(), default=0) <= most

    @invariant()
    def what_was_acknowledged_is_stored_once_and_the_last_answer_counts(self):
        stored = Submission.objects.values_list("key", "assignment__ticket", "answers")
        assert {key: (ticket, given["tone"]) for key, ticket, given in stored} == self.acknowledged
        done = Assignment.objects.filter(state="done", slot__isnull=False).values_list(
            "ticket", flat=True
        )
        counted = Label.objects.filter(for_gold=True).values_list(
            "submission__assignment__ticket", "category__code"
        )
        assert sorted(counted) == sorted((ticket, self.last[ticket][1]) for ticket in done)

    @invariant()
    def the_counters_are_true(self):
        round = Round.objects.get(pk=self.round.pk)
        states = Counter(round.assignments.exclude(slot=None).values_list("state", flat=True))
        assert round.n_assignments == states["free"] + states["held"] + states["done"]
        assert sum(round.seats.values_list("n_done", flat=True)) == states["done"]

    def finish(self):
        """With enough willing coders, no work is stranded."""
        for unit in ("u0", "u1"):
            self.exclude_unit(unit, False)
        for name in (spare := ("sam", "sue", "sol", "sid")):
            self.study.join(name, "coder")
            self.in_browser[name] = []
            self.steer(name, "add", None)
        for _ in range(3):
            for name in [name for name in (*NAMES, *spare) if name not in self.removed]:
                held = self.hand(name)
                while held:
                    _, held = self.send(name, held[0], "neg")
        counted = Counter(Label.objects.filter(for_reliability=True).values_list("unit", flat=True))
        assert len(counted) == N_UNITS
        assert self.k <= min(counted.values()) <= max(counted.values()) <= self.highest_k
        assert not Assignment.objects.filter(
            state__in=["free", "held"], slot__isnull=False
        ).exists()
        self.the_counters_are_true()


@pytest.mark.long
def test_no_sequence_of_actions_breaks_the_rules_on_labels(study):
    study.add_units(N_UNITS)
    study.load("known", "text,label\nfirst check,neg\nsecond check,pos\n", name="set")
    for name in NAMES:
        study.join(name, "coder")

    run_state_machine_as_test(
        lambda: Coding(study), settings=settings(max_examples=25, stateful_step_count=30)
    )
