"""What a run's page says about its model."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from annotate.base.wording import counted, listed, quoted
from annotate.files.typesetting import FigureTable
from scoring import Estimate

if TYPE_CHECKING:
    from scoring.text.classifier_curve import Curve

ANSWER = "would_more_coding_help"


def would_more_coding_help(curve: "Curve | None") -> str:
    from scoring.text.classifier_curve import MIN_UNITS, Trend

    if curve is None:
        return (
            f"Almost certainly: a learning curve needs at least {MIN_UNITS} gold units from "
            "several documents outside the test split, and a good classifier needs hundreds."
        )
    gain = curve.gain
    value, low, high = (f"{100 * (x or 0):+z.1f}" for x in (gain.value, gain.low, gain.high))
    verdict = {
        Trend.RISING: "Probably yes, the classifier is still improving.",
        Trend.FLAT: "Probably not much, the classifier has levelled off.",
        Trend.UNCLEAR: "Perhaps, but there is too little gold to be sure.",
        Trend.NOTHING_LEARNT: "It is too early to tell: the classifier is not yet clearly better "
        "than always giving the most common category. It needs much more gold, or another "
        "algorithm.",
    }[curve.trend]
    return (
        f"{verdict} Going from {curve.sizes[-2]:,} to {curve.sizes[-1]:,} units changed accuracy "
        f"by {value} percentage points (95% interval {low} to {high})."
    )


def training_tables(details: dict[str, Any]) -> Iterator[FigureTable]:
    yield _learnt_from(details["learnt_from"], details.get("units_without_a_known_word", 0))
    yield from long_units(details)
    if curve := details.get("learning_curve"):
        accuracies = [Estimate(**figures) for figures in curve["accuracies"]]
        yield FigureTable(
            "curve",
            "Would more coding help?",
            ["Units learnt from", "Accuracy"],
            list(zip(curve["sizes"], accuracies, strict=True)),
            f"{details[ANSWER]} Cross-validated on the {accuracies[0].n:,} gold units outside the "
            f"test split, where the most common category has a share of {curve['baseline']:.3f}.",
        )
    if words := details.get("telling_words"):
        yield FigureTable(
            "words",
            "Most telling words",
            ["Category", "Words, strongest first"],
            [(row["category"], ", ".join(row["words"]) or "(none)") for row in words],
            "From the gold outside the test split. If you put them into a dictionary or a prompt, "
            "judge that on the test split alone.",
        )


def long_units(details: dict[str, Any]) -> Iterator[FigureTable]:
    if n := details.get("units_longer_than_the_window"):
        yield FigureTable(
            "long",
            "Long units",
            ["Tokens that the model reads at once", "Units that are longer"],
            [(details["window_in_tokens"], n)],
            "Nothing was cut off. Each was read in pieces, and the results were averaged.",
        )


def _learnt_from(rows: list[dict[str, Any]], without_known_word: int) -> FigureTable:
    notes = []
    if any(row["fewest"] != row["most"] for row in rows):
        columns, keys = ["Category", "At least", "At most"], ["category", "fewest", "most"]
        notes.append("Each fold has a model of its own, which learns from the other folds.")
    else:
        columns, keys = ["Category", "Units"], ["category", "most"]
    if lacking := [quoted(row["category"]) for row in rows if not row["fewest"]]:
        notes.append(f"A model with no unit of {listed(lacking)} never gives that answer.")
    if without_known_word:
        notes.append(
            f"{counted(without_known_word, 'unit')} had no word that the model knew, so the "
            "answer there is a guess."
        )
    cells = [[row[key] for key in keys] for row in rows]
    return FigureTable("gold", "Gold units learnt from", columns, cells, " ".join(notes))
