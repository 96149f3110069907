"""Numbers in templates. Built in, so no template has to load it."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from annotate.base import figures, wording

register = template.Library()

register.filter("counted", wording.counted)


@register.filter
def decimal(value: float, places: int = 3) -> str:
    return figures.decimal(value, places).replace("-", "−")


@register.filter
def percent(share: float, places: int = 1) -> str:
    return f"{100 * share:.{places}f}%"


@register.filter
def thousands(number: float) -> str:
    return f"{number:,.0f}" if number == round(number) else f"{number:,.2f}"


@register.filter
def shade(share: float | None) -> int:
    """One of the stylesheet's steps of tint, 0 to 5, for a share or a coefficient."""
    return round(5 * min(max(share or 0, 0), 1))


@register.filter
def pairs(mapping: dict[str, str]) -> list[tuple[str, str]]:
    """For users' own keys: `mapping.items` would give the value of a column called "items"."""
    return list(mapping.items())


@register.filter
def ago(moment: datetime) -> str:
    is_recent = timezone.now() - moment < timedelta(minutes=1)
    return "just now" if is_recent else f"{timesince(moment, depth=1)} ago"


@register.filter
def beside(first: Iterable[Any], second: Iterable[Any]) -> list[tuple[Any, Any]]:
    return list(zip(first, second, strict=True))
