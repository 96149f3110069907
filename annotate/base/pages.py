"""What pages share: paging, and turning a refusal into a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from annotate.base.errors import Refusal

ROWS_PER_PAGE = 50


def page_of(request: HttpRequest, items: Any, size: int = ROWS_PER_PAGE) -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get("page"))


@contextmanager
def refusal_in(form: BaseForm) -> Iterator[None]:
    """Show a refusal above the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


class RefusalMiddleware(MiddlewareMixin):
    """A refusal that no form caught becomes a page that states it."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        return render(request, "base/refusal.html", {"refusal": exception}, status=exception.status)
