from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.text import slugify

from annotate.base.pages import page_of
from annotate.codebook import queries as codebook
from annotate.codebook.spec import ONE_CATEGORY
from annotate.corpus.filters import UnitFilter, filter_fields
from annotate.files import writing
from annotate.gold import queries as gold
from annotate.methods import queries as methods
from annotate.methods.views import asked_question
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member
from annotate.validation.comparison import Comparison, compare
from annotate.validation.listing import UNANSWERED, list_for_query
from annotate.validation.reference import Choice


@project_page(get=Right.ANALYSE)
def results(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context: dict[str, Any] = {"questions": codebook.questions(project, ONE_CATEGORY)}
    if context["questions"]:
        question, choice = asked_question(request, member), Choice.of(request.GET)
        releases = list(gold.releases(project, question))
        runs = methods.current_runs(project, question)
        context |= {"question": question, "releases": releases, "runs": runs}
        if runs and (releases or choice.reference):
            comparison = compare(question, choice)
            context |= {"comparison": comparison, "reference": comparison.reference}
    return render(request, "validation/results.html", context)


@project_page(get=Right.ANALYSE)
def method(request: HttpRequest, member: Member) -> HttpResponse:
    names = [request.GET.get("method", "")]
    comparison = compare(asked_question(request, member), Choice.of(request.GET), only=names)
    context = {
        "reference": comparison.reference,
        "categories": comparison.scale.categories,
        "result": comparison.results[0],
        "rows": _confusion_rows(comparison),
        "unanswered": UNANSWERED,
    }
    return render(request, "validation/method.html", context)


@project_page(get=Right.ANALYSE)
def errors(request: HttpRequest, member: Member) -> HttpResponseBase:
    listing = list_for_query(asked_question(request, member), request.GET, member)
    if extension := request.GET.get("format"):
        stem = f"{member.project.slug}-errors-{slugify(listing.run.method.name)}"
        return writing.download(listing.sheet(), stem, extension)
    context = {
        **filter_fields(member.project, UnitFilter.from_query(request.GET)),
        "listing": listing,
        "reference": listing.reference,
        "page": page_of(request, listing),
        "unanswered": UNANSWERED,
        "formats": writing.FORMAT_NAMES,
    }
    return render(request, "validation/errors.html", context)


def _confusion_rows(comparison: Comparison) -> list[dict[str, Any]]:
    categories, figures = comparison.scale.categories, comparison.results[0].figures
    return [
        {
            "category": category,
            "cells": [
                (c, n, n / (scores.recall.n or 1)) for c, n in zip(categories, row, strict=True)
            ],
            "failed": failed,
            "scores": scores,
        }
        for category, row, failed, scores in zip(
            categories,
            figures.confusion.tolist(),
            figures.failed.tolist(),
            figures.by_category,
            strict=True,
        )
    ]
