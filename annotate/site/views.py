from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from annotate.projects import access, accounts
from annotate.projects.guards import page, user_of
from annotate.projects.models import User
from annotate.site import backups


@page("GET", "POST")
def server(request: HttpRequest) -> HttpResponse:
    access.require_operator(user_of(request))
    if request.method == "POST":
        user, allowed = accounts.get_user(request.POST.get("username", "")), "allow" in request.POST
        accounts.allow_creating_projects(user, allowed=allowed)
        can = "can now" if allowed else "can no longer"
        messages.success(request, f"{user.username} {can} create projects.")
        return redirect("server")
    context = {
        "home": settings.HOME,
        "daily": [path.name for path in backups.daily_backups()],
        "accounts": User.objects.order_by("username"),
    }
    return render(request, "site/server.html", context)


@page("POST")
def download_backup(request: HttpRequest) -> FileResponse:
    access.require_operator(user_of(request))
    name = f"intercoder-{timezone.now():%Y-%m-%d}.sqlite3"
    return FileResponse(backups.temporary_backup(), as_attachment=True, filename=name)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    refusal = "This form has expired, or cookies are blocked. Go back, reload it and try again."
    return render(request, "base/refusal.html", {"refusal": refusal}, status=403)
