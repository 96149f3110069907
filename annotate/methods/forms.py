from typing import Any

from django import forms

from annotate.base.pages import refusal_in
from annotate.base.wording import MAX_NAME_LENGTH
from annotate.codebook.models import Category
from annotate.methods.dictionary import split_entries
from annotate.methods.models import Run

_AUTOMATIC, _NO_ANSWER = "", "(none)"


class DictionaryForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, initial="word list")
    otherwise = forms.ChoiceField(label="With no match, or a tie, a unit gets", required=False)

    def __init__(self, data: Any, categories: list[Category], edited: Run | None) -> None:
        super().__init__(data)
        words = edited.settings.get("words", {}) if edited else {}
        self._boxes = {f"words-{category.pk}": category for category in categories}
        for name, category in self._boxes.items():
            self.fields[name] = forms.CharField(
                label=f"Words for “{category.name}”",
                required=False,
                initial="\n".join(words.get(category.code, [])),
                widget=forms.Textarea({"rows": 8, "spellcheck": "false"}),
            )
        otherwise: Any = self.fields["otherwise"]
        otherwise.choices = [
            (_AUTOMATIC, "The category that has no words, if there is just one"),
            *((category.code, category.name) for category in categories),
            (_NO_ANSWER, "No answer, which counts as wrong"),
        ]
        if edited:
            self.initial = {
                "name": edited.method.name,
                "otherwise": edited.settings.get("otherwise") or _NO_ANSWER,
            }

    def boxes(self) -> list[forms.BoundField]:
        return [self[name] for name in self._boxes]

    def arguments(self) -> dict[str, Any]:
        """For `run_dictionary`."""
        values = self.cleaned_data
        return {
            "name": values["name"],
            "words": {c.code: values[name] for name, c in self._boxes.items()},
            "otherwise": {_AUTOMATIC: None, _NO_ANSWER: ""}.get(
                values["otherwise"], values["otherwise"]
            ),
        }

    def clean(self) -> None:
        if not any(self.cleaned_data.get(name) for name in self._boxes):
            raise forms.ValidationError("Give at least one category some words.")
        with refusal_in(self):
            for name in self._boxes:
                self.cleaned_data[name] = split_entries(self.cleaned_data.get(name, ""))
