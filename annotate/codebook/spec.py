"""A codebook as plain values. The form, YAML and the API all arrive here, and are checked here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any, Self

import yaml
from django.db.models import TextChoices
from django.utils.text import slugify

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.files.text import decode, read_yaml

MAX_QUESTIONS = 100
MAX_CATEGORIES = 2000
MAX_CODE_LENGTH = 100
MAX_CHARACTERS = 5_000_000


class QuestionType(TextChoices):
    NOMINAL = "nominal", "Nominal: the categories have no order"
    ORDINAL = "ordinal", "Ordinal: the categories run from low to high"


@dataclass(frozen=True)
class CategorySpec:
    code: str
    name: str
    definition: str
    examples: list[str]


@dataclass(frozen=True)
class QuestionSpec:
    code: str
    prompt: str
    type: str
    categories: list[CategorySpec]


@dataclass(frozen=True)
class Codebook:
    instructions: str
    questions: list[QuestionSpec]

    @classmethod
    def from_data(cls, data: Any) -> Self:
        reader = _Reader()
        fields = reader.fields(data, "The codebook", "instructions questions")
        entries = reader.items(fields, "questions", "The codebook", least=1, most=MAX_QUESTIONS)
        questions = [reader.question(entry, f"Question {n}") for n, entry in enumerate(entries, 1)]
        _refuse_repeats((question.code for question in questions), "The codebook", "questions")
        return cls(reader.text(fields.get("instructions"), "The instructions"), questions)

    @classmethod
    def from_file(cls, file: IO[bytes]) -> Self:
        name = Path(file.name).name
        text, _ = decode(file.read(), name)
        data = read_yaml(text, name)
        try:
            return cls.from_data(data)
        except Refusal as refusal:
            raise Refusal(f"{name}: {refusal}") from refusal

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.as_json(), sort_keys=False, allow_unicode=True, width=100)

    def asks_the_same_as(self, other: "Codebook") -> bool:
        """True if only the wording differs, so that an answer to one is an answer to the other."""

        def shape(codebook: Codebook) -> list[tuple[str, list[str]]]:
            return [(q.code, [c.code for c in q.categories]) for q in codebook.questions]

        return shape(self) == shape(other)


class _Reader:
    def __init__(self) -> None:
        self._room = MAX_CHARACTERS  # YAML aliases can make a small file stand for a huge one

    def question(self, entry: Any, where: str) -> QuestionSpec:
        fields = self.fields(entry, where, "code prompt type categories")
        prompt = self.text(fields.get("prompt"), f"{where}'s prompt")
        code = self.code(fields.get("code"), prompt, where)
        where = f"Question {quoted(code)}"
        kind = self.text(fields.get("type"), f"{where}'s type").lower() or "nominal"
        if kind not in QuestionType.values:
            raise Refusal(f"{where} has the type {quoted(kind)}. It must be nominal or ordinal.")
        entries = self.items(fields, "categories", where, least=2, most=MAX_CATEGORIES)
        categories = [self.category(c, f"{where}, category {n}") for n, c in enumerate(entries, 1)]
        _refuse_repeats((category.code for category in categories), where, "categories")
        return QuestionSpec(code, prompt or code, kind, categories)

    def category(self, entry: Any, where: str) -> CategorySpec:
        if isinstance(entry, str | int):
            entry = {"code": entry}
        fields = self.fields(entry, where, "code name definition examples")
        name = self.text(fields.get("name"), f"{where}'s name")
        code = self.code(fields.get("code"), name, where)
        given = fields.get("examples") or []
        examples = [
            self.text(example, f"{where}'s example")
            for example in (given if isinstance(given, list) else [given])
        ]
        definition = self.text(fields.get("definition"), f"{where}'s definition")
        return CategorySpec(code, name or code, definition, list(filter(None, examples)))

    def code(self, given: Any, wording: str, where: str) -> str:
        code = self.text(given, f"{where}'s code")
        # A name that is a number is its own code: as slugs, -1 and 1 would be the same.
        is_number = wording.lstrip("+-").replace(".", "", 1).isdigit()
        code = code or (wording if is_number else slugify(wording, allow_unicode=True)[:40])
        if not code or len(code) > MAX_CODE_LENGTH or not code.isprintable():
            raise Refusal(f"{where} needs a code of up to {MAX_CODE_LENGTH} characters.")
        return code

    def fields(self, entry: Any, where: str, allowed: str) -> dict[str, Any]:
        names = allowed.replace(" ", ", ")
        if not isinstance(entry, dict):
            raise Refusal(f"{where} must be made of these fields: {names}.")
        fields = {str(key).strip().lower(): value for key, value in entry.items()}
        for key in fields:
            if key not in allowed.split():
                raise Refusal(
                    f"{where} has the unknown field {quoted(key)}. The fields are: {names}. "
                    "Between { and }, a text that has a comma needs quotes around it."
                )
        return fields

    def items(self, fields: dict[str, Any], key: str, where: str, least: int, most: int) -> Any:
        entries = fields.get(key)
        if not isinstance(entries, list) or not least <= len(entries) <= most:
            raise Refusal(f"{where} needs a list of {least} to {most:,} {key}.")
        return entries

    def text(self, value: Any, what: str) -> str:
        if isinstance(value, list | dict | bool):
            raise Refusal(f"{what} must be text. If it has a colon, put quotes around it.")
        text = "" if value is None else str(value).replace("\r\n", "\n").strip()
        self._room -= len(text) + 1
        if self._room < 0:
            raise Refusal(f"The codebook is longer than {MAX_CHARACTERS:,} characters.")
        return text.encode(errors="replace").decode()


def _refuse_repeats(codes: Iterable[str], where: str, what: str) -> None:
    [(code, times)] = Counter(code.casefold() for code in codes).most_common(1)
    if times > 1:
        raise Refusal(f"{where} has two {what} with the code {quoted(code)}.")
