"""Who changed what. Call it inside the transaction that makes the change."""

from annotate.projects.models import AuditEntry, Project, User


def record(project: Project, by: User | None, action: str, **details: object) -> None:
    AuditEntry.objects.create(project=project, actor=by, action=action, details=details)
