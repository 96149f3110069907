"""What the page of a run shows about an LLM."""

from django.db.models import Count

from annotate.files.typesetting import FigureTable
from annotate.methods.llms.outcomes import Status
from annotate.methods.models import Run

_REMEDIES = {
    Status.FAILED: "Run it again: only the units without a reply are asked.",
    Status.CUT_OFF: "Allow a longer reply, under More.",
    Status.UNPARSABLE: "Ask more firmly for the name alone, or add examples.",
    Status.TOO_LONG: "Use a model that reads more, or shorter units.",
    Status.EMPTY: "Allow a longer reply, or try another model.",
    Status.REFUSED: "Say in the instructions what the study is for, or try another model.",
}


def run_tables(run: Run) -> list[FigureTable]:
    models = list(run.details["models_returned"].items())
    note = "More than one model answered, so the replies may differ in kind." * (len(models) > 1)
    counts = run.predictions.filter(category=None).values_list("status").annotate(n=Count("pk"))
    remedies = [(status, n, _REMEDIES[status]) for status, n in counts.order_by("-n")]
    examples = [[key] for key in run.details["example_units"]]
    tables = [
        FigureTable(
            "remedies", "Units without an answer", ["Why", "Units", "What helps"], remedies
        ),
        FigureTable("models", "Models that answered", ["Name returned", "Replies"], models, note),
        FigureTable("examples", "Examples in the prompt", ["Unit"], examples),
    ]
    return [table for table in tables if table.rows]
