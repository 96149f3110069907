"""What API endpoints share: one shape for errors, and one for pages of results."""

from collections import UserList
from collections.abc import Callable, Iterable
from typing import Any

from django.core.paginator import Paginator
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.errors import Refusal

RESULTS_PER_PAGE = 200


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Every error is {"detail": "a sentence"}."""
    if isinstance(error, Refusal):
        return Response({"detail": str(error)}, status=error.status)
    return views.exception_handler(error, context)


def as_sentence(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {as_sentence(problem)}" for field, problem in detail.items())
    return (
        " ".join(map(as_sentence, detail)) if isinstance(detail, list | UserList) else str(detail)
    )


def paged(request: Request, items: Any, to_json: Callable[[Any], Iterable[Any]]) -> Response:
    """`to_json` is given the items of one page."""
    page = Paginator(items, RESULTS_PER_PAGE).get_page(request.query_params.get("page"))
    return Response(
        {
            "count": page.paginator.count,
            "next_page": page.next_page_number() if page.has_next() else None,
            "results": list(to_json(page.object_list)),
        }
    )
