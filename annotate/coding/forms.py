from typing import Any

from django import forms

from annotate.base.wording import MAX_NAME_LENGTH, counted
from annotate.codebook.models import Category
from annotate.codebook.queries import split_categories
from annotate.coding import known, queries
from annotate.coding.rounds import EXTRA_EVERY, MAX_CODERS_PER_UNIT
from annotate.corpus import queries as corpus
from annotate.corpus.models import Sample
from annotate.corpus.samples import next_seed
from annotate.projects.models import Project

DEFAULT_SIZE = 200


def _switch(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def _one_in(label: str, help_text: str) -> forms.IntegerField:
    return forms.IntegerField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=EXTRA_EVERY[0],
        max_value=EXTRA_EVERY[-1],
    )


def _set_choices(project: Project) -> list[tuple[str, str]]:
    return [(name, f"{name} ({counted(n, 'unit')})") for name, n in known.sets(project).items()]


class RoundForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    sample: "forms.ModelChoiceField[Sample]" = forms.ModelChoiceField(
        queryset=None, empty_label="A new random one", required=False
    )
    recode: "forms.ModelChoiceField[Category]" = forms.ModelChoiceField(
        queryset=None, required=False, widget=forms.HiddenInput
    )
    size = forms.IntegerField(
        label="Units to draw at random", min_value=1, required=False, help_text="Empty for all."
    )
    seed = forms.IntegerField(
        min_value=0, required=False, help_text="The same seed and filter draw the same units."
    )
    new_only = _switch(
        "Leave out the units that earlier rounds on this sample have",
        "Those that only excluded coders coded stay in.",
    )
    coders_per_unit = forms.IntegerField(
        min_value=1, max_value=MAX_CODERS_PER_UNIT, help_text="Agreement needs at least two."
    )
    balanced = forms.ChoiceField(
        label="Plan",
        choices=[
            ("on", "Balanced: equal shares, and every pair of coders overlaps equally"),
            ("", "Open queue: whoever works faster codes more, and anyone can join"),
        ],
        required=False,
        widget=forms.RadioSelect,
    )
    coders = forms.MultipleChoiceField(
        label="Coders of a balanced plan",
        help_text="With none ticked: every coder who has not failed its training.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    reliability_units = forms.IntegerField(
        label="Reliability subset",
        min_value=1,
        required=False,
        help_text="So many units get several coders, and the rest one. Empty for all.",
    )
    tie_break = _switch(
        "Add one more coder where the first ones disagree", "That label counts for gold alone."
    )
    by_document = _switch("Hand out each document's units together, in order")
    training = forms.ChoiceField(label="Training to pass first", required=False)
    checks = forms.ChoiceField(label="Hidden checks from", required=False)
    check_every = _one_in("A check is one unit in", "A coder never gets the same one twice.")
    retest_every = _one_in("A retest is one unit in", "A coder's own earlier unit. Empty for none.")
    show = forms.MultipleChoiceField(
        label="Metadata that coders see",
        help_text="Knowing the speaker or the party can sway a coder.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, data: Any, project: Project, frame_size: int, preset: Any) -> None:
        """`preset` may have the id of a `sample`, or of a category to `recode`."""
        coders, trainings = (
            queries.coder_names(project),
            queries.rounds(project).filter(is_training=True),
        )
        defaults = {
            "name": f"Round {project.rounds.count() + 1}",
            "size": min(DEFAULT_SIZE, frame_size),
            "coders_per_unit": 2,
            "balanced": "on" if len(coders) >= 2 else "",
            "seed": next_seed(project),
            "check_every": 10,
        }
        super().__init__(data, initial=defaults)
        fields: Any = self.fields
        fields["sample"].queryset = project.samples.order_by("-pk")
        fields["sample"].label_from_instance = lambda s: f"{s.name} ({counted(s.size, 'unit')})"
        fields["recode"].queryset = Category.objects.filter(
            pk__in=[c.pk for c in split_categories(project)]
        )
        for name in ("sample", "recode"):
            self.initial[name] = next(
                (o for o in fields[name].queryset if str(o.pk) == preset.get(name)), None
            )
        fields["coders"].choices = [(name, name) for name in coders]
        fields["training"].choices = [("", "None"), *((r.name, r.name) for r in trainings)]
        fields["checks"].choices = [("", "None"), *_set_choices(project)]
        fields["show"].choices = [(column.name, column.name) for column in corpus.columns(project)]

    @property
    def so_far(self) -> dict[str, Any]:
        """What the form says, even if a part of it is not valid yet."""
        self.is_valid()
        return dict(getattr(self, "cleaned_data", self.initial))

    def arguments(self) -> dict[str, Any]:
        """Without what the other choices have made idle."""
        fields = {name: value for name, value in self.cleaned_data.items() if value is not None}
        idle = {"size", "seed"} if {"sample", "recode"} & fields.keys() else {"new_only"}
        fields["balanced"] = bool(fields["balanced"])
        idle |= set() if fields["balanced"] else {"coders"}
        return {name: value for name, value in fields.items() if name not in idle}


class TrainingForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, initial="Training")
    units = forms.ChoiceField(label="Set")
    size = forms.IntegerField(
        label="Units",
        min_value=1,
        required=False,
        help_text="Empty for all. The rest can be checks.",
    )
    pass_mark = forms.IntegerField(
        label="Pass mark, in percent",
        min_value=0,
        max_value=100,
        initial=80,
        help_text="0 for none.",
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        field: Any = self.fields["units"]
        field.choices = _set_choices(project)
