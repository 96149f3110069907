"""A classifier's learning curve as a chart."""

from typing import TYPE_CHECKING

from annotate.base.errors import NotFound
from annotate.files.drawing import GUIDE, INK, render
from annotate.methods.models import Run

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def learning_curve_svg(run: Run) -> bytes:
    if not (curve := run.details.get("learning_curve")):
        raise NotFound("This run has no learning curve.")
    value, low, high = ([a[part] for a in curve["accuracies"]] for part in ("value", "low", "high"))

    def draw(figure: "Figure") -> None:
        figure.set_size_inches(4.6, 2.8)
        axes = figure.subplots()
        axes.axhline(curve["baseline"], color=GUIDE, linestyle=":", linewidth=1)
        axes.fill_between(curve["sizes"], low, high, color=INK, alpha=0.15, linewidth=0)
        axes.plot(curve["sizes"], value, "o-", color=INK, markersize=5)
        axes.set_xlim(left=0)
        axes.set_xlabel("Units learnt from; dotted: the majority baseline")
        axes.set_ylabel("Accuracy against gold, 95% interval")

    return render(draw, "svg")
