from typing import Any

from django import forms

from annotate.base.wording import MAX_NAME_LENGTH
from annotate.corpus import queries
from annotate.corpus.samples import next_seed
from annotate.projects.models import Project


class SampleForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    design = forms.ChoiceField(label="How to draw")
    size = forms.IntegerField(
        min_value=1, required=False, help_text="Units, or whole documents. Empty for all."
    )
    equal = forms.BooleanField(
        label="Draw equally many from each stratum",
        required=False,
        help_text="This oversamples rare ones. Otherwise each is drawn in proportion to its size.",
    )
    seed = forms.IntegerField(
        min_value=0, required=False, help_text="The same seed and filter draw the same units."
    )

    def __init__(self, data: Any, project: Project, methods: list[tuple[str, str]]) -> None:
        """`methods` are (question code, method name)."""
        seed = next_seed(project)
        size = min(200, queries.unit_count(project))
        super().__init__(data, initial={"name": f"Sample {seed}", "size": size, "seed": seed})
        designs: list[tuple[str, dict[str, Any]]] = [
            ("Units at random", {}),
            ("Whole documents at random", {"documents": True}),
            *((f"Stratified by {c.name}", {"by_column": c.name}) for c in queries.columns(project)),
            *(
                (
                    f"Stratified by the prediction of {name} ({code})",
                    {"by_method": name, "question": code},
                )
                for code, name in methods
            ),
        ]
        self._designs = dict(designs)
        field: Any = self.fields["design"]
        field.choices = [(label, label) for label in self._designs]

    def arguments(self) -> dict[str, Any]:
        fields = dict(self.cleaned_data)
        design = self._designs[fields.pop("design")]
        return fields | design
