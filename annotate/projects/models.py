import uuid
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(max_length=100, unique=True)
    # Names the user's outbox in a browser, where the id could be that of another installation.
    uuid = models.UUIDField(default=uuid.uuid4, unique=True)
    is_operator = models.BooleanField(default=False)
    may_create_projects = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_a_name")]


class Role(models.TextChoices):
    LEAD = "lead"
    ADJUDICATOR = "adjudicator"
    ANALYST = "analyst"
    CODER = "coder"


def default_split_shares() -> list[int]:
    return [60, 20, 20]


class Project(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=200)
    notice = models.TextField(default="")  # shown on each of the project's pages
    split_seed = models.IntegerField(default=0)
    split_shares = models.JSONField(default=default_split_shares)  # train, dev, test
    created_at = models.DateTimeField(auto_now_add=True)


class Member(models.Model):
    """A person in a project. An imported coder is a member without an account."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=100)
    is_lead = models.BooleanField(default=False)
    is_adjudicator = models.BooleanField(default=False)
    is_analyst = models.BooleanField(default=False)
    is_coder = models.BooleanField(default=False)
    is_crowd = models.BooleanField(default=False)  # then they code only where they have a seat
    exclusion = models.TextField(default="")  # why their labels are left out, if they are
    read_version = models.IntegerField(default=0)  # of the codebook, when they last coded
    archived_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_member_a_name"),
            models.UniqueConstraint(fields=["project", "user"], name="one_member_a_user"),
        ]

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if getattr(self, f"is_{role}")]


class Link(models.Model):
    """A secret URL that works once."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first-account"
        SET_PASSWORD = "set-password"
        SIGN_IN = "sign-in"

    secret_hash = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    # None for a link from the command line, whose user can read the whole database anyway.
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()


class Token(models.Model):
    secret_hash = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    created_at = models.DateTimeField(auto_now_add=True)


class AuditEntry(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="audit_entries")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None: a command
    action = models.CharField(max_length=50)
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
