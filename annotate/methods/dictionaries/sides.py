"""Tells from a name whether a word list or a category is positive, negative or neutral."""

import re
from collections.abc import Iterable
from functools import lru_cache

from annotate.base.wording import plain
from annotate.methods.dictionaries.words import MAX_LISTS, NESTING

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"

_NAMES = {
    POSITIVE: re.compile(r"pos|posemo|po[sz]iti(v[eoa]?|e?f)|favou?rable"),
    NEGATIVE: re.compile(r"neg|negemo|n[eé]gati(v[eoa]?|e?f)|unfavou?rable"),
    NEUTRAL: re.compile(r"neu|neut|neutr(aa?l|[eoa])"),
}
# Only where no list has a plainer name: beside "negative", "fear" is one emotion of several.
_LOOSE_NAMES = {
    POSITIVE: re.compile(r"hope|good|optimis(m|tic)"),
    NEGATIVE: re.compile(r"fear|bad|pessimis(m|tic)"),
}


def side_of(name: str, *, loosely: bool = False) -> str | None:
    """Of nested names, the innermost that has a side decides."""
    for part in reversed(name.split(NESTING)):
        words = re.findall(r"[^\W\d_]+", plain(part))
        names = _LOOSE_NAMES if loosely else _NAMES
        sides = [side for word in words for side in names if names[side].fullmatch(word)]
        if sides:
            # Lexicoder's "neg_negative" and "not positive" are not what they seem.
            return sides[0] if len(sides) == 1 and not {"not", "non", "no"} & {*words} else None
    return None


def guess_sides(names: Iterable[str]) -> dict[str, str]:
    names = list(names)
    sides = {name: side for name in names if (side := side_of(name))}
    if {POSITIVE, NEGATIVE} & set(sides.values()):
        return sides
    return sides | {name: side for name in names if (side := side_of(name, loosely=True))}


def lists_named(wanted: str, names: Iterable[str]) -> list[str]:
    """The list of that name and those nested in it. Outer names may be left out."""
    names = list(names)
    from_the_top = [name for name in names if _steps(name).startswith(_steps(wanted))]
    return from_the_top or [name for name in names if _steps(wanted) in _steps(name)]


@lru_cache(maxsize=2 * MAX_LISTS)
def _steps(name: str) -> str:
    return f">{'>'.join(plain(part) for part in name.split('>'))}>"
