"""Checks a codebook that a user gave, and says where it is wrong."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import fields as fields_of
from typing import Any

from django.utils.text import slugify

from annotate.base.errors import Refusal
from annotate.base.wording import listed, quoted
from annotate.codebook.matching import as_number
from annotate.codebook.spec import (
    WITH_CATEGORIES,
    CategorySpec,
    Codebook,
    QuestionSpec,
    QuestionType,
)
from annotate.codebook.values import NONE_CHOSEN, SEPARATOR

MAX_QUESTIONS = 100
MAX_CATEGORIES = 2000
MAX_CODE_LENGTH = 100
MAX_CHARACTERS = 5_000_000

_SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_codebook(data: Any) -> Codebook:
    reader = _Reader()
    fields = reader.fields(data, "The codebook", Codebook)
    entries = reader.items(fields, "questions", "The codebook", least=1, most=MAX_QUESTIONS)
    questions: list[QuestionSpec] = []
    for number, entry in enumerate(entries, 1):
        questions.append(reader.question(entry, f"Question {number}", questions))
    _refuse_repeats((question.code for question in questions), "The codebook", "questions")
    return Codebook(reader.text(fields.get("instructions"), "The instructions"), questions)


class _Reader:
    def __init__(self) -> None:
        self._room = MAX_CHARACTERS  # YAML aliases can make a small file stand for a huge one

    def question(self, entry: Any, where: str, earlier: list[QuestionSpec]) -> QuestionSpec:
        fields = self.fields(entry, where, QuestionSpec)
        prompt = self.text(fields.get("prompt"), f"{where}'s prompt")
        code = self.code(fields.get("code"), prompt, where)
        where = f"Question {quoted(code)}"
        kind = self.text(fields.get("type"), f"{where}'s type").lower() or "nominal"
        if kind not in QuestionType.values:
            known = listed(QuestionType.values)
            raise Refusal(f"{where} has the type {quoted(kind)}. It must be one of: {known}.")
        low, high = (self.number(fields.get(end), f"{where}'s {end}") for end in ("min", "max"))
        if kind != QuestionType.NUMBER and (low, high) != (None, None):
            raise Refusal(f"{where} has a min or max, which only the type number takes.")
        if low is not None and high is not None and low >= high:
            raise Refusal(f"{where} needs a min that is below its max.")
        return QuestionSpec(
            code=code,
            prompt=prompt or code,
            type=kind,
            required=self.switch(fields.get("required"), f"{where}'s required", default=True),
            show_if=self.condition(fields.get("show_if"), where, earlier),
            min=low,
            max=high,
            categories=self.categories(fields, kind, where),
        )

    def condition(
        self, given: Any, where: str, earlier: list[QuestionSpec]
    ) -> dict[str, list[str]]:
        if not given:
            return {}
        if not isinstance(given, dict) or len(given) != 1:
            raise Refusal(f"{where}'s show_if must name one question, as in {{relevant: [yes]}}.")
        [(code, answers)] = given.items()
        asked = next((q for q in earlier if q.code == code and q.categories), None)
        if asked is None:
            raise Refusal(
                f"{where} depends on {quoted(code)}, which is no earlier question with categories."
            )
        codes = self.texts(answers, f"{where}'s show_if")
        if not codes or not set(codes) <= asked.by_code.keys():
            raise Refusal(
                f"{where} must be shown for one or more categories of {quoted(code)}: "
                f"{listed(asked.by_code)}."
            )
        return {code: codes}

    def categories(self, fields: dict[str, Any], kind: str, where: str) -> list[CategorySpec]:
        if kind not in WITH_CATEGORIES:
            if fields.get("categories"):
                raise Refusal(f"{where} has the type {kind}, which takes no categories.")
            return []
        entries = self.items(fields, "categories", where, least=2, most=MAX_CATEGORIES)
        found = [self.category(c, f"{where}, category {n}") for n, c in enumerate(entries, 1)]
        _refuse_repeats((code for c in found for code in (c.code, *c.merges)), where, "categories")
        off_scale = sum(category.off_scale for category in found)
        if off_scale and (kind != QuestionType.ORDINAL or len(found) - off_scale < 2):
            raise Refusal(
                f"{where} has an off-scale category, so it must be ordinal, with at least two "
                "categories on the scale."
            )
        for code in (category.code for category in found if kind == QuestionType.MULTI):
            if SEPARATOR in code or code == NONE_CHOSEN:
                raise Refusal(
                    f"{where} cannot have the code {quoted(code)}: in files, {SEPARATOR} separates "
                    f"its categories and {NONE_CHOSEN} stands for none of them."
                )
        return found

    def category(self, entry: Any, where: str) -> CategorySpec:
        if isinstance(entry, str | int):
            entry = {"code": entry}
        fields = self.fields(entry, where, CategorySpec)
        name = self.text(fields.get("name"), f"{where}'s name")
        code = self.code(fields.get("code"), name, where)
        return CategorySpec(
            code=code,
            name=name or code,
            definition=self.text(fields.get("definition"), f"{where}'s definition"),
            examples=self.texts(fields.get("examples"), f"{where}'s example"),
            counter_examples=self.texts(fields.get("counter_examples"), f"{where}'s example"),
            parent=self.text(fields.get("parent"), f"{where}'s parent"),
            off_scale=self.switch(fields.get("off_scale"), f"{where}'s off_scale", default=False),
            merges=self.texts(fields.get("merges"), f"{where}'s merges"),
            split_from=self.text(fields.get("split_from"), f"{where}'s split_from"),
        )

    def code(self, given: Any, wording: str, where: str) -> str:
        code = self.text(given, f"{where}'s code") or code_from(wording)
        if not code or len(code) > MAX_CODE_LENGTH or not code.isprintable():
            raise Refusal(f"{where} needs a code of up to {MAX_CODE_LENGTH} characters.")
        return code

    def fields(self, entry: Any, where: str, shape: Any) -> dict[str, Any]:
        allowed = [field.name for field in fields_of(shape)]
        if not isinstance(entry, dict):
            raise Refusal(f"{where} must be made of these fields: {listed(allowed)}.")
        fields = {
            "_".join(str(key).replace("-", " ").lower().split()): value
            for key, value in entry.items()
        }
        for key in fields:
            if key not in allowed:
                raise Refusal(
                    f"{where} has the unknown field {quoted(key)}. The fields are: "
                    f"{listed(allowed)}. "
                    "Between { and }, a text that has a comma needs quotes around it."
                )
        return fields

    def items(self, fields: dict[str, Any], key: str, where: str, least: int, most: int) -> Any:
        entries = fields.get(key)
        if not isinstance(entries, list) or not least <= len(entries) <= most:
            raise Refusal(f"{where} needs a list of {least} to {most:,} {key}.")
        return entries

    def switch(self, value: Any, what: str, *, default: bool) -> bool:
        word = str(value).lower() if isinstance(value, bool) else self.text(value, what).lower()
        if word and word not in _SWITCHES:
            raise Refusal(f"{what} must be true or false, not {quoted(word)}.")
        return _SWITCHES.get(word, default)

    def number(self, value: Any, what: str) -> float | None:
        if not (text := self.text(value, what)):
            return None
        if (number := as_number(text)) is None:
            raise Refusal(f"{what} must be a number, not {quoted(text)}.")
        return int(number) if number == int(number) else float(number)

    def texts(self, given: Any, what: str) -> list[str]:
        found = (self.text(text, what) for text in (given if isinstance(given, list) else [given]))
        return list(filter(None, found))

    def text(self, value: Any, what: str) -> str:
        if isinstance(value, list | dict | bool):
            raise Refusal(f"{what} must be text. If it has a colon, put quotes around it.")
        text = "" if value is None else str(value).replace("\r\n", "\n").strip()
        self._room -= len(text) + 1
        if self._room < 0:
            raise Refusal(f"The codebook is longer than {MAX_CHARACTERS:,} characters.")
        return text.encode(errors="replace").decode()


def code_from(name: str) -> str:
    # A name that is a number is its own code: as slugs, -1 and 1 would be the same.
    is_number = name.lstrip("+-").replace(".", "", 1).isdigit()
    return name if is_number else slugify(name, allow_unicode=True)[:40]


def _refuse_repeats(codes: Iterable[str], where: str, what: str) -> None:
    [(code, times)] = Counter(code.casefold() for code in codes).most_common(1)
    if times > 1:
        raise Refusal(f"{where} has two {what} with the code {quoted(code)}.")
