"""The codebook form's draft: read from its fields, and changed by its buttons."""

import re
from itertools import count, takewhile
from typing import Any

from django.http import QueryDict

Draft = dict[str, Any]


def _category() -> Draft:
    return {"code": "", "name": "", "definition": "", "examples": []}


def _question() -> Draft:
    categories = [_category() for _ in range(3)]
    return {"code": "", "prompt": "", "type": "nominal", "categories": categories}


def blank() -> Draft:
    return {"instructions": "", "questions": [_question()]}


def from_fields(fields: QueryDict) -> Draft:
    """Fields are named by position: q0-prompt, q0-c2-name."""

    def prefixes(stem: str) -> list[str]:
        numbered = (f"{stem}{number}-" for number in count())
        return list(takewhile(lambda prefix: f"{prefix}code" in fields, numbered))

    def values(prefix: str, *names: str) -> Draft:
        return {name: fields.get(prefix + name, "") for name in names}

    def category(prefix: str) -> Draft:
        examples = fields.get(f"{prefix}examples", "").splitlines()
        return {**values(prefix, "code", "name", "definition"), "examples": examples}

    questions = [
        {
            **values(q, "code", "prompt", "type"),
            "categories": list(map(category, prefixes(f"{q}c"))),
        }
        for q in prefixes("q")
    ]
    return {**values("", "instructions"), "questions": questions}


def apply(draft: Draft, button: str) -> None:
    """A button is a verb and a place: "add q", "add q0-c", "up q0-c2", "remove q1"."""
    match = re.fullmatch(r"(add|up|remove) q(\d*)(-c(\d*))?", button)
    if match is None:
        return
    verb, question, in_question, category = match.groups()
    items, at, new = draft["questions"], int(question or 0), _question
    if in_question and at < len(items):
        items, at, new = items[at]["categories"], int(category or 0), _category
    if verb == "add":
        items.append(new())
    elif at < len(items):
        moved = items.pop(at)
        if verb == "up":
            items.insert(max(at - 1, 0), moved)


def without_empty_rows(draft: Draft) -> Draft:
    questions = [
        {**question, "categories": [c for c in question["categories"] if any(c.values())]}
        for question in draft["questions"]
    ]
    return {**draft, "questions": [q for q in questions if q["prompt"] or q["categories"]]}
