from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from annotate.base.pages import page_of
from annotate.codebook.queries import get_question
from annotate.coding import queries as coding
from annotate.coding.blind import before_showing_labels
from annotate.corpus.filters import UnitFilter
from annotate.files import writing
from annotate.gold import differences, queries, services, tables
from annotate.gold.forms import FreezeForm
from annotate.gold.queries import rounds_revealed_by
from annotate.jobs import services as jobs
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.SEE_GOLD, post=Right.MANAGE)
def gold(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    rounds = list(coding.labelling_rounds(project))
    form = FreezeForm(request.POST or None, rounds)
    if form.is_valid():
        job = jobs.start(
            services.freeze_named,
            form.cleaned_data,
            title="Freezing gold",
            by=member,
            next_page=request.path,
            retry_page=request.path,
        )
        return redirect("job", project.slug, job.pk)
    releases = list(queries.releases(project))
    context: dict[str, Any] = {"form": form, "has_rounds": bool(rounds), "releases": releases}
    if releases:
        release = queries.get_release(project, request.GET.get("release"))
        parts = [(question, release.report[question.code]) for question in release.questions.all()]
        context["release"] = release
        context["warnings"] = dict.fromkeys(
            w for _, about in parts for w in queries.warnings(about)
        )
        context["parts"] = [
            (q, about, tables.summary(about), queries.thin_warning(about)) for q, about in parts
        ]
    return render(request, "gold/gold.html", context)


@project_page(get=Right.SEE_GOLD)
def unresolved(request: HttpRequest, member: Member) -> HttpResponse:
    release = queries.get_release(member.project, request.GET.get("release"))
    before_showing_labels(member, rounds_revealed_by(release))
    page = page_of(request, queries.unresolved(release, request.GET.get("question")))
    units = queries.with_votes(release, page.object_list)
    return render(
        request, "gold/unresolved.html", {"release": release, "page": page, "units": units}
    )


@project_page(get=Right.SEE_GOLD)
def coder_errors(request: HttpRequest, member: Member) -> HttpResponse:
    question = get_question(member.project, request.GET.get("question"), or_first=True)
    release = queries.get_release(member.project, request.GET.get("release"), question)
    page = page_of(request, tables.confusion_matrices(release.report[question.code]), 12)
    return render(
        request, "gold/coders.html", {"release": release, "question": question, "page": page}
    )


@project_page(get=Right.SEE_GOLD)
def compare_releases(request: HttpRequest, member: Member) -> HttpResponseBase:
    found = differences.of(
        member.project, request.GET.get("before"), request.GET.get("after"), member
    )
    if extension := request.GET.get("format"):
        sheet = writing.Sheet(differences.Difference._fields, found.units)
        return writing.download(
            sheet, f"gold-{found.before.number}-to-{found.after.number}", extension
        )
    page = page_of(request, found.units)
    shown = UnitFilter(ids=[difference.unit for difference in page], status="all").units(
        member.project
    )
    texts = dict(shown.values_list("key", "text")) if page.object_list else {}
    context = {
        "found": found,
        "page": page,
        "units": [(difference, texts[difference.unit]) for difference in page],
        "releases": queries.releases(member.project),
    }
    return render(request, "gold/differences.html", context)
