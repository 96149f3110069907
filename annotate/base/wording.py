"""Small helpers for messages."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import count

from django.utils.text import Truncator

from annotate.base.errors import Refusal

MAX_NAME_LENGTH = 100


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def quoted(text: object) -> str:
    return f"“{Truncator(str(text)).chars(60)}”"


def listed(items: Iterable[object], limit: int = 12) -> str:
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def plain(text: str) -> str:
    """For comparing names: without letter case, extra spaces, or variant forms of a character."""
    return unicodedata.normalize("NFKC", " ".join(text.split())).casefold()


def free_name(wanted: str, is_taken: Callable[[str], bool], joiner: str = "_") -> str:
    """`wanted`, or else the first of `wanted_2`, `wanted_3` ... that is free."""
    candidates = (f"{wanted}{joiner}{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in candidates if not is_taken(name))


def checked_name(name: str, of: str) -> str:
    """A name that can stand in a URL."""
    name = name.strip()
    if not name.strip(".") or len(name) > MAX_NAME_LENGTH or re.search(r"[/\\\x00-\x1f]", name):
        raise Refusal(f"Give the {of} a name of up to {MAX_NAME_LENGTH} characters, with no slash.")
    return name
