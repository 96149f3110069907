from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.base.pages import page_of, refusal_as_message
from annotate.corpus import queries
from annotate.corpus.filters import UnitFilter, filter_fields
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member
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
