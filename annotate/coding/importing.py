"""Imports labels that people gave elsewhere, as a closed round."""

from collections import Counter, defaultdict

from django.db import transaction
from django.utils import timezone

from annotate.base import sql
from annotate.base.staging import Progress, digest, insert_in_chunks, no_progress, part_of, staging
from annotate.base.wording import checked_name, counted, free_name, quoted
from annotate.codebook import queries as codebook
from annotate.coding.models import Assignment, Label, Round, Seat, Submission
from annotate.coding.rounds import require_unused_name
from annotate.coding.submissions import LABEL_FIELDS
from annotate.corpus.answer_rows import AnswerOptions, AnswerRow, read_answers
from annotate.files.tables import Table
from annotate.projects import audit
from annotate.projects.models import Project, User
from annotate.projects.services import coders_named


def import_labels(
    *,
    project: Project,
    table: Table,
    options: AnswerOptions,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    answers = read_answers(project, table, options, source_role="coder")
    rows = answers.rows
    content = digest(
        sorted((r.unit_id, r.source.casefold(), str(r.stored), r.question_id) for r in rows)
    )
    with staging(project.pk):
        if same := project.rounds.filter(digest=content).first():
            return f"These labels are already the round {quoted(same.name)}. Nothing was changed."
        name = checked_name(options.name or _name_after(project, table), of="round")
        require_unused_name(project, name)
        coders = coders_named(project=project, names=dict.fromkeys(row.source for row in rows))
        judgements = defaultdict(list)
        for row in rows:
            judgements[row.unit_id, coders[row.source].pk].append(row)
        per_unit = Counter(unit for unit, _ in judgements)
        round = Round.objects.create(
            project=project,
            name=name,
            version=codebook.require_version(project),
            coders_per_unit=max(per_unit.values()),
            n_units=len(per_unit),
            n_assignments=len(judgements),
            file_name=table.name,
            digest=content,
            closed_at=timezone.now(),
        )
        _write(round, judgements, progress)
        with transaction.atomic():
            round.publish()
            audit.record(project, by, "labels.imported", file=table.name, labels=len(rows))
    return (
        f"Imported {counted(len(rows), 'label')} by {counted(len(coders), 'coder')} on "
        f"{counted(len(per_unit), 'unit')} as the round {quoted(name)}.{answers.skipped}"
    )


def _name_after(project: Project, table: Table) -> str:
    stem = table.name.split(".")[0][:90].strip() or "imported"
    return free_name(stem, lambda name: project.rounds.filter(name=name).exists())


def _write(
    round: Round, judgements: dict[tuple[int, int], list[AnswerRow]], progress: Progress
) -> None:
    n, now = len(judgements), sql.timestamp(timezone.now())
    positions: dict[int, int] = {}
    slots: Counter[int] = Counter()

    def assignment(unit: int, coder: int) -> tuple[int | str, ...]:
        slots[unit] += 1
        position = positions.setdefault(unit, len(positions) + 1)
        return round.pk, unit, coder, slots[unit], position, Assignment.State.DONE.value

    insert_in_chunks(
        Assignment,
        "round_id unit_id coder_id slot position state",
        (assignment(*judgement) for judgement in judgements),
        progress=part_of(progress, 0, 3 * n),
    )
    assignment_ids = round.assignments.order_by("pk").values_list("pk", flat=True)
    insert_in_chunks(
        Submission,
        "assignment_id version_id created_at",
        ((pk, round.version_id, now) for pk in assignment_ids),
        progress=part_of(progress, n, 3 * n),
    )
    submissions = Submission.objects.filter(assignment__round=round).order_by("pk")
    insert_in_chunks(
        Label,
        LABEL_FIELDS,
        (
            (submission_id, round.pk, *judgement, row.question_id, True, True, *row.stored)
            for submission_id, (judgement, rows) in zip(
                submissions.values_list("pk", flat=True), judgements.items(), strict=True
            )
            for row in rows
        ),
        progress=lambda done, _: progress(min(2 * n + done, 3 * n), 3 * n),
    )
    done = Counter(coder for _, coder in judgements)
    Seat.objects.bulk_create(Seat(round=round, coder_id=pk, n_done=done[pk]) for pk in done)
