"""The report's tables as charts."""

import io
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from django.utils.text import Truncator

from annotate.agreement.findings import RELIABLE, TENTATIVE
from annotate.base.errors import NotFound
from annotate.files.typesetting import Cell, FigureTable
from scoring.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CONTENT_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
HEAT_MAPS, INTERVALS = ("cohen_kappa", "alpha"), ("time", "rounds", "groups")
_INK = "#14655f"
_STYLE: Any = {
    "font.size": 9,
    "text.parse_math": False,  # a name with two dollar signs is no formula
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_drawing = threading.Lock()  # matplotlib's settings are shared between threads


def draw(table: FigureTable, extension: str) -> bytes:
    if table.key not in (*HEAT_MAPS, *INTERVALS) or not table.rows:
        raise NotFound("There is no such chart.")
    import matplotlib
    from matplotlib.figure import Figure

    content = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE):
        figure = Figure(layout="constrained")
        (_heat_map if table.key in HEAT_MAPS else _intervals)(figure, table)
        figure.savefig(content, format=extension, dpi=200)
    return content.getvalue()


def _names(table: FigureTable) -> list[str]:
    return [Truncator(" ".join(str(row[0]).split())).chars(28) for row in table.rows]


def _numbers(cells: Sequence[Cell], part: str = "value") -> Floats:
    """NaN where there is no estimate, or it is undefined."""
    return np.array([getattr(cell, part, None) for cell in cells], dtype=float)


def _intervals(figure: "Figure", table: FigureTable) -> None:
    names, alphas = _names(table), [row[-1] for row in table.rows]
    figure.set_size_inches(5.2, 1.1 + 0.26 * len(names))
    axes, places = figure.subplots(), np.arange(len(names))
    for threshold in (TENTATIVE, RELIABLE):
        axes.axvline(threshold, color="#888", linestyle=":", linewidth=1)
    axes.hlines(places, _numbers(alphas, "low"), _numbers(alphas, "high"), color=_INK)
    axes.plot(_numbers(alphas), places, "o", color=_INK, markersize=5)
    axes.set_yticks(places, names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlim(min(0, axes.get_xlim()[0]), 1.02)
    axes.set_ylabel(table.columns[0])
    axes.set_xlabel("α with its 95% interval; dotted at 0.667 and 0.8")


def _heat_map(figure: "Figure", table: FigureTable) -> None:
    names, values = _names(table), np.array([_numbers(row[1:]) for row in table.rows])
    figure.set_size_inches(3 + 0.42 * len(names), 2 + 0.42 * len(names))
    axes = figure.subplots()
    figure.colorbar(axes.imshow(values, cmap="BuGn", vmin=0, vmax=1), shrink=0.7)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
    axes.set_yticks(range(len(names)), names)
    axes.set_title(table.title)
    for row, column in zip(*np.nonzero(~np.isnan(values)), strict=True):
        colour = "white" if values[row, column] > 0.65 else "black"
        axes.text(column, row, f"{values[row, column]:.2f}", ha="center", va="center", color=colour)
