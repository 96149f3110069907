import secrets

from django.db import transaction

from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.wording import free_name, plain, quoted
from annotate.codebook.values import storable
from annotate.coding.models import Assignment, Round, Seat
from annotate.crowd.models import CrowdLink, Worker
from annotate.crowd.queries import find_link
from annotate.projects import accounts, audit
from annotate.projects.models import Member, Project, User

MAX_WORKERS = 10_000
MAX_CONSENT_LENGTH = 50_000


@transaction.atomic
def open_link(
    *,
    round: Round,
    max_workers: int,
    consent: str,
    units_each: int | None = None,
    completion_code: str = "",
    by: User | None,
) -> CrowdLink:
    """Make the round's link, or change its terms. After a revocation it gets a new address."""
    if not round.is_open or round.is_training or round.balanced:
        raise Refusal("A crowd link needs an open round whose plan is an open queue.")
    if not 1 <= max_workers <= MAX_WORKERS:
        raise Refusal(f"Let in from 1 to {MAX_WORKERS:,} workers.")
    if units_each is not None and not 1 <= units_each <= 10**9:
        raise Refusal("Each worker must be allowed at least one unit.")
    if not 0 < len(consent := storable(consent)) <= MAX_CONSENT_LENGTH:
        raise Refusal(
            f"Give the text that workers consent to, in up to {MAX_CONSENT_LENGTH:,} characters."
        )
    if len(completion_code := storable(completion_code)) > 100:
        raise Refusal("A completion code has up to 100 characters.")
    link = find_link(round) or CrowdLink(round=round)
    link.secret = link.secret or secrets.token_urlsafe(18)
    link.max_workers, link.units_each, link.consent = max_workers, units_each, consent
    link.save()
    round.completion_code = completion_code or round.completion_code or secrets.token_hex(4).upper()
    round.save(update_fields=["completion_code"])
    terms = {"max_workers": max_workers, "units_each": units_each}
    audit.record(round.project, by, "crowd_link.saved", round=round.name, **terms)
    return link


@transaction.atomic
def revoke_link(*, link: CrowdLink, by: User | None) -> None:
    """Nobody new gets in. Workers who are in can finish."""
    link.secret = ""
    link.save(update_fields=["secret"])
    audit.record(link.round.project, by, "crowd_link.revoked", round=link.round.name)


@transaction.atomic
def let_return(*, link: CrowdLink, name: str, by: User | None) -> None:
    project = link.round.project
    if not Worker.objects.filter(member__project=project, member__name=name).update(
        may_return=True
    ):
        raise NotFound(f"There is no worker {quoted(name)}.")
    audit.record(project, by, "worker.let_back_in", worker=name)


@transaction.atomic
def enter(*, link: CrowdLink, worker_id: str, signed_in: int | None = None) -> User:
    """An id is one coder in a project. It is no secret, so a new browser needs the lead's leave."""
    worker_id, round = storable(worker_id), link.round
    if not 0 < len(worker_id) <= 200 or "{" in worker_id:
        raise Refusal("Give your participant id.")
    entries = Worker.objects.filter(member__project=round.project, worker_id__iexact=worker_id)
    member = next((entry.member for entry in entries), None)
    is_stranger = member is not None and member.user_id != signed_in
    if is_stranger and not entries.filter(may_return=True).update(may_return=False):
        raise Conflict(
            "This id has been used. Go on in the browser in which you started, or ask the "
            "researchers to let you back in."
        )
    if not entries.filter(link=link).exists():
        if (member and member.exclusion) or not _has_room(link):
            raise Conflict("This study has all the participants that it needs.")
        member = member or _new_member(round.project)
        link.workers.create(member=member, worker_id=worker_id, consent=link.consent)
        Seat.objects.create(round=round, coder=member, cap=link.units_each)
        if round.training:
            Seat.objects.get_or_create(round=round.training, coder=member)
    assert member is not None
    assert member.user is not None
    return member.user


def _has_room(link: CrowdLink) -> bool:
    round = link.round
    is_running = round.is_open and (round.training is None or round.training.is_open)
    has_work = round.assignments.filter(
        state__in=[Assignment.State.FREE, Assignment.State.HELD]
    ).exists()
    return is_running and has_work and link.workers.count() < link.max_workers


def _new_member(project: Project) -> Member:
    names = {plain(name) for name in project.members.values_list("name", flat=True)}
    name = free_name(
        f"worker-{project.members.filter(is_crowd=True).count() + 1}", names.__contains__
    )
    user = accounts.create_user(f"{name}-{secrets.token_hex(3)}")
    return project.members.create(user=user, name=name, is_coder=True, is_crowd=True)
