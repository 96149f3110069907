"""Changes that give a new codebook from an old one: a merge, a split, one more example."""

from collections.abc import Sequence
from dataclasses import replace

from annotate.base.errors import Refusal
from annotate.base.wording import free_name, quoted
from annotate.codebook.models import Question
from annotate.codebook.queries import current_spec, require_version
from annotate.codebook.reading import code_from
from annotate.codebook.spec import CategorySpec, Codebook, QuestionSpec, QuestionType


def merge(question: Question, codes: Sequence[str], name: str = "") -> Codebook:
    """A new category takes the place of these, and answers with them count as it."""
    codebook, asked = _current(question)
    parts = [c for c in asked.categories if c in [asked.category(code) for code in codes]]
    if not 2 <= len(parts) < len(asked.categories):
        raise Refusal("Choose two or more categories to merge, and leave at least one other.")
    places = [at for at, c in enumerate(_on_scale(asked.categories)) if c in parts]
    if asked.type == QuestionType.ORDINAL and places and places[-1] - places[0] >= len(places):
        raise Refusal("On a scale, only neighbouring categories can be merged.")
    name = name.strip() or " or ".join(part.name for part in parts)
    first = (_on_scale(parts) or parts)[0]
    merged = CategorySpec(
        code=_unused_code(question, name, []),
        name=name,
        definition="\n".join(part.definition for part in parts if part.definition),
        examples=[example for part in parts for example in part.examples],
        parent=first.parent,
        off_scale=first.off_scale,
        merges=[code for part in parts for code in (*part.merges, part.code)],
    )
    return _replaced(codebook, asked, first, parts, [merged])


def split(question: Question, code: str, names: Sequence[str]) -> Codebook:
    codebook, asked = _current(question)
    whole, parts = asked.category(code), list[CategorySpec]()
    for name in filter(None, map(str.strip, names)):
        new_code = _unused_code(question, name, parts)
        parts.append(
            CategorySpec(
                new_code, name, parent=whole.parent, off_scale=whole.off_scale, split_from=code
            )
        )
    if len(parts) < 2:
        raise Refusal(f"Name two or more categories to split {quoted(whole.name)} into.")
    return _replaced(codebook, asked, whole, [whole], parts)


def add_example(question: Question, codes: Sequence[str], text: str) -> Codebook:
    codebook, asked = _current(question)
    chosen, text = [asked.category(code) for code in codes], " ".join(text.split())
    categories = [
        replace(c, examples=[*c.examples, text]) if c in chosen and text not in c.examples else c
        for c in asked.categories
    ]
    return codebook.with_categories(asked.code, categories)


def _current(question: Question) -> tuple[Codebook, QuestionSpec]:
    return require_version(question.project).codebook, current_spec(question)


def _on_scale(categories: list[CategorySpec]) -> list[CategorySpec]:
    return [category for category in categories if not category.off_scale]


def _unused_code(question: Question, name: str, beside: list[CategorySpec]) -> str:
    """An earlier code would claim the labels that have it."""
    codes = [*question.categories.values_list("code", flat=True), *(c.code for c in beside)]
    taken = {code.casefold() for code in codes}
    return free_name(code_from(name) or "category", lambda code: code.casefold() in taken)


def _replaced(
    codebook: Codebook,
    asked: QuestionSpec,
    place: CategorySpec,
    old: list[CategorySpec],
    new: list[CategorySpec],
) -> Codebook:
    """The new categories stand in `place`, and show the questions that the old ones showed."""
    categories = [
        kept for c in asked.categories for kept in (new if c == place else [] if c in old else [c])
    ]
    data = codebook.with_categories(asked.code, categories).as_json()
    for question in data["questions"]:
        shown_for = question.get("show_if", {}).get(asked.code, [])
        staying = [code for code in shown_for if code not in [c.code for c in old]]
        if staying != shown_for:
            question["show_if"][asked.code] = [*staying, *(c.code for c in new)]
    return Codebook.from_data(data)
