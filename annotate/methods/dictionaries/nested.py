"""Word lists from YAML or JSON: entries, entries with weights, or categories of these."""

from collections.abc import Mapping
from typing import Any

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.codebook.matching import as_number
from annotate.files.text import MAX_NESTING
from annotate.methods.dictionaries.pasting import add_pasted
from annotate.methods.dictionaries.words import NESTING, Collector, Words, read_weight, tidy


def checked_words(data: Any) -> Words:
    into = Collector()
    add_nested(into, data)
    if not (words := into.words()):
        raise Refusal("The dictionary has no words. Give at least one category some.")
    return words


def add_nested(into: Collector, data: Any, path: tuple[str, ...] = (), depth: int = 0) -> None:
    into.count_step()
    name = NESTING.join(path)
    if depth > MAX_NESTING:
        raise Refusal(f"The categories are nested more than {MAX_NESTING} levels deep.")
    if isinstance(data, Mapping):
        single = {
            key for key, value in data.items() if not isinstance(value, Mapping | list | tuple)
        }
        are_weights = any(as_number(str(data[key])) is not None for key in single)
        for key, value in data.items():
            if are_weights and key in single:
                into.add(name, str(key), read_weight(value, key))
            else:
                add_nested(into, value, (*path, tidy(str(key))), depth + 1)
    elif isinstance(data, list | tuple):
        for item in data:
            if isinstance(item, str) or type(item) is int:
                into.add(name, str(item))
            else:
                add_nested(into, item, path, depth + 1)
    elif isinstance(data, str):
        add_pasted(into, name, data)
    elif data is not None:
        raise Refusal(f"{quoted(data)} is not a list of words. Put entries in quotation marks.")
