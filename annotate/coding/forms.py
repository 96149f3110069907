from typing import Any

from django import forms

from annotate.base.wording import MAX_NAME_LENGTH
from annotate.coding.rounds import MAX_CODERS_PER_UNIT
from annotate.corpus import queries as corpus
from annotate.corpus.models import Sample
from annotate.corpus.samples import next_seed
from annotate.projects.models import Project

DEFAULT_SIZE = 200


class RoundForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    size = forms.IntegerField(
        label="Units to draw at random", min_value=1, required=False, help_text="Empty for all."
    )
    coders_per_unit = forms.IntegerField(
        min_value=1, max_value=MAX_CODERS_PER_UNIT, help_text="Agreement needs at least two."
    )
    seed = forms.IntegerField(
        min_value=0, required=False, help_text="The same seed and filter draw the same units."
    )
    sample: "forms.ModelChoiceField[Sample]" = forms.ModelChoiceField(
        queryset=None,
        label="Use an earlier sample instead",
        empty_label="No, draw a new one",
        required=False,
    )
    show = forms.MultipleChoiceField(
        label="Metadata that coders see",
        help_text="Knowing the speaker or the party can sway a coder.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, project: Project, frame_size: int) -> None:
        defaults = {
            "name": f"Round {project.rounds.count() + 1}",
            "size": min(DEFAULT_SIZE, frame_size),
            "coders_per_unit": 2,
            "seed": next_seed(project),
        }
        super().__init__(data, initial=defaults)
        samples: Any = self.fields["sample"]
        samples.queryset = project.samples.order_by("-pk")
        samples.label_from_instance = lambda sample: f"{sample.name} ({sample.size:,} units)"
        shown: Any = self.fields["show"]
        shown.choices = [(column.name, column.name) for column in corpus.columns(project)]

    def plan(self) -> dict[str, Any]:
        """What the form says so far, even if a part of it is not valid yet."""
        self.is_valid()
        values = getattr(self, "cleaned_data", self.initial)
        return {
            "coders_per_unit": values.get("coders_per_unit") or 1,
            "size": values.get("size"),
            "sample": values.get("sample"),
        }
