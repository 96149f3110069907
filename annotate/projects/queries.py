from typing import Any

from django.db.models import QuerySet

from annotate.base.errors import NotFound
from annotate.base.wording import listed, quoted
from annotate.projects.models import Member, Project, User


def get_project(slug: str) -> Project:
    """For the command line, where every project is open."""
    project = Project.objects.filter(slug=slug).first()
    if project is None:
        known = listed(Project.objects.values_list("slug", flat=True))
        hint = f"The projects are: {known}." if known else "Make it with: intercoder create"
        raise NotFound(f"There is no project called {quoted(slug)}. {hint}")
    return project


def memberships(user: User) -> QuerySet[Member]:
    return user.memberships.filter(archived_at=None).select_related("project").order_by("-project")


def team(project: Project) -> QuerySet[Member]:
    members = project.members.filter(archived_at=None, is_crowd=False).exclude(user=None)
    return members.select_related("user").order_by("name")


def get_teammate(project: Project, name: str) -> Member:
    member = team(project).filter(name=name).first()
    if member is None:
        raise NotFound(f"Nobody on the team is called {quoted(name)}.")
    return member


def get_coder(project: Project, name: str) -> Member:
    """Anyone who may have labels: also a crowd worker, an imported coder, or one who has left."""
    member = project.members.filter(name=name).first()
    if member is None:
        raise NotFound(f"Nobody in the project is called {quoted(name)}.")
    return member


def excluded_coders(project: Project) -> list[Member]:
    return list(project.members.exclude(exclusion="").order_by("name"))


def member_names(project: Project) -> dict[int, str]:
    return dict(project.members.values_list("pk", "name"))


def member_json(member: Member) -> dict[str, Any]:
    return {"username": member.name, "roles": member.roles}
