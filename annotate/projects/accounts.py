"""Accounts, and the links and tokens that lead into them."""

import hashlib
import re
import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from annotate.base.errors import Conflict, NotFound, Refusal
from annotate.base.wording import quoted
from annotate.projects import access
from annotate.projects.models import Link, Project, Token, User

LINK_LIFETIME = timedelta(days=14)


def find_user(username: str) -> User | None:
    return User.objects.filter(username__iexact=User.normalize_username(username.strip())).first()


def get_user(username: str) -> User:
    user = find_user(username)
    if user is None:
        raise NotFound(f"There is no account called {quoted(username)}. Invite them first.")
    return user


def create_user(username: str, *, is_operator: bool = False) -> User:
    """An account that cannot be signed in to until a link has set its password."""
    username = User.normalize_username(username.strip())
    if not re.fullmatch(r"\w[\w.@+' -]{0,99}", username):
        raise Refusal("A username has up to 100 letters, digits, spaces and . @ + - _ ' signs.")
    if find_user(username):
        raise Conflict(f"The username {quoted(username)} is taken.")
    user = User(username=username, is_operator=is_operator)
    user.set_unusable_password()
    user.save()
    return user


@transaction.atomic
def set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages)) from error
    user.set_password(password)
    user.save(update_fields=["password"])
    user.links.all().delete()


def allow_creating_projects(user: User, *, allowed: bool) -> None:
    User.objects.filter(pk=user.pk).update(may_create_projects=allowed)


def issue_link(
    purpose: Link.Purpose,
    *,
    user: User | None = None,
    project: Project | None = None,
    by: User | None = None,
) -> str:
    """The link's path. Only its hash is stored, so it cannot be shown again."""
    secret = secrets.token_urlsafe(24)
    Link.objects.create(
        secret_hash=_hashed(secret),
        purpose=purpose,
        user=user,
        project=project,
        issued_by=by,
        expires_at=timezone.now() + LINK_LIFETIME,
    )
    return f"/link/{secret}/"  # not reverse(), for which a command would import every page


def link_for_operator() -> str | None:
    """A way in for the operator, for as long as they have no password to sign in with."""
    operator = User.objects.filter(is_operator=True).first()
    if operator is None:
        return issue_link(Link.Purpose.FIRST_ACCOUNT)
    if not operator.has_usable_password():
        return issue_link(Link.Purpose.SET_PASSWORD, user=operator)
    return None


def get_link(secret: str) -> Link:
    link = Link.objects.filter(secret_hash=_hashed(secret), expires_at__gt=timezone.now()).first()
    if link is None or not _still_valid(link):
        raise NotFound(
            "This link has been used or has expired. If you have set a password, sign in with it. "
            "If not, ask for a new link."
        )
    return link


@transaction.atomic
def use_link(link: Link, *, username: str = "", password: str = "") -> User:
    if not Link.objects.filter(pk=link.pk).delete()[0] or not _still_valid(link):
        raise Conflict("This link has just been used.")
    user = link.user or create_user(username, is_operator=True)
    if link.purpose != Link.Purpose.SIGN_IN:
        if user.has_usable_password():  # whoever had the old one could have made tokens
            revoke_tokens(user)
        set_password(user, password)
    return user


def issue_token(user: User) -> str:
    secret = secrets.token_hex(20)
    Token.objects.create(secret_hash=_hashed(secret), user=user)
    return secret


def revoke_tokens(user: User) -> None:
    user.tokens.all().delete()


def user_of_token(secret: str) -> User | None:
    return next(iter(User.objects.filter(tokens__secret_hash=_hashed(secret))), None)


def _still_valid(link: Link) -> bool:
    if link.user is None:
        return not User.objects.filter(is_operator=True).exists()
    return access.may_set_password(link.issued_by, of=link.user)


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
