"""A run's record, as its page and the command show it."""

from typing import Any

from django.db.models import Count

from annotate.base.wording import counted, listed
from annotate.files.typesetting import FigureTable
from annotate.methods.kinds import every_kind
from annotate.methods.models import Prediction, Run

_MOST_SHOWN = 20


def source(run: Run) -> str:
    kind = every_kind().get(run.kind)
    return kind.title if kind else f"Imported: {run.settings['file']}"


def facts(run: Run) -> list[tuple[str, str]]:
    """Its settings, and those of its details that are single values."""

    def in_words(value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, dict):
            parts = {
                k: counted(len(v), "entry", "entries") if isinstance(v, list | dict) else v
                for k, v in value.items()
            }
            return "\n".join(f"{key}: {part or 'none'}" for key, part in parts.items())
        return listed(value, _MOST_SHOWN) if isinstance(value, list) else str(value)

    simple = {name: v for name, v in run.details.items() if not isinstance(v, list | dict)}
    seen = [f"the {split} split" for split in run.seen_splits]
    seen += [counted(len(run.seen_units), "other unit")] * bool(run.seen_units)
    found = {
        "run on": run.on,
        "gold that it has seen": listed(seen) or "none",
        **run.settings,
        **simple,
    }
    return [
        (name.replace("_", " ").capitalize(), in_words(value))
        for name, value in found.items()
        if value not in (None, "", [], {})
    ]


def tables(run: Run) -> list[FigureTable]:
    counts = run.predictions.values_list("category__name", "status").annotate(n=Count("pk"))
    rows = [
        (name if status == Prediction.Status.OK else f"No answer: {status}", n)
        for name, status, n in counts.order_by("category__position")
    ]
    kind = every_kind().get(run.kind)
    answers = FigureTable("answers", "Its answers", ["Answer", "Units"], rows)
    return [answers, *(kind.tables(run) if kind else [])]
