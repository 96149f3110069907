from collections.abc import Mapping
from typing import Any

from django import forms

from annotate.codebook.matching import CategoryMatcher
from annotate.codebook.models import Question
from annotate.codebook.queries import questions
from annotate.codebook.spec import MEASURED
from annotate.coding.importing_known import KnownOptions
from annotate.corpus.answer_rows import TYPES, AnswerOptions
from annotate.corpus.models import Cut
from annotate.corpus.planning import UnitOptions
from annotate.files.reading import EXTENSIONS
from annotate.files.tables import Table
from annotate.projects.models import Project
from annotate.workflow.imports import Kind

LANGUAGES = {
    **{"en": "English", "ar": "Arabic", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese"},
    **{"da": "Danish", "nl": "Dutch", "fi": "Finnish", "fr": "French", "de": "German"},
    **{"el": "Greek", "hi": "Hindi", "it": "Italian", "ja": "Japanese", "pl": "Polish"},
    **{"pt": "Portuguese", "ru": "Russian", "sk": "Slovak", "es": "Spanish", "uk": "Ukrainian"},
}


class ProjectForm(forms.Form):
    title = forms.CharField(max_length=200, help_text="For example: Tone in budget debates")
    codebook = forms.FileField(
        label="Codebook as YAML (optional)",
        required=False,
        help_text="Without one, you write the codebook in a form afterwards.",
    )


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="CSV, Excel or JSON Lines, with a row of column names.",
        widget=forms.FileInput({"accept": ",".join([*EXTENSIONS, ".gz"])}),
    )


def column_field(
    table: Table, label: str, *, empty: str = "", help_text: str = ""
) -> forms.ChoiceField:
    """With `empty`, the words for choosing none, the column is optional."""
    choices = [("", empty or "Choose a column"), *((name, name) for name in table.header)]
    return forms.ChoiceField(label=label, choices=choices, required=not empty, help_text=help_text)


class ColumnsForm(forms.Form):
    """Which column holds what, starting from a guess."""

    refreshes = False  # whether its fields depend on what it has been given

    def __init__(
        self, data: Any, project: Project, kind: Kind, table: Table, preset: Mapping[str, str]
    ) -> None:
        """`preset` has the choices of an earlier try."""
        super().__init__(data)
        self.kind = kind
        self.add_fields(project, table, data or preset)
        self.initial = {name: preset.get(name, self.initial.get(name)) for name in self.fields}

    def add_fields(self, project: Project, table: Table, chosen: Mapping[str, Any]) -> None:
        raise NotImplementedError

    def options(self) -> dict[str, Any]:
        return self.cleaned_data

    def ask_question(self, asked: list[Question], table: Table, label: str = "Question") -> None:
        """Unless there is only one, or a column says. The first that fits the labels is chosen."""
        if len(asked) < 2 or table.guess("question"):
            return
        self.fields["question"] = forms.ChoiceField(
            label=label, choices=[(q.code, q.prompt) for q in asked]
        )
        cells = set(table.cells(column)) - {""} if (column := self.initial["label"]) else set()
        fitting = (q for q in asked if cells and all(map(CategoryMatcher(q).find, cells)))
        self.initial["question"] = next(fitting, asked[0]).code


class UnitsForm(ColumnsForm):
    def add_fields(self, project: Project, table: Table, chosen: Mapping[str, Any]) -> None:
        self.initial = vars(UnitOptions().guessed_for(table))
        self.fields |= {
            "text": column_field(table, "Text column"),
            "id": column_field(table, "Id column", empty="None: number the rows"),
            "split": forms.ChoiceField(
                label="What gets a label",
                choices=Cut.choices,
                required=False,
                widget=forms.RadioSelect,
            ),
            "language": forms.ChoiceField(
                choices=list(LANGUAGES.items()), help_text="For finding where sentences end."
            ),
            "document": column_field(
                table,
                "Document column",
                empty="None: each row is a document",
                help_text="For rows that are already sentences: which speech each is from.",
            ),
        }


class KnownForm(ColumnsForm):
    def add_fields(self, project: Project, table: Table, chosen: Mapping[str, Any]) -> None:
        self.initial = vars(KnownOptions().guessed_for(table))
        self.fields |= {
            "id": column_field(table, "Id column", empty="None: number the rows"),
            "text": column_field(
                table, "Text column", empty="None: the ids are those of the corpus"
            ),
            "label": column_field(
                table, "Column with the right answer", empty="One for each question"
            ),
            "explanation": column_field(table, "Column with the explanation", empty="None"),
            "sets": column_field(
                table, "A set for each value of", empty="None: one set, named below"
            ),
            "name": forms.CharField(
                label="Name of the set", required=False, help_text="Empty for the file's name."
            ),
        }
        self.ask_question(questions(project, MEASURED), table, "Which question that column answers")


class AnswersForm(ColumnsForm):
    def add_fields(self, project: Project, table: Table, chosen: Mapping[str, Any]) -> None:
        role = self.kind.source_role
        self.initial = vars(AnswerOptions().guessed_for(table, role))
        self.fields["unit"] = column_field(table, "Column with the unit's id")
        if role:
            self.fields["source"] = column_field(table, "Column with the coder")
        self.fields["label"] = column_field(table, "Column with the label")
        self.ask_question(questions(project, TYPES[role]), table)
        if role:
            self.fields["name"] = forms.CharField(
                label="Name of the round", required=False, help_text="Empty for the file's name."
            )
