"""The categories that a sheet's cells mean, where no codebook declares them."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import scoring
from annotate.agreement.sheet_layouts import SheetOptions
from annotate.base.errors import Refusal
from annotate.base.wording import listed, plain, quoted
from annotate.codebook.matching import as_number, meaning, spelling

MAX_CATEGORIES = 5000
# As R, pandas, SPSS and Excel write a missing value.
_GAPS = ("na", "n/a", "nan", "<na>", "null", ".", "-", "#n/a", "#null!")
_SCALES = ("ordinal", "interval", "ratio")


@dataclass(frozen=True)
class Categories:
    in_order: list[Hashable]  # names, or sets of names
    position: dict[str, int]  # of each distinct cell that is a label
    notes: list[str]


def categories_of(first_row: dict[str, int], where: str, options: SheetOptions) -> Categories:
    """`first_row` has each distinct cell, with the number of the row that it first stands in."""
    is_multi = options.level in scoring.SET_LEVELS
    parts = {cell: _split(cell) if is_multi else [cell] for cell in first_row if cell}
    rows = {part: first_row[cell] for cell in reversed(parts) for part in reversed(parts[cell])}
    gaps = _gaps(list(rows), where, options)
    found = [part for part in reversed(rows) if part not in gaps]
    if len(found) > MAX_CATEGORIES:
        raise Refusal(f"{where} has more than {MAX_CATEGORIES:,} different labels.")

    def key(label: str) -> Hashable:
        """On a scale 1.5 is 1.50; as codes they may differ."""
        number = as_number(label)
        return number if number is not None and options.level in _SCALES else meaning(label)

    is_numeric = None not in map(as_number, found)
    if is_numeric:
        found.sort(key=lambda label: as_number(label) or 0)
    names: dict[Hashable, str] = {}
    for name in options.categories or found:
        names.setdefault(key(name), spelling(name))
    for label in found:
        problem = _problem(label, options)
        if key(label) not in names:
            problem = f"is not one of the categories {listed(names.values())}"
        if problem:
            raise Refusal(f"{where}, row {rows[label]}: {quoted(label)} {problem}.")
    if options.level == "ordinal" and not options.categories and not is_numeric:
        raise Refusal(
            f"{where}: ordinal α needs the order of {listed(names.values())}, which sorting would "
            "get wrong. Give the categories from low to high, as in --categories low,medium,high."
        )
    meant: dict[str, Hashable] = {
        cell: frozenset(names[key(part)] for part in each) if is_multi else names[key(cell)]
        for cell, each in parts.items()
        if not gaps & set(each)
    }
    in_order: list[Hashable] = list(dict.fromkeys(meant.values()) if is_multi else names.values())
    position = {category: at for at, category in enumerate(in_order)}
    notes = [f"Read as no label: {listed(map(quoted, sorted(gaps)))}."] if gaps else []
    return Categories(in_order, {cell: position[c] for cell, c in meant.items()}, notes)


def _split(cell: str) -> list[str]:
    return [part.strip() for part in re.split("[;,|]", cell) if part.strip()]


def _problem(label: str, options: SheetOptions) -> str | None:
    if re.fullmatch(r"#[A-Z/0]+[!?]", label):
        return "is a spreadsheet error"
    if options.level in _SCALES and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", label):
        return "could have a decimal comma or a thousands separator. Write it without the comma"
    if ";" in label and not options.categories:
        return "looks like several labels. For those, choose the level masi or jaccard"
    return None


def _gaps(labels: list[str], where: str, options: SheetOptions) -> set[str]:
    """The spellings that mean "no label". Among words, NA may just as well be a category."""
    declared, missing = set(map(meaning, options.categories)), set(map(meaning, options.missing))
    given = {label for label in labels if meaning(label) in missing}
    doubtful = {label for label in labels if plain(label) in _GAPS} - given
    doubtful = {label for label in doubtful if meaning(label) not in declared}
    rest = set(labels) - given - doubtful
    if doubtful and not declared and None in map(as_number, rest):
        raise Refusal(
            f"In {where}, {listed(map(quoted, sorted(doubtful)))} could be a category or a missing "
            "label. Give the categories, with it or without it."
        )
    return given | doubtful
