"""A table of text cells, as it was read from a file, and the matching of its column names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotate.base.errors import Refusal, refuse_if_any
from annotate.base.wording import listed, quoted

# What each column that an import needs is commonly called, the likeliest name first.
ALIASES: Mapping[str, Sequence[str]] = {
    "id": ("id", "unit", "unit id", "uid", "sentence id", "text id", "speech id", "doc id", "key"),
    "text": ("text",),
    "document": ("document",),
    "position": ("position",),
    "unit": ("unit", "unit id", "id", "uid", "item", "item id", "sentence id", "text id"),
    "coder": ("coder", "coder id", "annotator", "rater", "worker", "worker id"),
    "label": ("label", "gold", "gold label", "prediction", "category", "code", "answer", "value"),
    "method": ("method", "model", "system"),
    "score": ("score",),
    "question": ("question",),
}


def folded(name: str) -> str:
    """A name without the differences that people do not mean: case, padding, `_` for a space."""
    return re.sub(r"[\s_.-]+", " ", name).strip().casefold()


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]
    rows: list[list[str]]  # each as long as the header
    row_numbers: list[int]  # as a spreadsheet would show them

    def guess(self, role: str) -> str | None:
        """The column whose name says that it plays this role."""
        by_name = {folded(name): name for name in reversed(self.header)}
        return next((by_name[alias] for alias in ALIASES[role] if alias in by_name), None)

    def find(self, name: str) -> int:
        if name in self.header:
            return self.header.index(name)
        for at, candidate in enumerate(self.header):
            if folded(candidate) == folded(name):
                return at
        raise Refusal(
            f"{self.name} has no column {quoted(name)}. Its columns are: {listed(self.header)}."
        )

    def cells(self, name: str) -> list[str]:
        """A column's cells without their padding."""
        at = self.find(name)
        return [row[at].strip() for row in self.rows]

    def where(self, row: int, column: str) -> str:
        return f"row {self.row_numbers[row]}, column {quoted(column)}"

    def refuse_if_any(self, problems: Sequence[str]) -> None:
        refuse_if_any(problems, f"Nothing was imported from {self.name}:")

    def require_distinct(self, columns: Iterable[str | None]) -> None:
        chosen = [self.find(name) for name in columns if name]
        for at in chosen:
            if chosen.count(at) > 1:
                raise Refusal(f"The column {quoted(self.header[at])} is chosen for two purposes.")
