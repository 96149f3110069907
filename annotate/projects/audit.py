"""Who changed what. Call `record` inside the transaction that makes the change."""

from typing import Any

from django.db.models import QuerySet

from annotate.base.wording import listed
from annotate.projects.models import AuditEntry, Project, User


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
    details = (
        f"{name.replace('_', ' ')}: {listed(value) if isinstance(value, list) else value}"
        for name, value in entry.details.items()
        if value not in (None, "", [])
    )
    return (
        f"{entry.created_at:%Y-%m-%d %H:%M:%S}",
        entry.actor.username if entry.actor else "the command line",
        entry.action.replace(".", " ").replace("_", " ").capitalize(),
        "; ".join(details),
    )
