from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.base.pages import page_of, refusal_as_message, refusal_in
from annotate.projects import access, addresses, audit, queries, services
from annotate.projects.access import Right
from annotate.projects.forms import InviteForm
from annotate.projects.guards import page, project_page, user_of
from annotate.projects.models import Member, Project, Role
from annotate.workflow.services import change_team


@page("GET")
def projects(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    memberships = list(queries.memberships(user))
    others = Project.objects.exclude(pk__in=[member.project_id for member in memberships])
    context = {
        "memberships": memberships,
        "others": others if user.is_operator else [],
        "may_create": access.may_create_projects(user),
    }
    return render(request, "projects/list.html", context)


@page("POST")
def join(request: HttpRequest) -> HttpResponse:
    """How the operator gets into a project that a command made, or that has lost its lead."""
    user = user_of(request)
    access.require_operator(user)
    project = queries.get_project(request.POST.get("project", ""))
    services.add_member(project=project, user=user, roles=[Role.LEAD], by=user)
    return redirect("home", project.slug)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def team(request: HttpRequest, member: Member) -> HttpResponse:
    form, invitation = InviteForm(request.POST or None), None
    if form.is_valid():
        with refusal_in(form):
            role = form.cleaned_data.pop("role")
            invitation = services.invite(
                project=member.project, roles=[role], by=member.user, **form.cleaned_data
            )
            form = InviteForm()
    return _team_page(request, member, form, invitation)


@project_page(post=Right.MANAGE)
def teammate(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    project, by = member.project, member.user
    teammate = queries.get_teammate(project, name)
    with refusal_as_message(request):
        if "link" in request.POST:
            invitation = services.invite(
                project=project, username=name, roles=teammate.roles, same_person=True, by=by
            )
            return _team_page(request, member, InviteForm(), invitation)
        if "remove" in request.POST:
            change_team(member=teammate, roles=None, by=by)
            messages.success(request, f"{name} no longer has access. Their labels are kept.")
        else:
            change_team(member=teammate, roles=request.POST.getlist("roles"), by=by)
            messages.success(request, f"The roles of {name} are saved.")
    if teammate == member and not access.has(teammate, Right.MANAGE):
        return redirect("projects")
    return redirect("team", project.slug)


@project_page(get=Right.MANAGE)
def log(request: HttpRequest, member: Member) -> HttpResponse:
    shown = page_of(request, audit.entries(member.project))
    return render(request, "projects/log.html", {"page": shown, "rows": map(audit.in_words, shown)})


def _team_page(
    request: HttpRequest, member: Member, form: InviteForm, invitation: services.Invitation | None
) -> HttpResponse:
    context = {
        "team": queries.team(member.project),
        "roles": list(Role),
        "with_labels": member.project.members.filter(seats__n_done__gt=0, exclusion="")
        .distinct()
        .order_by("name"),
        "excluded": queries.excluded_coders(member.project),
        "form": form,
        "invitation": invitation,
        "address": addresses.for_links(request),
    }
    return render(request, "projects/team.html", context)
