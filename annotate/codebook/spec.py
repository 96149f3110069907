"""A codebook as plain values. The form, YAML and the API all arrive at `from_data`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import yaml
from django.db.models import TextChoices

from annotate.base.errors import NotFound, located
from annotate.base.wording import listed, quoted
from annotate.files.text import decode, read_yaml


class QuestionType(TextChoices):
    NOMINAL = "nominal", "Nominal: one category"
    ORDINAL = "ordinal", "Ordinal: from low to high"
    MULTI = "multi", "Multi-label: any that apply"
    NUMBER = "number", "A number"
    TEXT = "text", "Free text"


MAX_NUMBER = 1e15

ANY_TYPE = tuple(QuestionType.values)
ONE_CATEGORY = (QuestionType.NOMINAL.value, QuestionType.ORDINAL.value)
WITH_CATEGORIES = (*ONE_CATEGORY, QuestionType.MULTI.value)
MEASURED = (*WITH_CATEGORIES, QuestionType.NUMBER.value)  # these have agreement and gold


@dataclass(frozen=True)
class CategorySpec:
    code: str
    name: str
    definition: str = ""
    examples: list[str] = field(default_factory=list)
    counter_examples: list[str] = field(default_factory=list)
    parent: str = ""
    off_scale: bool = False
    merges: list[str] = field(default_factory=list)  # earlier codes that now count as this one
    split_from: str = ""  # an earlier code that this one is a part of


@dataclass(frozen=True)
class QuestionSpec:
    code: str
    prompt: str
    type: str
    required: bool
    show_if: dict[str, list[str]]  # an earlier question → the answers to it that show this one
    min: float | None
    max: float | None
    categories: list[CategorySpec]

    @cached_property
    def by_code(self) -> dict[str, CategorySpec]:
        return {category.code: category for category in self.categories}

    @property
    def range(self) -> tuple[float, float]:
        low = -MAX_NUMBER if self.min is None else self.min
        return low, MAX_NUMBER if self.max is None else self.max

    @property
    def groups(self) -> list[tuple[str, list[CategorySpec]]]:
        """Neighbouring categories under their parent's name, which may be empty."""
        return [(name, list(run)) for name, run in groupby(self.categories, lambda c: c.parent)]

    def category(self, code: str) -> CategorySpec:
        if code not in self.by_code:
            raise NotFound(
                f"{quoted(code)} is not a category of {quoted(self.code)}. "
                f"The categories are: {listed(self.by_code)}."
            )
        return self.by_code[code]

    def is_shown(self, answers: Mapping[str, Any]) -> bool:
        def chosen(question: str) -> Any:
            answer = answers.get(question, ())
            return [answer] if isinstance(answer, str) else answer

        return all(set(codes) & set(chosen(question)) for question, codes in self.show_if.items())


@dataclass(frozen=True)
class Codebook:
    instructions: str
    questions: list[QuestionSpec]

    @staticmethod
    def from_data(data: Any) -> "Codebook":
        from annotate.codebook.reading import read_codebook

        return read_codebook(data)

    @classmethod
    def from_file(cls, file: IO[bytes]) -> "Codebook":
        name = Path(file.name).name
        text, _ = decode(file.read(), name)
        data = read_yaml(text, name)
        with located(name):
            return cls.from_data(data)

    @cached_property
    def by_code(self) -> dict[str, QuestionSpec]:
        return {question.code: question for question in self.questions}

    @property
    def with_rules(self) -> list[tuple[QuestionSpec, str]]:
        """Each question, with how and when to answer it in words."""

        def rules(question: QuestionSpec) -> Iterator[str]:
            for code, answers in question.show_if.items():
                earlier = self.by_code[code]
                names = " or ".join(quoted(earlier.by_code[answer].name) for answer in answers)
                yield f"Asked only after {names}."
            if question.type == QuestionType.MULTI:
                yield "Choose all that apply."
            ends = {"at least": question.min, "at most": question.max}
            if limits := [f"{word} {end:g}" for word, end in ends.items() if end is not None]:
                yield f"A number of {' and '.join(limits)}."
            if not question.required:
                yield "It may be left open."

        return [(question, " ".join(rules(question))) for question in self.questions]

    def as_json(self) -> dict[str, Any]:
        """Without the fields that are empty."""

        def filled(items: list[tuple[str, Any]]) -> dict[str, Any]:
            return {
                name: value
                for name, value in items
                if value not in (None, "", [], {}) and (name, value) not in _DEFAULTS
            }

        return asdict(self, dict_factory=filled)

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.as_json(), sort_keys=False, allow_unicode=True, width=100)

    def with_categories(self, question: str, categories: list[CategorySpec]) -> "Codebook":
        changed = [
            replace(q, categories=categories) if q.code == question else q for q in self.questions
        ]
        return replace(self, questions=changed)

    def asks_the_same_as(self, other: "Codebook") -> bool:
        """True if only the wording differs, so that an answer to one is an answer to the other."""

        def shape(codebook: Codebook) -> list[Any]:
            return [
                (q.code, storage(q.type), q.required, q.show_if, q.min, q.max, list(q.by_code))
                for q in codebook.questions
            ]

        return shape(self) == shape(other)


_DEFAULTS = [("required", True), ("off_scale", False)]


def storage(question_type: str) -> str:
    """The column that holds an answer of this type."""
    if question_type in ONE_CATEGORY:
        return "category_id"
    return "category_set" if question_type == QuestionType.MULTI else question_type
