"""A release's report as tables."""

from typing import Any

from annotate.corpus.models import Split
from annotate.files.typesetting import Cell, FigureTable
from annotate.gold.models import Decision
from scoring import Estimate


def summary(about: dict[str, Any]) -> list[FigureTable]:
    counts = [(about["names"][code], n) for code, n in about["categories_by_split"].items()]
    by_split: list[list[Cell]] = [
        [name, *(n[split] for split in Split.values), sum(n.values())]
        for name, n in [*counts, ("All gold labels", about["n_by_split"])]
    ]
    decisions = [(str(Decision(name).label), n) for name, n in about["decisions"].items()]
    found = [
        FigureTable(
            "splits", "Units by split", ["Category", *map(str, Split.labels), "All"], by_split
        ),
        FigureTable("decisions", "Decisions", ["How it was decided", "Units"], decisions),
    ]
    if "alpha" in about:
        alphas = [
            ("As reported", about["alpha"]),
            *((v["name"], v["alpha"]) for v in about["alpha_variants"].values()),
        ]
        rows = [(name, alpha["n"], Estimate(**alpha)) for name, alpha in alphas]
        found.append(
            FigureTable(
                "alpha", "Reliability", ["Reliability", "Units", f"α, {about['level']}"], rows
            )
        )
    return found


def confusion_matrices(about: dict[str, Any]) -> list[FigureTable]:
    """Dawid-Skene's estimate for each coder: how often each true category gets each answer."""
    model = about.get("dawid_skene") or {}
    return [
        FigureTable(
            "confusion",
            coder,
            [f"{coder}: true, answered", *model["categories"]],
            [[code, *row] for code, row in zip(model["categories"], matrix, strict=True)],
        )
        for coder, matrix in model.get("confusion", {}).items()
    ]
