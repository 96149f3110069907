from typing import Any

from django.db.models import Max, Sum

from annotate.base.errors import NotFound
from annotate.base.wording import quoted
from annotate.coding import marking
from annotate.coding.models import Round, Seat, Submission
from annotate.crowd.models import CrowdLink
from annotate.files.writing import Sheet

COLUMNS = (
    *("worker_id", "coder", "units", "other_units", "minutes", "checks", "checks_right"),
    *("training", "excluded", "consented_at", "last_answer_at"),
)


def link_with(secret: str) -> CrowdLink:
    link = CrowdLink.objects.filter(secret=secret).select_related("round__project").first()
    if link is None:
        raise NotFound("This link does not lead to a study, or no longer does.")
    return link


def find_link(round: Round) -> CrowdLink | None:
    return CrowdLink.objects.filter(round=round).first()


def get_link(round: Round) -> CrowdLink:
    link = find_link(round)
    if link is None:
        raise NotFound(f"The round {quoted(round.name)} has no crowd link.")
    return link


def workers(link: CrowdLink) -> list[dict[str, Any]]:
    """`other_units` are training units, checks and retests, which take time too."""
    round, gate = link.round, link.round.training
    rounds = [round, gate] if gate else [round]
    seats = Seat.objects.filter(round__in=rounds).values_list("coder")
    done = {pk: counts for pk, *counts in seats.annotate(Sum("n_done"), Sum("n_extra"))}
    sent = Submission.objects.filter(assignment__round__in=rounds).values_list("assignment__coder")
    timed = {pk: times for pk, *times in sent.annotate(Sum("seconds"), Max("created_at"))}
    checks, trained = marking.marks(round), marking.marks(gate) if gate else {}
    rows = []
    for worker in link.workers.select_related("member").order_by("pk"):
        pk, member = worker.member_id, worker.member
        (seconds, last), mark = timed.get(pk, (0, None)), checks.get(pk, marking.Mark(round))
        row = (
            *(worker.worker_id, member.name, *done[pk], float(f"{(seconds or 0) / 60:.2f}")),
            *(mark.n_answered, mark.n_right, trained[pk].outcome if pk in trained else None),
            member.exclusion or None,
            *(
                moment and moment.isoformat(timespec="seconds")
                for moment in (worker.consented_at, last)
            ),
        )
        rows.append(dict(zip(COLUMNS, row, strict=True)))
    return rows


def payment_sheet(link: CrowdLink) -> Sheet:
    return Sheet(COLUMNS, [list(worker.values()) for worker in workers(link)])


def link_json(link: CrowdLink, address: str) -> dict[str, Any]:
    return {
        "link": address + link.path if link.secret else None,
        "max_workers": link.max_workers,
        "units_each": link.units_each,
        "consent": link.consent,
        "completion_code": link.round.completion_code,
        "workers": workers(link),
    }
