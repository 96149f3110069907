"""A dictionary's versions: its runs, of which those in a row with the same settings are one."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from annotate.base.errors import NotFound, Refusal
from annotate.base.staging import Progress, no_progress
from annotate.base.wording import plain, quoted
from annotate.codebook.models import Question
from annotate.methods import queries
from annotate.methods.dictionaries.mapping import Categories
from annotate.methods.dictionaries.words import Words, tidy, weights_of
from annotate.methods.kind import Settings
from annotate.methods.models import Run
from annotate.methods.running import run_method
from annotate.methods.task import GOLD
from annotate.projects.models import User

KIND = "dictionary"


@dataclass(frozen=True)
class Version:
    number: int
    runs: list[Run]
    previous: "Version | None"

    @property
    def run(self) -> Run:
        return self.runs[-1]

    @property
    def words(self) -> Words:
        words: Words = self.run.settings["words"]
        return words

    @property
    def n_entries(self) -> int:
        return sum(map(len, self.words.values()))

    def changes(self) -> dict[str, list[str]]:
        """Since the previous version: entries added, removed and reweighted, and other settings."""
        earlier = self.previous or self
        old, new = earlier._weights, self._weights
        settings, before = self.run.settings, earlier.run.settings
        changed = [key for key in settings if key != "words" and settings[key] != before.get(key)]
        return {
            "added": [key[1] for key in new if key not in old],
            "removed": [key[1] for key in old if key not in new],
            "reweighted": [key[1] for key in new if old.get(key, new[key]) != new[key]],
            "settings": [key.replace("_", " ") for key in changed],
        }

    def as_json(self) -> dict[str, Any]:
        return {
            "number": self.number,
            "saved_at": self.runs[0].created_at.isoformat(timespec="seconds"),
            "on": self.run.on,
            "n_entries": self.n_entries,
        }

    @cached_property
    def _weights(self) -> dict[tuple[str, str], float]:
        words = self.words
        return {(name, e): w for name in words for e, w in weights_of(words[name]).items()}


def versions_of(question: Question, name: str) -> list[Version]:
    """Oldest first."""
    newest = queries.get_run(question, name)
    if newest.kind != KIND:
        raise NotFound(f"{quoted(name)} is not a dictionary that was run here.")
    runs = newest.method.runs.filter(kind=KIND, is_removed=False).order_by("pk")
    found: list[Version] = []
    for _, same in groupby(runs, lambda run: run.settings):
        found.append(Version(len(found) + 1, list(same), found[-1] if found else None))
    return found


def numbered(versions: list[Version], number: int | str | None) -> Version:
    """Without a number, the newest."""
    for version in reversed(versions):
        if number in (None, "") or str(version.number) == str(number):
            return version
    raise NotFound(f"There is no version {quoted(number)}. The newest is {len(versions)}.")


def with_edits(
    question: Question,
    settings: Settings,
    add: Iterable[tuple[str, str]] = (),
    remove: Iterable[tuple[str, str]] = (),
) -> Settings:
    """Each edit is a category of the question, and an entry."""
    categories, edited = Categories(question), deepcopy(settings)
    words, counts_as = edited["words"], edited["counts_as"]

    def lists_of(code: str) -> list[str]:
        return [name for name in words if categories.find(counts_as.get(name, "")) == code]

    for category, entry in add:
        code = categories.code(category)
        name = next(iter(lists_of(code)), code)
        words[name], counts_as[name] = weights_of(words.get(name, [])), code
        words[name].setdefault(tidy(entry), 1)
    for category, entry in remove:
        lists = lists_of(categories.code(category))
        found = [(name, e) for name in lists for e in words[name] if plain(e) == plain(entry)]
        if not found:
            raise Refusal(f"The words for {quoted(category)} have no entry {quoted(entry)}.")
        for name, written in found:
            words[name] = {e: w for e, w in weights_of(words[name]).items() if e != written}
    edited["counts_as"] = {name: code for name, code in counts_as.items() if words.get(name)}
    return edited


def save(
    question: Question,
    name: str,
    settings: Settings,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    """A version is saved by running it on the gold units."""
    return run_method(
        project=question.project,
        question=question.code,
        kind=KIND,
        name=name,
        on=GOLD,
        settings=settings,
        by=by,
        progress=progress,
    )
