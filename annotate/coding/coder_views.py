"""The coding screen, and the warning that keeps a coder blind."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import ensure_csrf_cookie

from annotate.codebook.services import unread_changes
from annotate.coding import blind, queries, shown
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.CODE)
@ensure_csrf_cookie
def screen(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    round = queries.get_round_for(member, name)
    version = round.version.cached()
    context = {
        "round": round,
        "codebook": version.codebook,
        "changes": unread_changes(member, version),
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
