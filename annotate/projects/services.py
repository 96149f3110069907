"""Changes to projects and their teams."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from annotate.base.errors import Conflict, Refusal
from annotate.base.wording import free_name, plain, quoted
from annotate.projects import access, accounts, audit
from annotate.projects.models import Link, Member, Project, Role, User


@dataclass(frozen=True)
class Invitation:
    member: Member
    link: str | None  # None for someone who signs in with the password that they already have


@transaction.atomic
def create_project(
    *, slug: str = "", title: str = "", notice: str = "", by: User | None
) -> Project:
    """Its creator becomes its lead. Without a slug, one is made from the title."""

    def taken(name: str) -> bool:
        return Project.objects.filter(slug__iexact=name).exists()

    slug = slug or free_name(slugify(title)[:50] or "project", taken)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", slug):
        raise Refusal(
            f"{quoted(slug)} cannot name a project: use up to 60 of a-z, 0-9, - and _, "
            "as in budget-debates."
        )
    if taken(slug):
        raise Conflict(f"There is already a project called {quoted(slug)}.")
    project = Project.objects.create(slug=slug, title=title.strip() or slug, notice=notice)
    audit.record(project, by, "project.created")
    if by is not None:
        add_member(project=project, user=by, roles=[Role.LEAD], by=by)
    return project


@transaction.atomic
def add_member(*, project: Project, user: User, roles: Collection[str], by: User | None) -> Member:
    """Give someone these roles, beside those that they hold.

    An imported coder of the same name is taken to be this person.
    """
    member = (
        project.members.filter(user=user).first()
        or _imported_coder(project, user.username)
        or Member(project=project, name=user.username)
    )
    held = member.roles if member.archived_at is None else []
    member.user, member.archived_at = user, None
    set_roles(member=member, roles={*held, *roles}, by=by)
    return member


@transaction.atomic
def invite(
    *,
    project: Project,
    username: str,
    roles: Collection[str],
    same_person: bool = False,
    by: User | None,
) -> Invitation:
    """Make a member, or give an existing one a new link.

    A lead must confirm with `same_person` that they mean an existing account or an imported
    coder: otherwise inviting a new Anna would let in somebody else's Anna.
    """
    user = accounts.find_user(username)
    if by and not same_person and (user or _imported_coder(project, username)):
        where = "on this server" if user else "in the imported labels"
        raise Conflict(
            f"Somebody {where} is already called {quoted(username)}. Choose another "
            "username, or confirm that you mean that same person."
        )
    if user and not user.has_usable_password() and not access.may_set_password(by, of=user):
        raise Conflict(f"{user.username} must first use the link from their other project.")
    user = user or accounts.create_user(username)
    member = add_member(project=project, user=user, roles=roles, by=by)
    if not access.may_set_password(by, of=user):
        return Invitation(member, None)
    audit.record(project, by, "member.link_issued", member=member.name)
    link = accounts.issue_link(Link.Purpose.SET_PASSWORD, user=user, project=project, by=by)
    return Invitation(member, link)


@transaction.atomic
def set_roles(*, member: Member, roles: Collection[str], by: User | None) -> None:
    if not roles or not set(roles) <= set(Role.values):
        raise Refusal(f"Choose one or more of these roles: {', '.join(Role.values)}.")
    if Role.LEAD not in roles:
        _keep_a_lead(member)
    for role in Role:
        setattr(member, f"is_{role}", role in roles)
    member.save()
    audit.record(member.project, by, "member.roles_set", member=member.name, roles=sorted(roles))


@transaction.atomic
def remove_member(*, member: Member, by: User | None) -> None:
    """End their access. Their labels stay."""
    _keep_a_lead(member)
    member.archived_at = timezone.now()
    member.save(update_fields=["archived_at"])
    Link.objects.filter(user=member.user, project=member.project).delete()
    audit.record(member.project, by, "member.removed", member=member.name)


@transaction.atomic
def coders_named(*, project: Project, names: Iterable[str]) -> dict[str, Member]:
    """The member behind each name in a file of labels; new names get a member with no account."""
    known = {plain(member.name): member for member in project.members.all()}
    found = {}
    for name in names:
        if plain(name) not in known:
            known[plain(name)] = Member.objects.create(project=project, name=name)
        found[name] = known[plain(name)]
    return found


def _imported_coder(project: Project, name: str) -> Member | None:
    return next(
        (m for m in project.members.filter(user=None) if plain(m.name) == plain(name)), None
    )


def _keep_a_lead(leaving: Member) -> None:
    leads = leaving.project.members.filter(is_lead=True, archived_at=None)
    if list(leads.values_list("pk", flat=True)) == [leaving.pk]:
        raise Conflict(f"{leaving.name} is the only lead. Make someone else a lead first.")
