"""How a figure is printed, on pages and by commands."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scoring import Estimate


def decimal(value: float, places: int = 3) -> str:
    return f"{value:z.{places}f}"


def with_interval(estimate: "Estimate", places: int = 4) -> str:
    if estimate.value is None:
        return "undefined"
    value = decimal(estimate.value, places)
    if estimate.low is None or estimate.high is None:
        return value
    return f"{value} [{decimal(estimate.low, places - 1)}, {decimal(estimate.high, places - 1)}]"
