from typing import Any

from django import forms

from annotate.base.wording import MAX_NAME_LENGTH, counted
from annotate.codebook.models import Question
from annotate.corpus.queries import unit_count
from annotate.gold.queries import releases
from annotate.methods import queries
from annotate.methods.models import Run
from annotate.methods.task import CORPUS, GOLD, SAMPLE


class RunForm(forms.Form):
    """What a run of any kind needs, beside its settings."""

    name = forms.CharField(label="Name of the method", max_length=MAX_NAME_LENGTH)
    on = forms.ChoiceField(label="Run it on")

    def __init__(self, data: Any, question: Question, edited: Run | None, **initial: str) -> None:
        if edited:
            initial = {"name": edited.method.name, "on": edited.on}
        else:
            initial["name"] = queries.unused_name(question, initial["name"])
        super().__init__(data, initial=initial)
        self.question, self.edited, project = question, edited, question.project
        choices = [(CORPUS, f"The whole corpus ({counted(unit_count(project), 'unit')})")]
        if releases(project, question).exists():
            choices.append((GOLD, "The gold units"))
        choices += [
            (SAMPLE + sample.name, f"The sample “{sample.name}” ({counted(sample.size, 'unit')})")
            for sample in project.samples.order_by("-pk")
        ]
        field: Any = self.fields["on"]
        field.choices = choices

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if queries.find_run(self.question, name) not in (None, self.edited):
            raise forms.ValidationError("A method has this name. Edit that one, or choose another.")
        return name
