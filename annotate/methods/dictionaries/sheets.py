"""Dictionaries as sheets, in the layouts that people keep them in."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache

from annotate.base.errors import Refusal, located
from annotate.base.wording import listed, plain, quoted
from annotate.codebook.matching import as_number, spelling
from annotate.files.tables import Table, folded
from annotate.methods.dictionaries.pasting import COMMENT
from annotate.methods.dictionaries.sides import side_of
from annotate.methods.dictionaries.words import Collector, read_weight, tidy

WORD_COLUMNS = {
    *("word", "words", "term", "terms", "entry", "entries", "pattern", "token", "lemma", "phrase"),
    *("keyword", "keywords", "feature", "dicterm", "woord", "wort", "mot", "palabra", "palavra"),
}
_EITHER = {"sentiment", "polarity", "valence", "tone"}
_WEIGHT_COLUMNS = {"weight", "weights", "score", "value", "association", *_EITHER}
_CATEGORY_COLUMNS = {
    "category",
    "categories",
    "class",
    "label",
    "code",
    "emotion",
    "topic",
    "theme",
    "group",
    "list",
    *_EITHER,
}
_ASIDE = re.compile(
    r"id|n|no|nr|index|rank|freq|frequency|count|notes?|comments?|remarks?|source|unnamed.*"
)
_MARKED, _UNMARKED = {"1", "x", "yes", "y", "true", "✓"}, {"", "0", "no", "n", "false", "na", "-"}
_LOUGHRAN_MCDONALD = {
    *("negative", "positive", "uncertainty", "litigious", "constraining", "complexity"),
    *("strong modal", "weak modal", "superfluous", "interesting"),
}
_MODALS = {"1": "Strong_Modal", "2": "Moderate_Modal", "3": "Weak_Modal"}
_NAME_THEM = "Give it a first row that names its columns: word, and category or weight."


def read_sheet(into: Collector, table: Table) -> None:
    into.notes += table.notes
    table = _without_total(into, _with_column_names(into, _without_extras(table)))
    word = next((name for name in table.header if folded(name) in WORD_COLUMNS), None)
    if word is None:
        _column_a_category(into, table)
        return
    others = [name for name in table.header if name != word]
    if {"negative", "positive", "litigious"} <= set(map(folded, others)):
        _loughran_mcdonald(into, table, word)
        return
    used = _long(into, table, word, others) or _word_by_category(into, table, word, others)
    if ignored := [name for name in others if name not in used]:
        into.notes.append(f"These columns were not read: {listed(ignored)}.")


def _numbers(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(as_number(cell) is not None for cell in filled)


def _marks(cells: Iterable[str]) -> bool:
    return all(_mark(cell) in _MARKED | _UNMARKED for cell in set(cells))


@lru_cache(maxsize=1000)
def _mark(cell: str) -> str:
    return plain(spelling(cell))


def _is_unnamed(column: str) -> bool:
    return bool(re.fullmatch(r"column \d+", column))


def _without_extras(table: Table) -> Table:
    """Comments, a header that is repeated, and the row names that R and pandas write."""

    def is_data(row: list[str]) -> bool:
        is_comment = COMMENT.match(row[0]) and not any(row[1:])
        return not is_comment and [cell.strip() for cell in row] != table.header

    first = table.header[0]
    skip = int(_is_unnamed(first) and len(table.header) > 1 and _numbers(table.cells(first)))
    kept = [at for at, row in enumerate(table.rows) if is_data(row)]
    return replace(
        table,
        header=table.header[skip:],
        rows=[table.rows[at][skip:] for at in kept],
        row_numbers=[table.row_numbers[at] for at in kept],
    )


def _without_total(into: Collector, table: Table) -> Table:
    """The word "total" may be an entry, but not in a last row that sums the others."""
    if len(table.rows) < 3 or not {"total", "sum"} & set(map(folded, table.rows[-1])):
        return table
    columns = [list(map(as_number, cells)) for cells in zip(*table.rows, strict=True)]
    sums = [(c[-1], sum(filter(None, c[:-1]))) for c in columns if c[-1] is not None]
    if not sums or any(abs(given - total) > 1e-6 for given, total in sums):
        return table
    into.notes.append(f"Row {table.row_numbers[-1]} is a total, and was left out.")
    return replace(table, rows=table.rows[:-1], row_numbers=table.row_numbers[:-1])


def _with_column_names(into: Collector, table: Table) -> Table:
    """Many word lists have no header, so that what was taken for one is their first entry."""
    header, numbers = table.header, table.row_numbers
    if WORD_COLUMNS & set(map(folded, header)):
        return table
    for at, row in enumerate(table.rows[:3]):
        names = list(map(folded, row))
        rest_are_names = set(names) <= WORD_COLUMNS | _WEIGHT_COLUMNS | _CATEGORY_COLUMNS
        if (
            WORD_COLUMNS & set(names)
            and rest_are_names
            and not (len(row) == 1 and header[0].isalpha())
        ):
            into.notes.append(f"Row {numbers[at]} was taken as the header.")
            return Table(table.name, names, table.rows[at + 1 :], numbers[at + 1 :])
    columns = [table.cells(name) for name in header]
    roles = list(map(_role, header, columns))
    if "word" not in roles and (len(header) > 1 or roles == ["weight"] or header == ["category"]):
        raise Refusal(f"No column seems to hold words. {_NAME_THEM}")
    if len(header) == 1 and not side_of(header[0]) and not COMMENT.match(header[0]):
        into.notes.append(f"The first row, {quoted(header[0])}, was read as an entry.")
        is_entry = True
    elif roles.count("word") != 1 or len(header) == 1:
        return replace(table, header=["word"]) if COMMENT.match(header[0]) else table
    else:
        is_entry = any(
            _numbers([name]) if role == "weight" else name in cells or bool(side_of(name))
            for name, role, cells in zip(header, roles, columns, strict=True)
            if role != "word" and not (role == "weight" and len(header) > 3)
        )
    if not is_entry:
        if any(_numbers([name]) for name in header) and not all(map(_marks, columns[1:])):
            raise Refusal(f"It is not clear what the sheet's columns hold. {_NAME_THEM}")
        into.notes.append(f"The first row was read as column names: {listed(header)}.")
        named = ["word" if role == "word" else n for n, role in zip(header, roles, strict=True)]
        return replace(table, header=named)
    if len(set(roles)) < len(roles):
        raise Refusal(f"It is not clear what the sheet's columns hold. {_NAME_THEM}")
    first_number = numbers[0] - 1 if numbers else 1
    names = roles if len(header) > 1 else ["word"]
    return Table(table.name, names, [header, *table.rows], [first_number, *numbers])


def _role(name: str, cells: list[str]) -> str:
    n_figures = sum(bool(re.fullmatch(r"\W*\d[\d\WeE]*", cell)) for cell in cells)
    if 2 * n_figures > sum(map(bool, cells)) or _marks(cells):
        return "weight"
    repeats = len(set(cells)) <= len(cells) / 2 or all(map(side_of, [name, *cells]))
    return "category" if all(cells) and (repeats or folded(name) in _CATEGORY_COLUMNS) else "word"


def _long(into: Collector, table: Table, word: str, others: list[str]) -> Collection[str]:
    """A word a row, with its category, its weight, both or neither."""
    candidates = [name for name in others if not _ASIDE.fullmatch(folded(name))]
    numeric = {name for name in candidates if _role(name, table.cells(name)) == "weight"}
    categories = [
        name
        for name in candidates
        if folded(name) in _CATEGORY_COLUMNS and not (folded(name) in _EITHER and name in numeric)
    ]
    weights = [n for n in candidates if folded(n) in _WEIGHT_COLUMNS and n not in categories]
    rest = [name for name in candidates if name not in [*categories, *weights]]
    if len(candidates) == 1 and rest and not _marks(table.cells(rest[0])):
        weights, categories = (rest, []) if numeric else ([], rest)
    for columns in (categories, weights):
        if len(columns) > 1:
            raise Refusal(f"Keep only one of the columns {listed(columns)}.")
    if candidates and not categories and not weights:
        return []
    spellings: dict[str, str] = {}
    written = table.cells(categories[0]) if categories else []
    names = [spellings.setdefault(plain(name).rstrip("."), name) for name in written]
    cells = table.cells(weights[0]) if weights else None
    # As in the NRC lexicons, which have a row for every word in every category.
    is_membership = bool(names and cells and all(cells) and _marks(cells))
    for at, entry in enumerate(table.cells(word)):
        if not entry or (is_membership and cells and _mark(cells[at]) not in _MARKED):
            continue
        with located(f"row {table.row_numbers[at]}"):
            if names and not names[at]:
                raise Refusal(f"{quoted(entry)} has no category.")
            weight = read_weight(cells[at], entry) if cells and not is_membership else None
            into.add(tidy(names[at]) if names else "", entry, weight)
    return [word, *categories, *weights]


def _word_by_category(into: Collector, table: Table, word: str, others: list[str]) -> list[str]:
    """A column for each category, with a mark or a weight in the rows of its words."""
    cells = {name: table.cells(name) for name in others if not _ASIDE.fullmatch(folded(name))}
    marked = [name for name in cells if _marks(cells[name])]
    weighted = [n for n in cells if n not in marked and _role(n, cells[n]) == "weight"]
    weighted += [n for n in cells if n not in [*marked, *weighted] and _numbers(cells[n])]
    if not marked and not weighted:
        raise Refusal(f"It is not clear what the columns {listed(others)} hold. {_NAME_THEM}")
    raters = _raters(marked)
    if raters:
        into.notes.append(f"A word is in {listed(raters)} if most of its raters marked it.")
    groups = raters or {name: [name] for name in marked}
    for name in raters or [name for name in cells if name in [*marked, *weighted]]:
        into.begin(tidy(name))
    for at, entry in enumerate(table.cells(word)):
        with located(f"row {table.row_numbers[at]}"):
            for name, columns in groups.items():
                if 2 * sum(_mark(cells[c][at]) in _MARKED for c in columns) > len(columns):
                    into.add(tidy(name), entry)
            for name in weighted:
                if _mark(cells[name][at]) not in _UNMARKED:
                    into.add(tidy(name), entry, read_weight(cells[name][at], entry))
    return [*marked, *weighted]


def _raters(columns: list[str]) -> dict[str, list[str]]:
    """By category, if each has a column for the same three or more initials: positive_ab."""
    groups: dict[str, dict[str, str]] = {}
    for column in columns:
        category, _, rater = folded(column).rpartition(" ")
        if not category or not re.fullmatch(r"\w{1,2}|(rater|coder)\d+", rater):
            return {}
        groups.setdefault(category, {})[rater] = column
    panels = {frozenset(group) for group in groups.values()}
    if len(groups) < 2 or len(panels) > 1 or len(panels.pop()) < 3:
        return {}
    shared = set.intersection(*(set(category.split()) for category in groups))
    names = [" ".join(w for w in category.split() if w not in shared) for category in groups]
    return {name: list(group.values()) for name, group in zip(names, groups.values(), strict=True)}


def _loughran_mcdonald(into: Collector, table: Table, word: str) -> None:
    """A cell has the year in which the word was added, or minus the year in which it left."""
    entries = table.cells(word)
    for name in table.header:
        if folded(name) not in {*_LOUGHRAN_MCDONALD, "modal"}:
            continue
        for at, (entry, cell) in enumerate(zip(entries, table.cells(name), strict=True)):
            if cell in ("", "0"):
                continue
            with located(table.where(at, name)):
                if folded(name) == "modal":
                    into.add(_MODALS.get(_mark(cell), name), entry)
                elif _mark(cell) in _MARKED or read_weight(cell, entry) > 0:
                    into.add(name, entry)


def _column_a_category(into: Collector, table: Table) -> None:
    for name in table.header:
        if re.fullmatch(r"notes?|comments?|remarks?", folded(name)):
            into.notes.append(f"The column {quoted(name)} was not read.")
            continue
        if _is_unnamed(name) or _numbers(table.cells(name)):
            raise Refusal(f"It is not clear what {quoted(name)} holds. {_NAME_THEM}")
        for at, entry in enumerate(table.cells(name)):
            with located(table.where(at, name)):
                into.add(tidy(name), entry)
