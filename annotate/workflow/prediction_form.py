"""The step between a sheet of predictions and its import: which columns, and what labels mean."""

from collections.abc import Mapping
from typing import Any

from django import forms

from annotate.base.errors import Refusal
from annotate.base.wording import counted, plain, quoted
from annotate.codebook.models import Category
from annotate.codebook.queries import questions
from annotate.codebook.spec import ONE_CATEGORY
from annotate.codebook.values import NONE_CHOSEN
from annotate.files.tables import Table
from annotate.methods.prediction_sheets import PredictionOptions, PredictionSheet
from annotate.projects.models import Project
from annotate.workflow.forms import ColumnsForm, column_field

MAX_MAPPED = 40  # more distinct labels than this are free text
_MAPS = "map:"  # a field's name is this and the foreign label


class PredictionsForm(ColumnsForm):
    refreshes = True

    def add_fields(self, project: Project, table: Table, chosen: Mapping[str, Any]) -> None:
        sheet = PredictionSheet(project, table, PredictionOptions())
        self.initial = vars(sheet.options) | {
            "methods": ", ".join(sheet.columns),
            "score": sheet.score,
        }
        self.fields |= {
            "unit": column_field(table, "Column with the unit's id"),
            "label": column_field(table, "Column with the label", empty="None"),
            "score": column_field(table, "Column with a score", empty="None"),
            "source": column_field(table, "Column with the method", empty="None: name it below"),
            "name": _text("Name of the method, if there is no column"),
            "methods": _text("Or: a column for each method", "Their names, separated by commas."),
        }
        self.ask_question(questions(project, ONE_CATEGORY), table)
        self.fields["cuts"] = _text(
            "Cut points, for scores", "From low to high, one fewer than the categories: -0.5, 0.5"
        )
        self.fields["high"] = _text(
            "Category that the highest scores mean",
            "Leave it empty for a scale from negative to positive.",
        )
        self.column_names = list(self.fields)
        values: dict[str, Any] = {
            name: chosen.get(name, self.initial.get(name)) or "" for name in self.fields
        }
        values["name"] = values["name"] or "?"
        self._add_mapping(project, table, PredictionOptions(**values))
        self.fields |= {
            "keep_unknown": _switch("Keep other unknown labels, as answers that count as wrong"),
            "skip_unknown_ids": _switch("Skip rows whose id is not in the corpus"),
            "note": forms.CharField(
                required=False,
                widget=forms.Textarea({"rows": 3}),
                help_text="How they were made: the model, the prompt and the date.",
            ),
        }

    def column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.column_names]

    def mapping_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith(_MAPS)]

    def options(self) -> dict[str, Any]:
        mapped = {name: code for name, code in self.cleaned_data.items() if name.startswith(_MAPS)}
        mapping = [f"{name.removeprefix(_MAPS)}={code}" for name, code in mapped.items() if code]
        return {n: v for n, v in self.cleaned_data.items() if n not in mapped} | {
            "mapping": mapping
        }

    def _add_mapping(self, project: Project, table: Table, options: PredictionOptions) -> None:
        try:
            sheet = PredictionSheet(project, table, options)
            foreign, categories = (
                sheet.mappable,
                sheet.domain(options.question or "").scale().categories,
            )
        except Refusal:  # the import itself will say what is wrong
            return
        choices = [
            ("", "Choose"),
            *((c.code, c.name) for c in categories),
            (NONE_CHOSEN, "No answer"),
        ]
        for label, n in foreign.most_common() if len(foreign) <= MAX_MAPPED else ():
            self.initial[_MAPS + label] = _suggested(label, categories)
            self.fields[_MAPS + label] = forms.ChoiceField(
                label=f"{quoted(label)} ({counted(n, 'time')}) means",
                choices=choices,
                required=False,
            )


def _suggested(label: str, categories: list[Category]) -> str:
    """The one category whose name starts with the label, as Positive does with POS."""
    fitting = [
        c.code for c in categories if len(label) > 1 and plain(c.name).startswith(plain(label))
    ]
    return fitting[0] if len(fitting) == 1 else ""


def _text(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False)


def _switch(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)
