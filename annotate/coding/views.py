from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import ensure_csrf_cookie

from annotate.base.pages import refusal_as_message, refusal_in
from annotate.codebook.queries import latest_version
from annotate.coding import blind, queries, rounds, shown
from annotate.coding.forms import RoundForm
from annotate.coding.workload import workload
from annotate.corpus.filters import UnitFilter, filter_fields
from annotate.corpus.queries import unit_count
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.ANALYSE)
def round_list(request: HttpRequest, member: Member) -> HttpResponse:
    found = queries.rounds(member.project).select_related("sample", "version")
    listed = [(round, queries.progress_by_coder(round)) for round in found]
    return render(request, "coding/rounds.html", {"rounds": listed})


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def new_round(request: HttpRequest, member: Member) -> HttpResponse:
    project, frame = member.project, UnitFilter.from_query(request.POST or request.GET)
    is_preview = "HX-Request" in request.headers
    frame_size = 0 if request.POST else frame.units(project).count()
    form = RoundForm(request.POST or None, project, frame_size)
    if form.is_valid() and not is_preview:
        fields = form.cleaned_data
        drawing = {"size": None, "seed": None} if fields["sample"] else {"frame": frame}
        with refusal_in(form):
            round = rounds.open_round(project=project, by=member.user, **fields | drawing)
            messages.success(request, f"“{round.name}” is open. Coders find it when they sign in.")
            return redirect("rounds", project.slug)
    context = {
        **filter_fields(project, frame),
        "form": form,
        "workload": workload(project, frame=frame, **form.plan()),
        "has_units": unit_count(project) > 0,
        "has_codebook": latest_version(project) is not None,
    }
    return render(request, "coding/workload.html" if is_preview else "coding/new.html", context)


@project_page(post=Right.MANAGE)
def close_round(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    round = queries.get_round(member.project, name)
    with refusal_as_message(request):
        rounds.close_round(round=round, by=member.user)
        messages.success(request, f"“{round.name}” is closed.")
    return redirect("rounds", member.project.slug)


@project_page(get=Right.CODE)
@ensure_csrf_cookie
def screen(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    round = queries.get_round(member.project, name)
    context = {
        "round": round,
        "codebook": round.version.codebook,
        "history": shown.own_history(round, member),
        "unblinded": blind.is_unblinded(round, member),
    }
    return render(request, "coding/screen.html", context)


@project_page(post=Right.SEE_GOLD)
def unblind(request: HttpRequest, member: Member) -> HttpResponse:
    for name in request.POST.getlist("round"):
        blind.unblind(round=queries.get_round(member.project, name), member=member)
    wanted = request.POST.get("next", "")
    if url_has_allowed_host_and_scheme(wanted, allowed_hosts=None):
        return redirect(wanted if wanted.startswith("/") else "/")
    return redirect("home", member.project.slug)


class BlindnessMiddleware(MiddlewareMixin):
    """Any page that would show others' labels to a coder shows the warning in its place."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, blind.StillBlind):
            return None
        return render(request, "coding/unblind.html", {"warning": exception}, status=409)
