"""The codebook form's draft: read from its fields, and changed by its buttons."""

import re
from dataclasses import asdict
from itertools import count, takewhile
from typing import Any

from django.http import QueryDict

from annotate.base.errors import Refusal
from annotate.codebook.models import Version
from annotate.codebook.reading import code_from
from annotate.codebook.spec import WITH_CATEGORIES, CategorySpec, QuestionType

Draft = dict[str, Any]


def _category() -> Draft:
    return asdict(CategorySpec(code="", name=""))


def _question() -> Draft:
    categories = [_category() for _ in range(3)]
    return {"code": "", "prompt": "", "type": "nominal", "required": True, "categories": categories}


def starting_from(version: Version | None) -> Draft:
    return asdict(version.codebook) if version else {"instructions": "", "questions": [_question()]}


def from_fields(fields: QueryDict) -> Draft:
    """Fields are named by position: q0-prompt, q0-c2-name."""

    def prefixes(stem: str) -> list[str]:
        numbered = (f"{stem}{number}-" for number in count())
        return list(takewhile(lambda prefix: f"{prefix}code" in fields, numbered))

    def values(prefix: str, names: str) -> Draft:
        return {name: fields.get(prefix + name, "") for name in names.split()}

    def category(prefix: str) -> Draft:
        lists = values(prefix, "examples counter_examples merges")
        return {
            **values(prefix, "code name definition parent off_scale split_from"),
            **{name: lines.splitlines() for name, lines in lists.items()},
        }

    def question(prefix: str) -> Draft:
        after = fields.get(f"{prefix}after")
        return {
            **values(prefix, "code prompt type min max"),
            "required": f"{prefix}optional" not in fields,
            "show_if": {after: fields.getlist(f"{prefix}shown_for")} if after else {},
            "categories": list(map(category, prefixes(f"{prefix}c"))),
        }

    return {**values("", "instructions"), "questions": list(map(question, prefixes("q")))}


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


def to_save(draft: Draft) -> Draft:
    """Without empty rows, and without what each question's type has no use for."""

    def tidied(question: Draft) -> Draft:
        kind = question["type"]
        filled = [c for c in question["categories"] if any(c.values()) and kind in WITH_CATEGORIES]
        on_scale = {} if kind == QuestionType.ORDINAL else {"off_scale": False}
        no_range = {} if kind == QuestionType.NUMBER else {"min": None, "max": None}
        return {**question, **no_range, "categories": [c | on_scale for c in filled]}

    questions = map(tidied, draft["questions"])
    written = [question for question in questions if question["prompt"] or question["categories"]]
    if not written:
        raise Refusal("Write a question, and its categories.")
    return {**draft, "questions": written}


def for_page(draft: Draft, version: Version | None) -> Draft:
    """Adds what is saved, since labels hang on its code, and what a question could depend on."""
    saved, earlier = version.ids if version else {}, dict[str, Draft]()
    for question in draft["questions"]:
        question["saved"] = question["code"] in saved
        question["has_categories"] = question["type"] in WITH_CATEGORIES
        for category in question["categories"]:
            category["saved"] = question["saved"] and category["code"] in saved[question["code"]][1]
            category["key"] = category["code"] or code_from(category["name"])
        [(after, shown_for)] = question.get("show_if", {}).items() or [("", [])]
        question |= {"earlier": list(earlier.items()), "after": after, "shown_for": shown_for}
        question["options"] = earlier[after]["categories"] if after in earlier else []
        if question["has_categories"] and (
            code := question["code"] or code_from(question["prompt"])
        ):
            earlier[code] = question
    return draft
