"""Errors whose message is written for the user. Pages, API and commands each show them once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

MAX_PROBLEMS_SHOWN = 8


class Refusal(Exception):
    """The input cannot be used, and nothing was changed."""

    status = 400


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place}: {refusal}") from refusal


def refuse_if_any(problems: Sequence[str], heading: str) -> None:
    if not problems:
        return
    lines = [heading, *(f"- {problem}" for problem in problems[:MAX_PROBLEMS_SHOWN])]
    if len(problems) > MAX_PROBLEMS_SHOWN:
        lines.append(f"- and {len(problems) - MAX_PROBLEMS_SHOWN:,} more")
    raise Refusal("\n".join(lines))
