"""A table of figures, and its forms for a paper: Markdown, LaTeX, and a sheet of plain numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from annotate.base.figures import decimal, with_interval
from annotate.files import writing
from scoring import Estimate

Cell = str | int | float | Estimate | None

_MARKDOWN = re.compile(r"[\\|*_`<>&~$]|\[(?!-?\d)|(?<=\])\(")
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
    **{"α": r"$\alpha$", "κ": r"$\kappa$", "π": r"$\pi$"},
}


def as_text(cell: Cell, places: int = 3) -> str:
    if isinstance(cell, Estimate):
        return with_interval(cell, places)
    if isinstance(cell, float):
        return (
            decimal(cell).rstrip("0").rstrip(".")
            if cell > 1 or cell.is_integer()
            else decimal(cell)
        )
    return "" if cell is None else " ".join(str(cell).split())


@dataclass(frozen=True)
class FigureTable:
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    @property
    def is_numeric(self) -> list[bool]:
        """By column."""
        return [
            not any(isinstance(row[at], str) for row in self.rows)
            for at in range(len(self.columns))
        ]

    def markdown(self) -> str:
        def line(cells: Sequence[Cell]) -> str:
            escaped = (
                _MARKDOWN.sub(r"\\\g<0>", as_text(c)) if isinstance(c, str) else as_text(c)
                for c in cells
            )
            return f"| {' | '.join(escaped)} |"

        rule = "|" + "|".join("---:" if numeric else "---" for numeric in self.is_numeric) + "|"
        return "\n".join([line(self.columns), rule, *map(line, self.rows)]) + "\n"

    def latex(self) -> str:
        """For the booktabs package."""
        signs = str.maketrans(_LATEX)

        def line(cells: Sequence[Cell]) -> str:
            texts = (
                as_text(c).translate(signs) if isinstance(c, str) else as_text(c) for c in cells
            )
            return " & ".join(texts) + r" \\"

        alignment = "".join("r" if numeric else "l" for numeric in self.is_numeric)
        head = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", line(self.columns), r"\midrule"]
        return "\n".join([*head, *map(line, self.rows), r"\bottomrule", r"\end{tabular}"]) + "\n"

    def sheet(self) -> writing.Sheet:
        """Unrounded, with an interval's limits in columns of their own."""
        header: list[str] = []
        columns: list[list[writing.Cell]] = []
        for at, name in enumerate(self.columns):
            cells = [row[at] for row in self.rows]
            header.append(name)
            columns.append([cell.value if isinstance(cell, Estimate) else cell for cell in cells])
            if any(isinstance(cell, Estimate) and cell.low is not None for cell in cells):
                header += [f"{name}, low", f"{name}, high"]
                columns += [[getattr(cell, end, None) for cell in cells] for end in ("low", "high")]
        return writing.Sheet(header, zip(*columns, strict=True))
