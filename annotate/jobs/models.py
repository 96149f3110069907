from django.db import models

from annotate.projects.models import Project, User


class Job(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (Status.WAITING, Status.RUNNING)

    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    title = models.TextField()
    function = models.CharField(max_length=200)
    arguments = models.JSONField()
    is_slow = models.BooleanField(default=False)  # it has a queue of its own
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    attempts = models.IntegerField(default=0)
    share_done = models.FloatField(default=0)
    cancel_requested = models.BooleanField(default=False)
    message = models.TextField(default="")
    next_page = models.TextField(default="")  # where its starter goes when it has succeeded
    retry_page = models.TextField(default="")  # and when it has not
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def finished(self) -> bool:
        return self.status not in self.UNFINISHED
