"""Tells the coders' columns of a wide sheet from its others, or asks.

Metadata taken for a coder, or a coder left out, would give a wrong figure without a sign.
"""

import re
from dataclasses import dataclass
from typing import Self

from annotate.base.errors import Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.matching import as_number, meaning
from annotate.files.tables import Table, folded

LIKE_A_CODER = re.compile(r"(?i)(?:coder|rater|annotator|observer|judge)[\W_]*([^\W_]*)")
_NO_CODER = re.compile(
    r"\b(gold|label|majority|consensus|final|agree\w*|match|wave|round|year|group|notes?|comments?)\b"
)


@dataclass(frozen=True)
class _Values:
    distinct: set[str]
    span: tuple[float, float] | None  # if all are numbers

    @classmethod
    def of(cls, cells: list[str]) -> Self:
        distinct = {meaning(cell) for cell in set(cells) if cell}
        numbers = [float(n) for n in map(as_number, distinct) if n is not None]
        is_numeric = numbers and len(numbers) == len(distinct)
        return cls(distinct, (min(numbers), max(numbers)) if is_numeric else None)

    def resembles(self, other: "_Values") -> bool:
        if self.span and other.span:
            return self.span[0] <= other.span[1] and other.span[0] <= self.span[1]
        return bool(self.distinct & other.distinct)


def coder_columns(table: Table, columns: list[str]) -> list[str]:
    values = {name: found for name in columns if (found := _Values.of(table.cells(name))).distinct}
    alike = {
        name: {other for other in values if other != name and own.resembles(values[other])}
        for name, own in values.items()
    }
    named = {name: match for name in values if (match := LIKE_A_CODER.search(name))}
    if len(named) > 1:
        # As in tone_coder1 and topic_coder1, which hold different questions.
        prefixes = {name[: match.start()] for name, match in named.items()}
        if len(prefixes) > 1 or len({match[1] for match in named.values()}) < len(named):
            raise _ask(table, "The coders' columns seem to hold several questions", columns)
        coders = list(named)
        doubtful = [name for name in values if name not in named and alike[name] & named.keys()]
    else:
        coders, doubtful = list(values), []
    if any(alike[name] for name in coders):  # if none is like another, they just disagree
        doubtful += [name for name in coders if not alike[name]]
    doubtful += [name for name in coders if _NO_CODER.search(folded(name))]
    if doubtful:
        raise _ask(table, f"The column {quoted(doubtful[0])} may or may not be a coder's", columns)
    return coders


def _ask(table: Table, doubt: str, columns: list[str]) -> Refusal:
    return Refusal(f"{doubt}. Say which columns of {table.name} are the coders: {listed(columns)}.")
