from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.base.pages import page_of, refusal_in
from annotate.coding import queries as coding
from annotate.coding.blind import before_showing_labels
from annotate.gold import queries, services
from annotate.gold.forms import FreezeForm
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.SEE_GOLD, post=Right.MANAGE)
def gold(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    rounds = list(coding.rounds(project))
    form = FreezeForm(request.POST or None, rounds)
    if form.is_valid():
        with refusal_in(form):
            release = services.freeze(
                project=project,
                rounds=coding.get_rounds(project, form.cleaned_data["rounds"]),
                min_votes=form.cleaned_data["min_votes"],
                by=member.user,
            )
            messages.success(request, f"Gold release {release.number} is frozen.")
            return redirect(request.path)
    releases = list(queries.releases(project))
    context: dict[str, Any] = {"form": form, "has_rounds": bool(rounds), "releases": releases}
    if releases:
        release = queries.get_release(project, request.GET.get("release"))
        context["release"] = release
        context["summaries"] = [queries.summary(release, q) for q in release.questions.all()]
    return render(request, "gold/gold.html", context)


@project_page(get=Right.SEE_GOLD)
def unresolved(request: HttpRequest, member: Member) -> HttpResponse:
    release = queries.get_release(member.project, request.GET.get("release"))
    before_showing_labels(member, list(release.rounds.all()))
    page = page_of(request, queries.unresolved(release))
    units = queries.with_votes(release, page.object_list)
    return render(
        request, "gold/unresolved.html", {"release": release, "page": page, "units": units}
    )
