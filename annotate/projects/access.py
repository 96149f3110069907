"""Who may do what. Every page and endpoint asks here."""

from enum import Enum

from annotate.base.errors import Forbidden, NotFound
from annotate.projects.models import Member, Project, Role, User


class Right(Enum):
    """A right, with the roles that have it."""

    ENTER = (Role.LEAD, Role.ADJUDICATOR, Role.ANALYST, Role.CODER)
    CODE = (Role.LEAD, Role.CODER)
    ADJUDICATE = (Role.LEAD, Role.ADJUDICATOR)
    SEE_GOLD = (Role.LEAD, Role.ADJUDICATOR, Role.ANALYST)
    ANALYSE = (Role.LEAD, Role.ANALYST)
    MANAGE = (Role.LEAD,)


def has(member: Member, right: Right) -> bool:
    return member.archived_at is None and any(role in right.value for role in member.roles)


def require(member: Member, right: Right) -> None:
    if not has(member, right):
        roles = " or ".join(right.value)
        raise Forbidden(f"This needs the role of {roles}. A lead of the project can give you it.")


def member_with(right: Right, *, user: User, project_slug: str) -> Member:
    """To an outsider, a project is the same as one that does not exist."""
    members = Member.objects.select_related("project").filter(user=user, archived_at=None)
    try:
        member = members.get(project__slug=project_slug)
    except Member.DoesNotExist:
        raise NotFound("There is no such project, or you are not a member of it.") from None
    require(member, right)
    member.user = user
    return member


def may_create_projects(user: User) -> bool:
    return user.is_operator or user.may_create_projects


def require_project_creator(user: User) -> None:
    if not may_create_projects(user):
        raise Forbidden("Only the operator of this server can let you create projects.")


def require_operator(user: User) -> None:
    if not user.is_operator:
        raise Forbidden("Only the operator of this server can do this.")


def may_set_password(issuer: User | None, of: User) -> bool:
    """Whoever holds a password link can become its user, so it must open nothing new to them."""
    if issuer is None or issuer.is_operator:
        return True
    led = Project.objects.filter(
        members__user=issuer, members__is_lead=True, members__archived_at=None
    )
    elsewhere = of.memberships.exclude(project__in=led)
    return not may_create_projects(of) and not elsewhere.exists()
