"""An answer as a plain value, and its forms in JSON, in a file's cell and in the database."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from annotate.base.errors import Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.spec import ONE_CATEGORY, Codebook, QuestionSpec, QuestionType

Value = str | frozenset[str] | float  # a category's code or a text; a set of codes; a number

SEPARATOR = ";"
NONE_CHOSEN = "(none)"  # in a cell, since an empty one is no answer at all
MAX_TEXT_LENGTH = 20_000


class Stored(NamedTuple):
    """The columns of an `Answer`, ready for the database."""

    category_id: int | None = None
    category_set: str | None = None
    number: float | None = None
    text: str | None = None


STORED_FIELDS = " ".join(Stored._fields)


def as_json(value: Value | None) -> Any:
    return sorted(value) if isinstance(value, frozenset) else value


def from_json(value: Any) -> Any:
    return frozenset(value) if isinstance(value, list) else value


def as_cell(value: Value) -> str:
    if isinstance(value, frozenset):
        return f"{SEPARATOR} ".join(sorted(value)) or NONE_CHOSEN
    return value if isinstance(value, str) else f"{value:z.15g}"


def as_stored(question_type: str, value: Value, category_ids: Mapping[str, int]) -> Stored:
    if isinstance(value, frozenset):
        return Stored(category_set=json.dumps(sorted(value)))
    if not isinstance(value, str):
        return Stored(number=value)
    return Stored(category_ids[value]) if question_type in ONE_CATEGORY else Stored(text=value)


def checked_answers(codebook: Codebook, given: Mapping[str, Any]) -> dict[str, Value]:
    """What a coder sent, by question. One that they left open is not among them."""
    if not given.keys() <= codebook.by_code.keys():
        raise Refusal(f"Answer only these questions: {listed(codebook.by_code)}.")
    answers: dict[str, Value] = {}
    for question in codebook.questions:
        answer, is_shown = given.get(question.code), question.is_shown(answers)
        if answer is None or (isinstance(answer, str) and not answer.strip()):
            if is_shown and question.required:
                raise Refusal(f"The question {quoted(question.code)} needs an answer.")
        elif is_shown:
            answers[question.code] = checked_answer(question, answer)
        else:
            raise Refusal(f"The question {quoted(question.code)} is not asked after these answers.")
    return answers


def checked_answer(question: QuestionSpec, answer: Any) -> Value:
    name = quoted(question.code)
    if question.type == QuestionType.NUMBER:
        low, high = question.range
        if type(answer) not in (int, float) or not low <= answer <= high:
            raise Refusal(f"{name} takes a number from {low:g} to {high:g}, not {quoted(answer)}.")
        return float(answer)
    if question.type == QuestionType.TEXT:
        if not isinstance(answer, str) or len(answer) > MAX_TEXT_LENGTH:
            raise Refusal(f"{name} takes a text of up to {MAX_TEXT_LENGTH:,} characters.")
        return storable(answer)
    is_multi = question.type == QuestionType.MULTI
    codes = [str(code) for code in (answer if isinstance(answer, list) and is_multi else [answer])]
    if is_multi != isinstance(answer, list) or not set(codes) <= question.by_code.keys():
        raise Refusal(
            f"{quoted(answer)} is no answer to {name}, which takes "
            f"{'a list' if is_multi else 'one'} of these categories: {listed(question.by_code)}."
        )
    return frozenset(codes) if is_multi else codes[0]


def storable(text: str) -> str:
    return text.strip().replace("\x00", "").encode(errors="replace").decode()
