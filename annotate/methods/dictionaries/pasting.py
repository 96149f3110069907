"""A word list as people type or paste it, in a box or a text file."""

import re

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.methods.dictionaries.words import Collector, WordList, read_weight

NUMBER = r"[-+−–]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
COMMENT = re.compile(r"^\s*(;|//|```|#+(\s|$))")

_WEIGHTED = re.compile(rf"(.*\S)\s*[\t=]\s*({NUMBER})")
_AFTER_A_SPACE = re.compile(rf"(.*\S) +({NUMBER})")
_AFTER_A_COMMA = re.compile(rf"[^\W\d][^;,]*[;,] *{NUMBER}")
_BULLET = re.compile(r"^[-•] +(?=\w)")
_SEPARATOR = re.compile(r"[\t;]|,(?!\d)|(?<!\d),")
_SPECIAL = re.compile(rf'[,;="]| {NUMBER}$')
_ONE_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def content_lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip() and not COMMENT.match(line)]


def add_pasted(into: Collector, name: str, text: str) -> None:
    """Entries are separated by line breaks, tabs, semicolons or commas, except as in 1,000."""
    lines = [_BULLET.sub("", line) for line in content_lines(text)]
    # "covid 19" is a phrase, but not in a list whose every line ends in a number, some signed.
    spaced = [found for line in lines if (found := _AFTER_A_SPACE.fullmatch(line))]
    are_weights = len(spaced) == len(lines) and any(not found[2].isdigit() for found in spaced)
    for line in lines:
        found = _WEIGHTED.fullmatch(line)
        if not found and _AFTER_A_COMMA.fullmatch(line):
            raise Refusal(
                f"{quoted(line)} could be two entries, or one with its weight. "
                "Put each entry on its own line, and write a weight as in “good = 2”."
            )
        found = found or (_AFTER_A_SPACE.fullmatch(line) if are_weights else None)
        entries, weight = (found[1], read_weight(found[2], found[1])) if found else (line, None)
        for piece in [entries] if _ONE_QUOTED.fullmatch(entries) else _SEPARATOR.split(entries):
            inner = _ONE_QUOTED.fullmatch(piece.strip())
            if not inner and re.search(r"\s=|=\s", piece):
                raise Refusal(
                    f"{quoted(piece.strip())} needs a number after “=”, as in “good = 2”."
                )
            into.add(name, inner[1].replace('""', '"') if inner else piece, weight)


def split_entries(text: str) -> list[str]:
    into = Collector()
    add_pasted(into, "list", text)
    return list(into.words().get("list", []))


def as_pasted(entries: WordList) -> str:
    """What `add_pasted` reads back as the same list."""

    def written(entry: str) -> str:
        needs_quotes = any(sign.search(entry) for sign in (COMMENT, _BULLET, _SPECIAL))
        return '"{}"'.format(entry.replace('"', '""')) if needs_quotes else entry

    if isinstance(entries, list):
        return "\n".join(map(written, entries))
    return "\n".join(f"{written(entry)} = {weight:.15g}" for entry, weight in entries.items())
