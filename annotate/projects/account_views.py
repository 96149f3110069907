"""Pages about a person's own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from annotate.base.pages import refusal_in
from annotate.projects import accounts
from annotate.projects.forms import ChangePasswordForm, FirstAccountForm, PasswordForm
from annotate.projects.guards import page, user_of
from annotate.projects.models import Link


@never_cache
@require_http_methods(["GET", "POST"])
def use_link(request: HttpRequest, secret: str) -> HttpResponse:
    """A link that is sent to someone is used up only by its form: chat programs open links too."""
    link = accounts.get_link(secret)

    def enter(**fields: str) -> HttpResponse:
        login(request, accounts.use_link(link, **fields))
        return redirect("home", link.project.slug) if link.project else redirect("projects")

    if link.purpose == Link.Purpose.SIGN_IN:
        return enter()
    form = (PasswordForm if link.user else FirstAccountForm)(request.POST or None)
    if form.is_valid():
        with refusal_in(form):
            return enter(**form.cleaned_data)
    return render(request, "projects/link.html", {"link": link, "form": form})


@page("GET", "POST")
def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = ChangePasswordForm(request.POST or None, user)
    if form.is_valid():
        with refusal_in(form):
            accounts.set_password(user, form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, "Your password is set.")
            return redirect("account")
    return render(request, "projects/account.html", {"form": form})


@page("POST")
def tokens(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if "revoke" in request.POST:
        accounts.revoke_tokens(user)
        messages.success(request, "Your tokens no longer work.")
        return redirect("account")
    context = {"form": ChangePasswordForm(None, user), "token": accounts.issue_token(user)}
    return render(request, "projects/account.html", context)
