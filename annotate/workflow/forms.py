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


def _column(table: Table, label: str, *, empty: str = "", help_text: str = "") -> forms.ChoiceField:
    """With `empty`, the words for choosing none, the column is optional."""
    choices = [("", empty or "Choose a column"), *((name, name) for name in table.header)]
    return forms.ChoiceField(label=label, choices=choices, required=not empty, help_text=help_text)


class ColumnsForm(forms.Form):
    """Which column holds what, starting from a guess."""

    def __init__(self, data: Any, project: Project, kind: Kind, table: Table) -> None:
        super().__init__(data)
        if kind.options is UnitOptions:
            self._for_units(table)
        elif kind.options is KnownOptions:
            self._for_known(project, table)
        else:
            self._for_answers(project, kind, table)

    def _for_units(self, table: Table) -> None:
        self.initial = vars(UnitOptions().guessed_for(table))
        self.fields |= {
            "text": _column(table, "Text column"),
            "id": _column(table, "Id column", empty="None: number the rows"),
            "split": forms.ChoiceField(
                label="What gets a label",
                choices=Cut.choices,
                required=False,
                widget=forms.RadioSelect,
            ),
            "language": forms.ChoiceField(
                choices=list(LANGUAGES.items()), help_text="For finding where sentences end."
            ),
            "document": _column(
                table,
                "Document column",
                empty="None: each row is a document",
                help_text="For rows that are already sentences: which speech each is from.",
            ),
        }

    def _for_known(self, project: Project, table: Table) -> None:
        self.initial = vars(KnownOptions().guessed_for(table))
        self.fields |= {
            "id": _column(table, "Id column", empty="None: number the rows"),
            "text": _column(table, "Text column", empty="None: the ids are those of the corpus"),
            "label": _column(table, "Column with the right answer", empty="One for each question"),
            "explanation": _column(table, "Column with the explanation", empty="None"),
            "sets": _column(table, "A set for each value of", empty="None: one set, named below"),
            "name": forms.CharField(
                label="Name of the set", required=False, help_text="Empty for the file's name."
            ),
        }
        if len(asked := questions(project, MEASURED)) > 1:
            self.fields["question"] = forms.ChoiceField(
                label="Which question that column answers",
                choices=[(q.code, q.prompt) for q in asked],
            )
            self._preselect_question(asked, table)

    def _preselect_question(self, asked: list[Question], table: Table) -> None:
        """The first whose categories fit the column of labels."""
        cells = set(table.cells(column)) - {""} if (column := self.initial["label"]) else set()
        fitting = (q for q in asked if cells and all(map(CategoryMatcher(q).find, cells)))
        self.initial["question"] = next(fitting, asked[0]).code

    def _for_answers(self, project: Project, kind: Kind, table: Table) -> None:
        self.initial = vars(AnswerOptions().guessed_for(table, kind.source_role))
        self.fields["unit"] = _column(table, "Column with the unit's id")
        if kind.source_role == "coder":
            self.fields["source"] = _column(table, "Column with the coder")
        self.fields["label"] = _column(table, "Column with the label")
        asked = questions(project, TYPES[kind.source_role])
        if len(asked) > 1 and table.guess("question") is None:
            self.fields["question"] = forms.ChoiceField(choices=[(q.code, q.prompt) for q in asked])
            self._preselect_question(asked, table)
        if kind.source_role == "coder":
            self.fields["name"] = forms.CharField(
                label="Name of the round", required=False, help_text="Empty for the file's name."
            )
        if kind.source_role == "method":
            self.fields |= {
                "source": _column(table, "Column with the method", empty="None: name it below"),
                "name": forms.CharField(
                    label="Name of the method, if there is no column", required=False
                ),
                "keep_unknown": forms.BooleanField(
                    label="Keep unknown labels, as answers that count as wrong",
                    required=False,
                ),
            }
