"""Makes gold releases."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from django.db import transaction

from annotate.agreement import variants
from annotate.base.errors import Refusal
from annotate.base.staging import Progress, digest, insert_in_chunks, no_progress, staging
from annotate.base.wording import counted, listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.models import Question
from annotate.codebook.spec import MEASURED
from annotate.codebook.values import STORED_FIELDS, as_json
from annotate.coding import inclusion, ratings
from annotate.coding.models import Round
from annotate.coding.queries import get_rounds
from annotate.corpus.answer_rows import AnswerOptions, read_answers
from annotate.files.tables import Table
from annotate.gold import adjudication, contents, rules
from annotate.gold.models import Decision, GoldLabel, Release, Rule
from annotate.projects import audit
from annotate.projects.models import Project, User

RULES = [rule for rule in Rule if rule != Rule.IMPORTED]
_FIELDS = f"release_id question_id unit_id decision votes probability posterior {STORED_FIELDS}"


@dataclass(frozen=True)
class _Decided:
    labels: ratings.RoundLabels
    outcome: rules.Outcome


def freeze(
    *,
    project: Project,
    rounds: Sequence[Round],
    question: str | None = None,
    rule: str = Rule.MAJORITY,
    min_votes: int = 1,
    by: User | None,
    progress: Progress = no_progress,
) -> Release:
    """The next release, on one question or else on all. Adjudication overrides the rule."""
    if rule not in RULES:
        raise Refusal(f"The rule must be one of {listed(RULES)}, not {quoted(rule)}.")
    if not 1 <= min_votes <= 1000:
        raise Refusal("The minimum of votes must be from 1 to 1,000.")
    asked = codebook.questions(project, MEASURED)
    if question:
        asked = [codebook.get_question(project, question, MEASURED)]
    if rule != Rule.MAJORITY and all(rules.rule_for(q.type, rule) != rule for q in asked):
        raise Refusal(
            f"The rule {rule} does not fit {listed(f'{q.code} ({q.type})' for q in asked)}."
        )
    done: dict[str, _Decided] = {}
    for each in asked:
        done[each.code] = _decide(each, rounds, rule, min_votes, done)
    decided = [d for d in done.values() if d.outcome.answers]
    if not decided:
        raise Refusal("There are no labels yet to make gold from.")
    with staging(project.pk):
        release = _start(project, rule=rule, min_votes=min_votes)
        release.report = {d.labels.question.code: _about(d) for d in decided}
        rows = (row for each in decided for row in _rows(each))
        total = sum(len(each.outcome.answers) for each in decided)
        return _finish(release, rows, total, rounds, by, progress)


def freeze_named(*, project: Project, rounds: Sequence[str], **arguments: Any) -> str:
    """`freeze` as a job."""
    release = freeze(project=project, rounds=get_rounds(project, rounds), **arguments)
    return f"Gold release {release.number} is frozen."


def import_gold(
    *,
    project: Project,
    table: Table,
    options: AnswerOptions,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    answers = read_answers(project, table, options, source_role=None)
    rows = sorted(
        (row.question_id, row.unit_id, Decision.IMPORTED.value, "[]", None, None, *row.stored)
        for row in answers.rows
    )
    content = digest(rows)
    with staging(project.pk):
        if same := project.releases.filter(digest=content).first():
            return f"These labels are already gold release {same.number}. Nothing was changed."
        release = _start(project, rule=Rule.IMPORTED, file_name=table.name, digest=content)
        asked = project.questions.filter(pk__in={row[0] for row in rows})
        release.report = {question.code: {"rule": Rule.IMPORTED} for question in asked}
        _finish(release, rows, len(rows), [], by, progress)
    added = counted(len(rows), "label")
    return f"Imported {added} as gold release {release.number}.{answers.skipped}"


def _decide(
    question: Question,
    rounds: Sequence[Round],
    rule: str,
    min_votes: int,
    done: dict[str, _Decided],
) -> _Decided:
    """`done` has the questions that are decided already, by code."""
    labels = ratings.for_gold(question, rounds)
    outcome, verdicts = rules.decide(labels, rule, min_votes), adjudication.in_force(labels.domain)
    hidden, in_doubt = _by_earlier_gold(question, rounds, rule, min_votes, done)
    overrides: dict[int, tuple[Any, str]] = dict.fromkeys(in_doubt, (None, Decision.WAITING))
    overrides |= {
        unit: (answer, Decision.AMBIGUOUS if answer is None else Decision.ADJUDICATED)
        for unit, answer in verdicts.items()
    }
    overrides |= dict.fromkeys(hidden, (None, Decision.NOT_ASKED))
    for at, unit in enumerate(labels.unit_ids.tolist()):
        if unit in overrides:
            outcome.answers[at], outcome.decisions[at] = overrides[unit]
            outcome.posteriors[at] = None
    return _Decided(labels, outcome)


def _by_earlier_gold(
    question: Question,
    rounds: Sequence[Round],
    rule: str,
    min_votes: int,
    done: dict[str, _Decided],
) -> tuple[list[int], list[int]]:
    """The units whose gold for an earlier question hides this one, and those where it may."""
    spec = codebook.require_version(question.project).codebook.by_code.get(question.code)
    hidden, in_doubt = list[int](), list[int]()
    if spec is None or not spec.show_if:
        return hidden, in_doubt
    [code] = spec.show_if
    earlier = done.get(code) or _decide(
        codebook.get_question(question.project, code), rounds, rule, min_votes, done
    )
    labels, outcome = earlier.labels, earlier.outcome

    def hides(answer: Any) -> bool:
        """A category that has since been split or removed is not held to the new condition."""
        return labels.domain.is_current(answer) and not spec.is_shown({code: answer})

    against = np.array([hides(value) for value in labels.scale.values], dtype=bool)
    has_vote_against = set(labels.ratings.unit[against[labels.ratings.label]].tolist())
    for at, (unit, answer) in enumerate(
        zip(labels.unit_ids.tolist(), outcome.answers, strict=True)
    ):
        decision = outcome.decisions[at]
        if decision == Decision.NOT_ASKED or (answer is not None and hides(answer)):
            hidden.append(unit)
        elif answer is None and (at in has_vote_against or decision == Decision.WAITING):
            in_doubt.append(unit)
    return hidden, in_doubt


def _rows(decided: _Decided) -> Iterator[tuple[Any, ...]]:
    labels, outcome = decided.labels, decided.outcome
    encoded = [json.dumps(as_json(value)) for value in labels.scale.values]
    votes: list[list[str]] = [[] for _ in labels.unit_ids]
    cast = (labels.ratings.unit, labels.ratings.coder, labels.ratings.label)
    for unit, coder, label in zip(*(column.tolist() for column in cast), strict=True):
        votes[unit].append(f"[{labels.coder_ids[coder]}, {encoded[label]}]")
    stored = {answer: labels.domain.stored(answer) for answer in set(outcome.answers)}
    chances = inclusion.probabilities(labels.rounds, labels.unit_ids).tolist()
    for at, unit_id in enumerate(labels.unit_ids.tolist()):
        yield (
            *(labels.question.pk, unit_id, str(outcome.decisions[at])),
            f"[{', '.join(votes[at])}]",
            None if math.isnan(chances[at]) else chances[at],
            outcome.posteriors[at],
            *stored[outcome.answers[at]],
        )


def _about(decided: _Decided) -> dict[str, Any]:
    question = decided.labels.question
    blind, level = (
        ratings.for_reliability(question, decided.labels.rounds),
        variants.level_of(question.type),
    )
    alpha, others = variants.alpha_of(blind, level), list(variants.variants(blind, level))
    return {
        "rule": decided.outcome.rule,
        "level": level,
        "alpha": asdict(alpha),
        "alpha_variants": {v.key: {"name": v.name, "alpha": asdict(v.alpha)} for v in others},
        "changes": [variant.change for variant in others if variant.change],
        "dawid_skene": decided.outcome.model or None,
    }


def _start(project: Project, **fields: Any) -> Release:
    version, number = codebook.require_version(project), project.releases.count() + 1
    return Release.objects.create(project=project, number=number, version=version, **fields)


def _finish(
    release: Release,
    rows: Iterable[tuple[Any, ...]],
    total: int,
    rounds: Sequence[Round],
    by: User | None,
    progress: Progress,
) -> Release:
    numbered = ((release.pk, *row) for row in rows)
    insert_in_chunks(GoldLabel, _FIELDS, numbered, total=total, progress=progress)
    release.questions.set(release.project.questions.filter(code__in=release.report))
    contents.seal(release)
    with transaction.atomic():
        release.rounds.set(rounds)
        release.publish()
        details = {
            "rounds": [round.name for round in rounds],
            "rule": release.rule,
            "hash": release.content_hash,
        }
        audit.record(release.project, by, "gold.released", number=release.number, **details)
    return release
