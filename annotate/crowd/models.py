from django.db import models

from annotate.coding.models import Round
from annotate.projects.models import Member


class CrowdLink(models.Model):
    """The one way into a round for people without an invitation."""

    round = models.OneToOneField(Round, models.PROTECT, related_name="crowd_link")
    secret = models.CharField(max_length=64, db_index=True)  # empty once revoked
    max_workers = models.IntegerField()
    units_each = models.IntegerField(null=True)
    consent = models.TextField()

    @property
    def path(self) -> str:
        return f"/crowd/{self.secret}/" if self.secret else ""


class Worker(models.Model):
    """An entry through a link. Its member has an alias, so the id reaches no export of labels."""

    link = models.ForeignKey(CrowdLink, models.PROTECT, related_name="workers")
    member = models.ForeignKey(Member, models.PROTECT, related_name="entries")
    worker_id = models.CharField(max_length=200)
    consent = models.TextField()  # as they read it
    consented_at = models.DateTimeField(auto_now_add=True)
    may_return = models.BooleanField(default=False)  # once, from another browser

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["link", "worker_id"], name="one_worker_an_id")
        ]
