"""The access rules, applied to pages and to API endpoints."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, ClassVar, cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from annotate.base.api import as_sentence
from annotate.base.errors import Refusal
from annotate.projects import access
from annotate.projects.access import Right
from annotate.projects.models import Member, Project, User

View = Callable[..., HttpResponseBase]


def user_of(request: HttpRequest | Request) -> User:
    return cast(User, request.user)


def page(*methods: str) -> Callable[[View], View]:
    """A page for anyone who is signed in."""
    return lambda view: never_cache(login_required(require_http_methods(list(methods))(view)))


def project_page(*, get: Right | None = None, post: Right | None = None) -> Callable[[View], View]:
    """A page of a project, with the right that each method needs. The view is given the member."""
    needs = {method: right for method, right in (("GET", get), ("POST", post)) if right}

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            right = needs[str(request.method)]
            member = access.member_with(right, user=user_of(request), project_slug=project)
            vars(request)["member"] = member
            return view(request, member, **kwargs)

        return page(*needs)(guarded)

    return decorate


def member_context(request: HttpRequest) -> dict[str, Any]:
    """Gives templates the member, the project and `may.MANAGE` and its like."""
    member = vars(request).get("member")
    if member is None:
        return {}
    may = {right.name: access.has(member, right) for right in Right}
    return {"member": member, "project": member.project, "may": may}


class ProjectAPI(APIView):
    """An endpoint of a project, with the right that each method needs."""

    needs: ClassVar[Mapping[str, Right]]
    member: Member
    project: Project

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        method = str(request.method)
        if method not in self.needs:
            raise MethodNotAllowed(method)
        self.member = access.member_with(
            self.needs[method], user=user_of(request), project_slug=kwargs["project"]
        )
        self.project = self.member.project


def validated(serializer: "type[Serializer[Any]]", data: Any) -> dict[str, Any]:
    body = serializer(data=data)
    if not body.is_valid():
        raise Refusal(as_sentence(body.errors))
    return dict(body.validated_data)
