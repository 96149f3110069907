"""Builds the example project, through the same functions that a lead's clicks call."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from annotate.base.wording import free_name
from annotate.codebook.services import save_codebook
from annotate.codebook.spec import Codebook
from annotate.coding.importing import import_labels
from annotate.coding.rounds import open_round
from annotate.corpus.answer_rows import AnswerOptions
from annotate.corpus.importing import import_units
from annotate.corpus.planning import UnitOptions
from annotate.demo import debate
from annotate.files.tables import Table
from annotate.files.text import read_yaml
from annotate.gold.services import freeze
from annotate.methods.importing import import_predictions
from annotate.methods.prediction_sheets import PredictionOptions
from annotate.methods.running import run_method
from annotate.projects import accounts
from annotate.projects.models import Link, Project, Role, User
from annotate.projects.services import add_member, create_project

NOTICE = (
    "This example is invented: the debate never took place, its coders are simulated, and its "
    "LLM-style labels are model-labelled. The figures are computed from them."
)


@transaction.atomic
def link_into_demo() -> str:
    """Load the example if it is not there, and give a link that signs the operator in to it."""
    project = Project.objects.filter(notice=NOTICE).first() or _build()
    visitor = User.objects.filter(is_operator=True).first() or accounts.create_user(
        free_name("visitor", lambda name: accounts.find_user(name) is not None), is_operator=True
    )
    add_member(project=project, user=visitor, roles=[Role.LEAD, Role.CODER], by=None)
    return accounts.issue_link(Link.Purpose.SIGN_IN, user=visitor, project=project)


def _build() -> Project:
    slug = free_name("demo", lambda name: Project.objects.filter(slug__iexact=name).exists())
    project = create_project(slug=slug, title="Tone in an invented debate", notice=NOTICE, by=None)
    here: dict[str, Any] = {"project": project, "by": None}
    sentences = debate.sentences()

    with (debate.FOLDER / "codebook.yaml").open("rb") as file:
        save_codebook(codebook=Codebook.from_file(file), **here)
    units = _table(
        "the invented debate",
        ["id", "document", "text", *debate.METADATA],
        ([s.key, s.speech, s.text, *s.metadata] for s in sentences),
    )
    import_units(table=units, options=UnitOptions(), **here)

    # Opened first, since pages show the newest round, and that should be the one with labels.
    open_round(name="Your turn", coders_per_unit=1, size=30, **here)
    labels = _table(
        "a simulation",
        ["unit", "coder", "label"],
        (
            [sentence.key, coder, debate.simulated_label(coder, sentence)]
            for sentence in sentences
            for coder in debate.SIMULATED_CODERS
        ),
    )
    import_labels(table=labels, options=AnswerOptions(name="Simulated coders"), **here)
    freeze(rounds=list(project.rounds.filter(name="Simulated coders")), **here)

    words = read_yaml((debate.FOLDER / "words.yaml").read_text(encoding="utf-8"), "words.yaml")
    run_method(kind="dictionary", name="word list", settings={"words": words}, **here)
    predictions = _table(
        "written by a language model",
        ["unit", "label"],
        ([s.key, s.model_label] for s in sentences),
    )
    options = PredictionOptions(name="LLM-style (model-labelled)")
    import_predictions(table=predictions, options=options, **here)
    return project


def _table(name: str, header: list[str], rows: Iterable[list[str]]) -> Table:
    listed = list(rows)
    return Table(name, header, listed, list(range(2, len(listed) + 2)))
