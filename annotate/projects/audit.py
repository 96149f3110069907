"""Who changed what. Call `record` inside the transaction that makes the change."""

from typing import Any

from django.db.models import QuerySet

from annotate.base.wording import listed
from annotate.projects.models import AuditEntry, Project, User

_WORDING = {
    "round.pause": "Round paused",
    "round.resume": "Round resumed",
    "round.change_k": "Coders per unit changed",
    "round.add": "Coder added to a round",
    "round.cap": "Coder capped",
    "round.admit": "Coder admitted without a pass",
    "round.hand_back": "Open work handed back",
    "round.discuss": "Discussion opened",
    "round.end_discussion": "Discussion ended",
    "round.unblinded": "Looked at a round's labels",
}


def record(project: Project, by: User | None, action: str, **details: object) -> None:
    AuditEntry.objects.create(project=project, actor=by, action=action, details=details)


def entries(project: Project) -> QuerySet[AuditEntry]:
    return project.audit_entries.select_related("actor").order_by("-pk")


def entry_json(entry: AuditEntry) -> dict[str, Any]:
    return {
        "when": entry.created_at.isoformat(timespec="seconds"),
        "who": entry.actor.username if entry.actor else None,
        "action": entry.action,
        "details": entry.details,
    }


def in_words(entry: AuditEntry) -> tuple[str, str, str, str]:
    """When, who, what, and the details."""

    def detail(name: str, value: Any) -> str:
        name = name.replace("_", " ")
        return (
            name
            if value is True
            else f"{name}: {listed(value) if isinstance(value, list) else value}"
        )

    plain = entry.action.replace(".", " ").replace("_", " ").capitalize()
    return (
        f"{entry.created_at:%Y-%m-%d %H:%M:%S}",
        entry.actor.username if entry.actor else "the command line",
        _WORDING.get(entry.action, plain),
        "; ".join(detail(*item) for item in entry.details.items() if item[1] not in (None, "", [])),
    )
