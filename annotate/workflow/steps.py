"""Where a project stands on the main path, and what to do next."""

from dataclasses import dataclass

from annotate.base.wording import counted
from annotate.codebook import queries as codebook
from annotate.coding import queries as coding
from annotate.corpus import queries as corpus
from annotate.gold import queries as gold
from annotate.methods import queries as methods
from annotate.projects import queries as projects
from annotate.projects.access import Right
from annotate.projects.models import Project


@dataclass(frozen=True)
class Step:
    title: str
    page: str
    right: Right
    purpose: str
    action: str
    standing: str  # empty until something has been done
    done: bool


def steps(project: Project) -> list[Step]:
    n_units, version = corpus.unit_count(project), codebook.latest_version(project)
    rounds, release = list(coding.labelling_rounds(project)), gold.releases(project).first()
    n_done = sum(vars(round)["n_done"] for round in rounds)
    n_coders, n_methods = len(coding.coder_names(project)), len(methods.current_runs(project))
    n_people = projects.team(project).count()
    waiting = any(r.is_open and vars(r)["n_done"] < r.n_assignments for r in rounds)
    compared = release is not None and n_methods > 0
    return [
        Step(
            "Corpus",
            "corpus",
            Right.ANALYSE,
            "Upload speeches or other texts, and split them into the units that get a label.",
            "Import texts",
            counted(n_units, "unit") if n_units else "",
            n_units > 0,
        ),
        Step(
            "Codebook",
            "codebook",
            Right.ENTER,
            "Write the questions, and define each category.",
            "Write the codebook",
            f"Version {version.number}, {counted(len(version.ids), 'question')}" if version else "",
            version is not None,
        ),
        Step(
            "Team",
            "team",
            Right.MANAGE,
            "Invite coders with a link.",
            "Invite coders",
            f"{counted(n_people, 'person', 'people')}, {n_coders} coding" if n_coders else "",
            n_coders > 0 or n_done > 0 or release is not None,
        ),
        Step(
            "Coding",
            "rounds",
            Right.ANALYSE,
            "Have each unit of a sample coded by several people, or import their labels.",
            "Follow the coding" if waiting else "Open a round",
            f"{counted(len(rounds), 'round')}, {counted(n_done, 'judgement')}" if rounds else "",
            (n_done > 0 and not waiting) or release is not None,
        ),
        Step(
            "Agreement",
            "agreement",
            Right.ANALYSE,
            "See how far the coders agree, and where they do not.",
            "See the agreement",
            "Computed as labels arrive" if n_done else "",
            (n_done > 0 and not waiting) or release is not None,
        ),
        Step(
            "Gold",
            "gold",
            Right.SEE_GOLD,
            "Settle the disagreements and freeze the reference labels, or import them.",
            "Fix the gold standard",
            f"Release {release.number}" if release else "",
            release is not None,
        ),
        Step(
            "Methods",
            "methods",
            Right.ANALYSE,
            "Run a dictionary, an LLM or a classifier, or import their labels.",
            "Add a method",
            counted(n_methods, "method") if n_methods else "",
            n_methods > 0,
        ),
        Step(
            "Results",
            "results",
            Right.ANALYSE,
            "Compare the methods with gold, read their errors, and download the data.",
            "See the results",
            "Ready" if compared else "",
            False,
        ),
    ]
