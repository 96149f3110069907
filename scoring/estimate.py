"""The one shape that every statistic is returned in."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its interval and the number of units behind it, or why there is none."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None
    n: int = 0

    @classmethod
    def undefined(cls, reason: str, *, n: int = 0) -> Self:
        return cls(None, reason=reason, n=n)

    def as_json(self) -> dict[str, float | str | None]:
        return {"value": self.value, "low": self.low, "high": self.high, "reason": self.reason}
