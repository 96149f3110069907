"""A text cut into passages, of which some are a dictionary's matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import scoring

_CONTEXT = 300  # characters on each side of a match


@dataclass
class Passage:
    text: str
    is_marked: bool = False
    categories: list[str] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)


def passages(
    text: str,
    matches: Sequence[scoring.Match],
    names: Sequence[str],
    sought: Sequence[scoring.Match] = (),
) -> list[Passage]:
    """Matches that overlap are one passage. Those that are `sought` are marked with no category."""
    spans, end = scoring.token_spans(text), 0
    found: list[Passage] = []
    labelled = [(match, True) for match in matches] + [(match, False) for match in sought]
    for match, has_category in sorted(labelled):
        start, stop = spans[match.first][0], spans[match.last][1]
        if start >= end:
            found += [Passage(_shortened(text[end:start])), Passage("", is_marked=True)]
        marked = found[-1]
        marked.text += text[max(start, end) : stop]
        end = max(end, stop)
        if has_category:
            name = names[match.entry.category] + ", negated" * match.is_negated
            marked.categories += [name] * (name not in marked.categories)
            marked.entries.append(match.entry.text)
    return [passage for passage in [*found, Passage(_shortened(text[end:]))] if passage.text]


def _shortened(text: str) -> str:
    return text if len(text) <= 3 * _CONTEXT else f"{text[:_CONTEXT]} […] {text[-_CONTEXT:]}"
