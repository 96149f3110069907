"""A choice of units by text, metadata and length: for the corpus page, exclusions and samples."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from django.db.models import F, Func, QuerySet, TextField, Value
from django.http import QueryDict

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.corpus import queries
from annotate.corpus.models import Unit
from annotate.projects.models import Project

METADATA_PREFIX = "meta."
_EXCLUDED = {"included": [False], "excluded": [True], "all": [False, True]}
_MAX_SEARCH_LENGTH = 1000


@dataclass(frozen=True)
class UnitFilter:
    search: str = ""
    metadata: Mapping[str, Sequence[str]] = field(default_factory=dict)  # any of a column's values
    min_words: int | None = None
    max_words: int | None = None
    ids: Sequence[str] = ()
    status: str = "included"

    @classmethod
    def from_query(cls, query: QueryDict) -> Self:
        chosen = {
            name.removeprefix(METADATA_PREFIX): [v.strip() for v in values if v.strip()]
            for name, values in query.lists()
            if name.startswith(METADATA_PREFIX)
        }
        return cls(
            search=query.get("search", "").strip(),
            metadata={name: values for name, values in chosen.items() if values},
            min_words=_words(query.get("min_words", "")),
            max_words=_words(query.get("max_words", "")),
            ids=query.getlist("id"),
            status=query.get("status") or "included",
        )

    def units(self, project: Project) -> QuerySet[Unit]:
        if self.status not in _EXCLUDED:
            raise Refusal("The status must be included, excluded or all.")
        if len(self.search) > _MAX_SEARCH_LENGTH:
            raise Refusal(f"Search for at most {_MAX_SEARCH_LENGTH:,} characters.")
        units = queries.units(project).filter(excluded__in=_EXCLUDED[self.status])
        if self.ids:
            units = units.filter(key__in=self.ids)
        if self.min_words is not None:
            units = units.filter(n_words__gte=self.min_words)
        if self.max_words is not None:
            units = units.filter(n_words__lte=self.max_words)
        known = queries.columns(project) if self.metadata else []
        for name, values in self.metadata.items():
            key = queries.get_column(known, name).key
            units = units.alias(**{key: metadata_value(key)}).filter(**{f"{key}__in": values})
        if not self.search:
            return units
        if self.search.isascii():  # SQLite's LIKE is fast, but knows the case of no other letter
            return units.filter(text__icontains=self.search)
        return units.filter(text__iregex=re.escape(self.search))

    @property
    def conditions(self) -> list[str]:
        """In words, to name a sample's frame."""
        parts = [f"{name} is {' or '.join(values)}" for name, values in self.metadata.items()]
        if self.search:
            parts.append(f"the text contains {quoted(self.search)}")
        if self.min_words is not None:
            parts.append(f"there are at least {self.min_words} words")
        if self.max_words is not None:
            parts.append(f"there are at most {self.max_words} words")
        if self.ids:
            parts.append(f"the id is one of {len(self.ids)} chosen by hand")
        return parts

    def __str__(self) -> str:
        return f"units where {' and '.join(self.conditions)}" if self.conditions else "all units"


def metadata_value(key: str) -> Func:
    """Django's own key lookup would read the texts "true" and "null" as JSON."""
    return Func(F("metadata"), Value(f"$.{key}"), function="JSON_EXTRACT", output_field=TextField())


def _words(text: str) -> int | None:
    if not text.strip():
        return None
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise Refusal(f"A number of words must be a whole number, not {quoted(text)}.")
    return int(text)


def filter_fields(project: Project, chosen: UnitFilter) -> dict[str, Any]:
    """What the template of a filter needs."""
    return {
        "filter": chosen,
        "filter_columns": [
            (column, next(iter(chosen.metadata.get(column.name, ())), ""))
            for column in queries.columns(project)
        ],
    }
