"""Imports labels that a dictionary, an LLM or another method gave elsewhere."""

from collections import defaultdict

from annotate.base.errors import Conflict
from annotate.base.staging import Progress, no_progress, staging
from annotate.base.wording import counted, listed, quoted
from annotate.corpus.answer_rows import AnswerRow, read_answers
from annotate.files.tables import Table
from annotate.methods import queries
from annotate.methods.models import IMPORTED, Prediction, Run
from annotate.methods.prediction_sheets import PredictionOptions, PredictionSheet
from annotate.methods.runs import NewRun, PredictionRow, store_runs
from annotate.projects.models import Project, User

Status = Prediction.Status


def import_predictions(
    *,
    project: Project,
    table: Table,
    options: PredictionOptions,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    """A file that agrees with a method's last run extends it; one that differs replaces it."""
    sheet = PredictionSheet(project, table, options)
    answers = read_answers(project, *sheet.long(), source_role="method")
    given: dict[tuple[int, str], dict[int, PredictionRow]] = defaultdict(dict)
    for answer in answers.rows:
        given[answer.question_id, answer.source][answer.unit_id] = _prediction(answer)
    questions = {question.pk: question for question in project.questions.all()}
    added: list[PredictionRow] = []
    new, replaced, unchanged = [], [], []
    with staging(project.pk):
        last_runs = {
            (r.method.question_id, r.method.name): r for r in queries.current_runs(project)
        }
        for (question_id, name), rows in given.items():
            last = last_runs.get((question_id, name))
            earlier = _stored_rows(last)
            differs = any(
                _answer(earlier.get(unit, row)) != _answer(row) for unit, row in rows.items()
            )
            note = options.note.strip() or (
                last.settings.get("note", "") if last and not differs else ""
            )
            if (
                last
                and not differs
                and rows.keys() <= earlier.keys()
                and note == last.settings.get("note", "")
            ):
                unchanged.append(name)
                continue
            if last and last.kind != IMPORTED:
                raise Conflict(
                    f"{quoted(name)} is a method that runs here. Import under another name."
                )
            if differs and (left_out := len(earlier.keys() - rows.keys())):
                raise Conflict(
                    f"{table.name} changes some predictions of {quoted(name)} and leaves out "
                    f"{left_out:,} others. Import a file with all of them, or use another name."
                )
            if differs:
                replaced.append(name)
            added += rows.values()
            whole = sorted((earlier | rows).values())
            settings = {
                "file": table.name,
                "note": note,
                "mapping": list(options.mapping),
            }
            if name in sheet.cut:
                settings |= {"cuts": options.cuts, "highest_scores_mean": options.high}
            new.append(NewRun(questions[question_id], name, IMPORTED, settings, whole, differs))
        store_runs(project, new, by, progress)
    if not new:
        return "The project already has these predictions. Nothing was changed."
    methods = f"{counted(len(new), 'method')}: {listed(run.name for run in new)}"
    parts = [f"Imported {counted(len(added), 'prediction')} of {methods}."]
    if sheet.cut:
        parts.append(f"Taken for scores, and cut into categories: {listed(sheet.cut, 30)}.")
    if failed := sum(row.category_id is None for row in added):
        parts.append(f"Empty or unknown answers, which count as wrong: {failed:,}.")
    if replaced:
        parts.append(f"These replace the earlier run of: {listed(replaced)}.")
    if unchanged:
        parts.append(f"Already there: {listed(unchanged)}.")
    return " ".join(parts) + answers.skipped


def _prediction(answer: AnswerRow) -> PredictionRow:
    if category_id := answer.stored.category_id:
        return PredictionRow(answer.unit_id, category_id, Status.OK.value, answer.score)
    status = Status.UNPARSABLE if answer.cell else Status.EMPTY
    return PredictionRow(answer.unit_id, None, status.value, answer.score, raw=answer.cell)


def _answer(row: PredictionRow) -> tuple[int | None, float | None]:
    return row.category_id, row.score


def _stored_rows(run: Run | None) -> dict[int, PredictionRow]:
    if run is None:
        return {}
    stored = run.predictions.values_list("unit_id", "category_id", "status", "score", "raw")
    return {
        unit: PredictionRow(unit, category, status, score, raw=raw)
        for unit, category, status, score, raw in stored
    }
