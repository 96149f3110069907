from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.base.pages import page_of, refusal_as_message, refusal_in
from annotate.corpus import queries
from annotate.corpus.api import EnlargementInput
from annotate.corpus.filters import UnitFilter, filter_fields
from annotate.corpus.forms import SampleForm
from annotate.methods.queries import current_runs
from annotate.projects.access import Right
from annotate.projects.guards import project_page, validated
from annotate.projects.models import Member
from annotate.workflow import sampling
from annotate.workflow import services as workflow


@project_page(get=Right.ANALYSE, post=Right.MANAGE)
def corpus(request: HttpRequest, member: Member) -> HttpResponse:
    project, chosen = member.project, UnitFilter.from_query(request.GET)
    if request.method == "POST":
        excluded = "exclude" in request.POST
        if key := request.POST.get("exclude" if excluded else "restore"):
            chosen = UnitFilter(ids=[key])
        done = workflow.set_excluded(
            project=project, chosen=chosen, excluded=excluded, by=member.user
        )
        messages.success(request, done)
        return redirect(request.get_full_path())
    page = page_of(request, queries.with_document_keys(chosen.units(project)))
    context = {
        **filter_fields(project, chosen),
        "page": page,
        "units": queries.units_json(project, page.object_list),
        "batches": project.batches.order_by("pk"),
        "n_units": queries.unit_count(project),
        "n_excluded": UnitFilter(status="excluded").units(project).count(),
    }
    return render(request, "corpus/corpus.html", context)


@project_page(post=Right.MANAGE)
def remove_import(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    batch = queries.get_batch(member.project, pk)
    with refusal_as_message(request):
        messages.success(request, workflow.remove_import(batch=batch, by=member.user))
    return redirect("corpus", member.project.slug)


@project_page(get=Right.ANALYSE, post=Right.MANAGE)
def samples(request: HttpRequest, member: Member) -> HttpResponse:
    project, frame = member.project, UnitFilter.from_query(request.POST or request.GET)
    methods = [(run.method.question.code, run.method.name) for run in current_runs(project)]
    form = SampleForm(request.POST or None, project, methods)
    if form.is_valid():
        with refusal_in(form):
            sample = sampling.draw(project=project, frame=frame, by=member.user, **form.arguments())
            messages.success(request, f"“{sample.name}” is drawn.")
            return redirect("samples", project.slug)
    drawn = project.samples.order_by("-pk").prefetch_related("strata")
    context = {**filter_fields(project, frame), "form": form, "samples": drawn}
    return render(request, "corpus/samples.html", context)


@project_page(post=Right.MANAGE)
def enlarge(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    sample = queries.get_sample(member.project, name)
    with refusal_as_message(request):
        fields = validated(EnlargementInput, request.POST)
        messages.success(request, sampling.enlarge(sample=sample, by=member.user, **fields))
    return redirect("samples", member.project.slug)
