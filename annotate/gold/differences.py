"""What differs between two releases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from annotate.coding.blind import before_showing_labels
from annotate.gold import contents
from annotate.gold.models import Release
from annotate.gold.queries import get_release, rounds_revealed_by
from annotate.projects.models import Member, Project

KINDS = ("same", "changed", "resolved", "no longer resolved", "added", "dropped")


class Difference(NamedTuple):
    unit: str
    question: str
    kind: str
    label_before: str | None
    label_after: str | None
    decision_before: str | None
    decision_after: str | None


@dataclass(frozen=True)
class Differences:
    before: Release
    after: Release
    counts: dict[str, int]  # by kind
    units: list[Difference]  # all but the same, the changed ones first

    @property
    def sides(self) -> tuple[Release, Release]:
        return self.before, self.after

    def as_json(self) -> dict[str, Any]:
        return {"before": self.before.number, "after": self.after.number, "counts": self.counts}


def of(
    project: Project, first: int | str | None, second: int | str | None, viewer: Member | None
) -> Differences:
    """Between the releases with these numbers: by default the newest, and the one before it."""
    after = get_release(project, second)
    before = get_release(project, first or max(after.number - 1, 1))
    if viewer is not None:
        before_showing_labels(viewer, [*{*rounds_revealed_by(before), *rounds_revealed_by(after)}])
    found = list(_side_by_side(before, after))
    counts = Counter(difference.kind for difference in found)
    differing = sorted((d for d in found if d.kind != "same"), key=lambda d: KINDS.index(d.kind))
    return Differences(before, after, {kind: counts[kind] for kind in KINDS}, differing)


def _side_by_side(before: Release, after: Release) -> Iterator[Difference]:
    old, new = (
        {(row[0], row[2]): (row[1], row[3]) for row in list[Any](contents.sheet(release).rows)}
        for release in (before, after)
    )
    for key in old | new:
        (was, was_decided), (now, now_decided) = (
            side.get(key, (None, None)) for side in (old, new)
        )
        if key not in old or key not in new:
            kind = "added" if key in new else "dropped"
        elif None in (was, now) and was != now:
            kind = "resolved" if was is None else "no longer resolved"
        else:
            kind = "same" if was == now else "changed"
        yield Difference(*key, kind, was, now, was_decided, now_decided)
