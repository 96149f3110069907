from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotate.agreement import queries, tables
from annotate.base.pages import page_of
from annotate.codebook import queries as codebook
from annotate.coding import queries as coding
from annotate.coding import ratings
from annotate.coding.blind import before_showing_labels
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member

UNITS_PER_MATRIX = 25


@project_page(get=Right.ANALYSE)
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    if not member.project.rounds.exists():
        return render(request, "agreement/empty.html")
    labels = _labels(request, member)
    report = queries.report(labels, pair_intervals=False)
    return _render(
        request,
        "overview",
        labels,
        report=report,
        kappas=tables.pair_matrix(report, "cohen_kappa"),
        alphas=tables.pair_matrix(report, "alpha"),
        coincidence=tables.coincidence_rows(report),
        progress=[(round, coding.progress_by_coder(round)) for round in labels.rounds],
        is_live=any(round.is_open for round in labels.rounds),
    )


@project_page(get=Right.ANALYSE)
def pairs(request: HttpRequest, member: Member) -> HttpResponse:
    labels = _labels(request, member)
    overlapping = [pair for pair in queries.report(labels).pairs if pair.n]
    return _render(request, "pairs", labels, page=page_of(request, overlapping, 200))


@project_page(get=Right.ANALYSE)
def matrix(request: HttpRequest, member: Member) -> HttpResponse:
    labels = _labels(request, member)
    before_showing_labels(member, labels.rounds)
    page = page_of(request, range(len(labels.unit_ids)), UNITS_PER_MATRIX)
    units = queries.coded_units(labels, list(page.object_list))
    rows = tables.data_rows(labels, units)
    return _render(request, "matrix", labels, page=page, units=units, rows=rows)


@project_page(get=Right.ANALYSE)
def disagreements(request: HttpRequest, member: Member) -> HttpResponse:
    labels, between = _labels(request, member), request.GET.getlist("between")
    before_showing_labels(member, labels.rounds)
    page = page_of(request, queries.disputed(labels, between).tolist())
    return _render(
        request,
        "disagreements",
        labels,
        page=page,
        units=queries.coded_units(labels, list(page.object_list)),
        between=[labels.scale.categories[labels.scale.position(code)] for code in between],
    )


def _labels(request: HttpRequest, member: Member) -> ratings.RoundLabels:
    project = member.project
    return ratings.for_reliability(
        codebook.get_question(project, request.GET.get("question"), or_first=True),
        coding.get_rounds(project, request.GET.getlist("round"), or_newest=True),
    )


def _render(
    request: HttpRequest, tab: str, labels: ratings.RoundLabels, **context: Any
) -> HttpResponse:
    project = labels.question.project
    choices = {
        "question": labels.question,
        "questions": codebook.questions(project),
        "all_rounds": project.rounds.order_by("-pk"),
    }
    return render(
        request, f"agreement/{tab}.html", {"tab": tab, "labels": labels, **choices, **context}
    )
