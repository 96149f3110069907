"""The report's tables as charts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from django.utils.text import Truncator

from annotate.agreement.findings import RELIABLE, TENTATIVE
from annotate.base.errors import NotFound
from annotate.files.drawing import GUIDE, INK, render
from annotate.files.typesetting import Cell, FigureTable
from scoring.arrays import Floats

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HEAT_MAPS, INTERVALS = ("cohen_kappa", "alpha"), ("time", "rounds", "groups")


def draw(table: FigureTable, extension: str) -> bytes:
    if table.key not in (*HEAT_MAPS, *INTERVALS) or not table.rows:
        raise NotFound("There is no such chart.")
    shape = _heat_map if table.key in HEAT_MAPS else _intervals
    return render(lambda figure: shape(figure, table), extension)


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
        axes.axvline(threshold, color=GUIDE, linestyle=":", linewidth=1)
    axes.hlines(places, _numbers(alphas, "low"), _numbers(alphas, "high"), color=INK)
    axes.plot(_numbers(alphas), places, "o", color=INK, markersize=5)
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
