"""A table of text cells, as it was read from a file, and the matching of its column names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from annotate.base.errors import Refusal, refuse_if_any
from annotate.base.wording import listed, quoted

_OTHER_IDS = ("unit id", "uid", "item", "item id", "sentence id", "text id")
_OTHER_LABELS = ("category", "code", "answer", "value")

# What a column is commonly called, in groups from the surest names to the loosest. Two columns
# from one group are a doubt: beside "prediction", a column "label" may well hold the gold.
ALIASES: Mapping[str, Sequence[Sequence[str]]] = {
    "id": [["id"], ["unit", *_OTHER_IDS]],
    "text": [["text"]],
    "document": [["document"]],
    "position": [["position"]],
    "unit": [["unit"], ["id", *_OTHER_IDS]],
    "coder": [["coder"], ["coder id", "annotator", "rater", "worker", "worker id"]],
    "method": [["method"], ["model", "system"]],
    "label": [["label"], _OTHER_LABELS],
    "gold": [["label", "gold", "gold label"], _OTHER_LABELS],
    "prediction": [["label", "prediction", "predicted", "pred"], _OTHER_LABELS],
    "score": [["score"]],
    "question": [["question"]],
    "round": [["round"]],
    "explanation": [["explanation"], ["reason", "feedback", "why"]],
    **{name: [[name]] for name in ("set", "before", "after")},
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
    notes: Sequence[str] = ()  # what the reader decided, for the user to check

    def candidates(self, role: str) -> list[str]:
        """The columns whose names say most surely that they play this role."""
        by_group = ([c for c in self.header if folded(c) in group] for group in ALIASES[role])
        return next(filter(None, by_group), [])

    def guess(self, role: str) -> str | None:
        candidates = self.candidates(role)
        return candidates[0] if len(candidates) == 1 else None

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
