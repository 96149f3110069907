"""What a kind of method provides. Its page, endpoint and command follow from that."""

from abc import ABC, abstractmethod
from argparse import BooleanOptionalAction
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from django import forms
from django.core.management.base import CommandParser

from annotate.base.pages import refusal_in
from annotate.codebook.models import Question
from annotate.files.typesetting import FigureTable
from annotate.methods.models import Run
from annotate.methods.runs import PredictionRow
from annotate.methods.task import Task, Text

Settings = dict[str, Any]  # as JSON: all that is needed to repeat a run, and nothing secret


class SettingsForm(forms.Form):
    """Declares a kind's settings once: a field is an input, a key of the API, and an option.

    A field's `initial` is its default everywhere.
    """

    advanced: ClassVar[Sequence[str]] = ()  # these wait behind "More"

    def __init__(self, data: Any, question: Question, initial: Settings | None = None) -> None:
        super().__init__(data, initial=initial)
        self.question = question

    def clean(self) -> Settings:
        if not self.errors:
            with refusal_in(self):
                self.check(self.cleaned_data)
        return self.cleaned_data

    def check(self, chosen: Settings) -> None:
        """Once each field is valid: refuses the settings, or completes them in place."""

    @classmethod
    def add_arguments(cls, parser: CommandParser) -> None:
        for name, field in cls.base_fields.items():
            details = [str(field.label or name), str(field.help_text)]
            if choices := getattr(field, "choices", None):
                details.append(f"One of: {', '.join(str(value) for value, _ in choices if value)}.")
            if field.initial not in (None, "", False):
                details.append(f"Default: {field.initial}.")
            is_switch = isinstance(field, forms.BooleanField)
            parser.add_argument(
                f"--{name.replace('_', '-')}",
                help=" ".join(d.rstrip(".") + "." for d in details if d).replace("%", "%%"),
                action=BooleanOptionalAction if is_switch else "store",
            )

    @classmethod
    def from_options(cls, options: dict[str, Any], question: Question) -> Settings:
        """What a command line gave, not yet checked."""
        return {name: options[name] for name in cls.base_fields if options[name] is not None}


class Kind(ABC):
    """Import heavy libraries inside methods: every page and command loads this class."""

    title: ClassVar[str]
    purpose: ClassVar[str]  # one sentence, for choosing among the kinds
    place: ClassVar[int] = 100  # in the list of kinds
    example: ClassVar[str]  # a command line
    Form: ClassVar[type[SettingsForm]]
    page: ClassVar[str] = "run-method"  # the route of its own page, if it has one
    is_slow: ClassVar[bool] = False  # then its jobs have their own queue, and hold up no import
    units_at_once: ClassVar[int] = 30_000
    incidental: ClassVar[Sequence[str]] = ()  # settings whose change is no revision
    do_not_call_in_templates = True  # templates are given the class, and would try to make one

    def __init__(self, task: Task, settings: Settings) -> None:
        """Whatever it learns, it learns here, from `task.gold`."""
        self.task, self.settings = task, settings

    @abstractmethod
    def predict(self, units: Sequence[Text]) -> Iterable[PredictionRow]:
        """One row for each unit, in any order."""

    def details(self) -> dict[str, Any]:
        """After the last prediction: what it learnt or used, as JSON, to be kept with the run."""
        return {}

    @classmethod
    def differ(cls, one: Settings, other: Settings) -> bool:
        return any(one.get(k) != other.get(k) for k in {*one, *other} - {*cls.incidental})

    @classmethod
    def unavailable(cls) -> str:
        """Why it cannot run on this server, and what to do about that."""
        return ""

    @classmethod
    def tables(cls, run: Run) -> list[FigureTable]:
        """Its details, for the run's page and the command."""
        return []
