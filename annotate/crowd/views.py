from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotate.base.errors import Refusal
from annotate.base.pages import refusal_in
from annotate.coding.queries import get_round
from annotate.crowd import queries, services
from annotate.crowd.forms import LinkForm
from annotate.files import writing
from annotate.projects import addresses
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member

_ID_PARAMETERS = ("id", "prolific_pid", "workerid", "worker_id", "participantid", "pid")


@never_cache
@require_http_methods(["GET", "POST"])
def enter(request: HttpRequest, secret: str) -> HttpResponse:
    link, problem = queries.link_with(secret), None
    slug = link.round.project.slug
    given = {name.lower(): value.strip() for name, value in request.GET.dict().items()}
    worker_id = request.POST.get("id") or next(
        (given[n] for n in _ID_PARAMETERS if given.get(n)), ""
    )
    own = link.workers.filter(member__user=request.user.pk or 0).first()
    if own and worker_id.strip().casefold() in ("", own.worker_id.casefold()):
        return redirect("home", slug)
    if request.method == "POST":
        try:
            login(
                request, services.enter(link=link, worker_id=worker_id, signed_in=request.user.pk)
            )
            return redirect("home", slug)
        except Refusal as refusal:
            problem = refusal
    context = {"link": link, "worker_id": worker_id, "problem": problem}
    return render(request, "crowd/enter.html", context, status=problem.status if problem else 200)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def crowd(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    round, by = get_round(member.project, name), member.user
    if extension := request.GET.get("format"):
        sheet = queries.payment_sheet(queries.get_link(round))
        return writing.download(sheet, f"{member.project.slug}-workers", extension)
    if "revoke" in request.POST:
        services.revoke_link(link=queries.get_link(round), by=by)
        return redirect("crowd", member.project.slug, name)
    if worker := request.POST.get("return"):
        services.let_return(link=queries.get_link(round), name=worker, by=by)
        messages.success(request, f"{worker} can enter once more with their id.")
        return redirect("crowd", member.project.slug, name)
    link, address = queries.find_link(round), addresses.for_links(request)
    about = queries.link_json(link, address.url) if link else {}
    form = LinkForm(request.POST or None, initial=about)
    if form.is_valid():
        with refusal_in(form):
            services.open_link(round=round, by=by, **form.cleaned_data)
            return redirect("crowd", member.project.slug, name)
    context = {
        "round": round,
        "form": form,
        "crowd": about,
        "address": address,
        "formats": writing.FORMAT_NAMES,
    }
    return render(request, "crowd/crowd.html", context)
