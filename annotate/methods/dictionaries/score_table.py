"""A dictionary's scores for a file of texts, which needs no project."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

import scoring
from annotate.base import sql
from annotate.base.errors import Refusal
from annotate.base.staging import Progress, no_progress
from annotate.base.wording import listed, quoted
from annotate.files.reading import read_table
from annotate.files.tables import folded
from annotate.files.text import decode
from annotate.files.writing import Cell, Sheet
from annotate.methods.dictionaries.sides import NEGATIVE, POSITIVE, guess_sides, lists_named
from annotate.methods.dictionaries.words import NESTING, Words, is_weighted, merged

_TEXTS_AT_ONCE = 30_000


def read_texts(path: Path, id_column: str | None, text_column: str | None) -> list[tuple[str, str]]:
    """Ids and texts. Without a column of ids they are numbered."""
    if path.suffix.lower() == ".txt" and not text_column:
        lines = re.split(r"\r\n?|\n", decode(path.read_bytes(), path.name)[0])
        first = next(filter(str.strip, lines), "")
        if "text" not in map(folded, re.split(r'[\t,;|"]', first)):
            return [(str(n), line) for n, line in enumerate(lines, start=1) if line.strip()]
    table = read_table(path)
    if not id_column and len(ids := table.candidates("id")) > 1:
        raise Refusal(f"{table.name} has the ids {listed(ids)}. Choose one with --id.")
    if not (text_column := text_column or table.guess("text")):
        raise Refusal(
            f"{table.name} has no column “text”. Choose one of {listed(table.header)} with --text."
        )
    texts, id_column = table.cells(text_column), id_column or table.guess("id")
    keys = table.cells(id_column) if id_column else map(str, range(1, len(texts) + 1))
    return list(zip(keys, texts, strict=True))


def score_table(
    words: Words,
    texts: Sequence[tuple[str, str]],
    *,
    depth: int | None = None,
    positive: Sequence[str] = (),
    negative: Sequence[str] = (),
    negators: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Sheet:
    """id, tokens, and for each category its count, share and weighted share; then net tone."""
    if depth is not None and depth < 1:
        raise Refusal("The depth must be 1 or more.")
    groups: dict[str, list[str]] = {}
    for name in words:
        groups.setdefault(NESTING.join(name.split(NESTING)[:depth]), []).append(name)
    sides = [_side(words, POSITIVE, positive), _side(words, NEGATIVE, negative)]
    has_tone = all(sides) or bool(positive or negative)
    weighted = is_weighted(words.values())

    def dictionary(lists: dict[str, list[str]]) -> scoring.Dictionary:
        entries = {name: merged(words[part] for part in parts) for name, parts in lists.items()}
        return scoring.Dictionary(entries, negators=negators)

    categories, tone = dictionary(groups), dictionary({POSITIVE: sides[0], NEGATIVE: sides[1]})

    def rows() -> Iterator[list[Cell]]:
        for done, chunk in enumerate(sql.chunks(texts, _TEXTS_AT_ONCE)):
            progress(done * _TEXTS_AT_ONCE, len(texts))
            tokens = scoring.Tokens.of(text for _, text in chunk)
            scores = categories.match(tokens).scores
            figures = [scores.shares, *[scores.weighted_shares] * weighted]
            if has_tone:
                figures.append(tone.match(tokens).scores.net_tone(POSITIVE, NEGATIVE))
            counts = np.column_stack([scores.tokens, scores.counts])
            for (key, _), whole, shares in zip(
                chunk, counts, np.column_stack(figures), strict=True
            ):
                yield [
                    key,
                    *whole.tolist(),
                    *(None if math.isnan(x) else x for x in shares.tolist()),
                ]

    endings = ["", "_share", *["_weighted_share"] * weighted]
    columns = [name + ending for ending in endings for name in groups]
    return Sheet(["id", "tokens", *columns, *["net_tone"] * has_tone], rows())


def _side(words: Words, side: str, chosen: Sequence[str]) -> list[str]:
    if unknown := [name for name in chosen if not lists_named(name, words)]:
        raise Refusal(f"The dictionary has no list {quoted(unknown[0])}, only {listed(words)}.")
    named = [name for wanted in chosen for name in lists_named(wanted, words)]
    return named or [name for name, guess in guess_sides(words).items() if guess == side]
