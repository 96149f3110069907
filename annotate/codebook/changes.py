"""What differs between two versions, in sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from annotate.base.wording import listed, quoted
from annotate.codebook.spec import CategorySpec, Codebook, QuestionSpec

_MAX_WORDS_COMPARED = 5000


@dataclass(frozen=True)
class Change:
    what: str
    before: str = ""
    after: str = ""

    @property
    def pieces(self) -> list[tuple[str, str]]:
        """The two texts as one, in pieces that are "same", "removed" or "added"."""
        old, new = (re.findall(r"\S+|\s+", text) for text in (self.before, self.after))
        if len(old) + len(new) > 2 * _MAX_WORDS_COMPARED:
            return [("removed", self.before), ("added", self.after)]
        found = []
        for verb, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            found.append(("same" if verb == "equal" else "removed", "".join(old[start:end])))
            if verb != "equal":
                found.append(("added", "".join(new[new_start:new_end])))
        return [piece for piece in found if piece[1]]


def changes(old: Codebook, new: Codebook) -> list[Change]:
    found = list(_reworded("The instructions changed.", old.instructions, new.instructions))
    for question in new.questions:
        if earlier := old.by_code.get(question.code):
            found += [*_in_question(earlier, question), *_in_categories(earlier, question)]
        else:
            found.append(Change(f"There is a new question, {quoted(question.prompt)}."))
    found += [
        Change(f"The question {quoted(question.prompt)} is no longer asked.")
        for question in old.questions
        if question.code not in new.by_code
    ]
    if _is_reordered(old.by_code, new.by_code):
        found.append(Change("The questions have a new order."))
    return found


def _in_question(old: QuestionSpec, new: QuestionSpec) -> Iterator[Change]:
    def rules(question: QuestionSpec) -> str:
        parts = [question.type, "required" if question.required else "optional"]
        parts += [f"at least {question.min}"] * (question.min is not None)
        parts += [f"at most {question.max}"] * (question.max is not None)
        parts += [f"only if {q} is {' or '.join(codes)}" for q, codes in question.show_if.items()]
        return ", ".join(parts)

    yield from _reworded("A question is reworded.", old.prompt, new.prompt)
    yield from _reworded(f"{quoted(new.prompt)} has new rules.", rules(old), rules(new))
    if _is_reordered(old.by_code, new.by_code):
        yield Change(f"The categories of {quoted(new.prompt)} have a new order.")


def _in_categories(old: QuestionSpec, new: QuestionSpec) -> Iterator[Change]:
    gone = {code: c for code, c in old.by_code.items() if code not in new.by_code}
    for code in list(gone):
        if parts := [quoted(c.name) for c in new.categories if c.split_from == code]:
            yield Change(f"{quoted(gone.pop(code).name)} is split into {listed(parts)}.")
    for category in new.categories:
        earlier, name = old.by_code.get(category.code), quoted(category.name)
        if merged := [quoted(gone.pop(code).name) for code in category.merges if code in gone]:
            yield Change(f"{name} now takes in {listed(merged)}.")
        if earlier:
            yield from _in_category(earlier, category)
        elif category.definition or not (merged or category.split_from):
            yield Change(
                f"{name} is a new answer to {quoted(new.prompt)}.", "", category.definition
            )
    for category in gone.values():
        yield Change(f"{quoted(category.name)} is no longer an answer to {quoted(new.prompt)}.")


def _in_category(old: CategorySpec, new: CategorySpec) -> Iterator[Change]:
    name = quoted(new.name)
    yield from _reworded("A category is renamed.", old.name, new.name)
    yield from _reworded(f"The definition of {name} changed.", old.definition, new.definition)
    yield from _reworded(f"{name} has another parent.", old.parent, new.parent)
    for kind, before, after in (
        ("example", old.examples, new.examples),
        ("counter-example", old.counter_examples, new.counter_examples),
    ):
        yield from (Change(f"{name} has a new {kind}.", "", e) for e in after if e not in before)
        yield from (Change(f"{name} loses this {kind}.", e, "") for e in before if e not in after)
    if old.off_scale != new.off_scale:
        yield Change(f"{name} is now {'off' if new.off_scale else 'on'} the scale.")
    if undone := [quoted(code) for code in old.merges if code not in new.merges]:
        yield Change(f"{name} no longer takes in {listed(undone)}.")


def _reworded(what: str, before: str, after: str) -> Iterator[Change]:
    if before != after:
        yield Change(what, before, after)


def _is_reordered(old: dict[str, Any], new: dict[str, Any]) -> bool:
    return [code for code in old if code in new] != [code for code in new if code in old]
