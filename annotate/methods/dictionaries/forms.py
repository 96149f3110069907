"""The editor's form: a box for each word list, and the rule."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict

from annotate.base.errors import located
from annotate.base.wording import plain, quoted
from annotate.codebook.models import Question
from annotate.methods.dictionaries.labelling import AUTOMATIC
from annotate.methods.dictionaries.mapping import UNUSED, Categories
from annotate.methods.dictionaries.pasting import add_pasted, as_pasted
from annotate.methods.dictionaries.settings import RuleSettings
from annotate.methods.dictionaries.words import Collector, Words
from annotate.methods.kind import Settings


@dataclass(frozen=True)
class Box:
    name: str
    text: str
    counts_as: str


class Boxes:
    """They hold text and not entries, so that a refusal keeps what was typed."""

    def __init__(self, question: Question, boxes: list[Box]) -> None:
        self.categories = Categories(question)
        self.filled = [box for box in boxes if box.text.strip()]

    @classmethod
    def of_settings(cls, question: Question, settings: Mapping[str, Any]) -> "Boxes":
        lists, counts_as = settings.get("words", {}), settings.get("counts_as", {})
        return cls(question, [Box(n, as_pasted(lists[n]), counts_as.get(n, n)) for n in lists])

    @classmethod
    def of_request(cls, question: Question, data: QueryDict) -> "Boxes":
        columns = (data.getlist(key) for key in ("list", "words", "counts_as"))
        return cls(question, [Box(*cells) for cells in zip(*columns, strict=False)])

    def load(self, words: Words) -> None:
        """A list replaces the one of its name."""
        kept = [box for box in self.filled if plain(box.name) not in set(map(plain, words))]
        chosen = self.categories.guess(words) | {box.name: box.counts_as for box in self.filled}
        self.filled = kept + [Box(name, as_pasted(words[name]), chosen[name]) for name in words]

    def settings(self) -> Settings:
        into = Collector()
        for box in self.filled:
            with located(self._label(box)):
                add_pasted(into, box.name, box.text)
        words = into.words()
        chosen = {box.name: box.counts_as for box in self.filled if box.name in words}
        return {"words": words, "counts_as": chosen}

    def shown(self) -> list[dict[str, Any]]:
        """With an empty box for each category that has none."""
        codes, find = list(self.categories.spec.by_code), self.categories.find
        boxes = [Box(box.name, box.text, find(box.counts_as) or UNUSED) for box in self.filled]
        taken = {box.counts_as for box in boxes} | {box.name for box in boxes}
        boxes += [Box(code, "", code) for code in codes if code not in taken]
        return [
            {**vars(box), "label": self._label(box), "is_fixed": box.name == box.counts_as}
            for box in sorted(boxes, key=lambda box: [*codes, UNUSED].index(box.counts_as))
        ]

    def _label(self, box: Box) -> str:
        category = self.categories.spec.by_code.get(box.name)
        return f"Words for {quoted(category.name if category else box.name)}"


class RuleForm(RuleSettings):
    def __init__(self, data: Any, question: Question, initial: Settings | None = None) -> None:
        super().__init__(data, question, initial)
        categories = [(c.code, c.name) for c in Categories(question).spec.categories]
        choices = [(AUTOMATIC, "Automatic"), *categories, ("", "No answer")]
        self.fields["otherwise"].widget = forms.Select(choices=choices)
