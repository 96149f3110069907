"""The lead's pages on rounds."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.base.pages import page_of, refusal_as_message, refusal_in
from annotate.codebook.queries import latest_version
from annotate.coding import known, notes, progress, queries, rounds, steering
from annotate.coding.api import HandledInput, SteeringInput
from annotate.coding.forms import RoundForm, TrainingForm
from annotate.coding.workload import workload
from annotate.corpus.filters import UnitFilter, filter_fields
from annotate.corpus.queries import unit_count
from annotate.projects.access import Right
from annotate.projects.guards import project_page, validated
from annotate.projects.models import Member
from annotate.projects.queries import get_coder


@project_page(get=Right.ANALYSE)
def round_list(request: HttpRequest, member: Member) -> HttpResponse:
    found = queries.rounds(member.project).select_related("sample", "version")
    listed = [(round, progress.by_coder(round)) for round in found]
    context = {
        "rounds": [(round, coders, progress.holdups(round, coders)) for round, coders in listed],
        "n_notes": notes.inbox(member.project).count(),
    }
    return render(request, "coding/rounds.html", context)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def new_round(request: HttpRequest, member: Member) -> HttpResponse:
    project, frame = member.project, UnitFilter.from_query(request.POST or request.GET)
    is_preview = "HX-Request" in request.headers
    frame_size = 0 if request.POST else frame.units(project).count()
    form = RoundForm(request.POST or None, project, frame_size, request.GET)
    if form.is_valid() and not is_preview:
        fields = form.arguments()
        if not {"sample", "recode"} & fields.keys():
            fields["frame"] = frame
        with refusal_in(form):
            round = rounds.open_round(project=project, by=member.user, **fields)
            messages.success(request, f"“{round.name}” is open. Coders find it when they sign in.")
            return redirect("rounds", project.slug)
    context = {
        **filter_fields(project, frame),
        "form": form,
        "workload": workload(project, frame, form.so_far),
        "has_units": unit_count(project) > 0,
        "has_codebook": latest_version(project) is not None,
    }
    return render(request, "coding/workload.html" if is_preview else "coding/new.html", context)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def manage_round(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    round = queries.get_round(member.project, name)
    if request.method == "POST":
        with refusal_as_message(request):
            fields = validated(SteeringInput, request.POST)
            messages.success(request, steering.steer(round=round, by=member.user, **fields))
        return redirect("round", member.project.slug, name)
    coders = progress.by_coder(round)
    working = {coder.name for coder in coders if coder.is_working}
    addable = [name for name in queries.coder_names(member.project) if name not in working]
    return render(
        request,
        "coding/round.html",
        {
            "round": round,
            "coders": coders,
            "addable": addable,
            "holdups": progress.holdups(round, coders),
        },
    )


@project_page(post=Right.MANAGE)
def close_round(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    round = queries.get_round(member.project, name)
    with refusal_as_message(request):
        rounds.close_round(round=round, by=member.user)
        messages.success(request, f"“{round.name}” is closed.")
    return redirect("rounds", member.project.slug)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def training(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = TrainingForm(request.POST or None, project)
    if form.is_valid():
        with refusal_in(form):
            round = rounds.open_training(project=project, by=member.user, **form.cleaned_data)
            messages.success(
                request, f"“{round.name}” is open. A new round can ask for a pass in it."
            )
            return redirect("rounds", project.slug)
    chosen = request.GET.get("set")
    context = {
        "form": form,
        "sets": known.sets(project).items(),
        "chosen": chosen,
        "page": page_of(request, known.in_set(project, chosen)) if chosen else None,
    }
    return render(request, "coding/known.html", context)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def inbox(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        notes.set_handled(member.project, **validated(HandledInput, request.POST))
        return redirect(request.get_full_path())
    handled = "handled" in request.GET
    page = page_of(request, notes.inbox(member.project, handled=handled))
    context = {"page": page, "notes": list(map(notes.note_json, page)), "handled": handled}
    return render(request, "coding/inbox.html", context)


@project_page(post=Right.MANAGE)
def exclusion(request: HttpRequest, member: Member) -> HttpResponse:
    with refusal_as_message(request):
        coder = get_coder(member.project, request.POST.get("coder", ""))
        reason = None if "undo" in request.POST else request.POST.get("reason", "")
        messages.success(
            request, steering.set_exclusion(coder=coder, reason=reason, by=member.user)
        )
    return redirect("team", member.project.slug)
