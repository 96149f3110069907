"""A release as a table, and what is worked out from that once: its hash and its counts."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.db.models import TextField
from django.db.models.functions import Cast

from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.codebook.spec import WITH_CATEGORIES
from annotate.codebook.values import NONE_CHOSEN, SEPARATOR, as_cell
from annotate.corpus.models import Split
from annotate.files import writing
from annotate.gold.models import UNRESOLVED, Decision, Release

COLUMNS = (
    *("unit", "label", "question", "decision", "split", "votes", "vote_shares"),
    *("inclusion_probability", "posterior"),
)


def sheet(release: Release, only: Question | None = None) -> writing.Sheet:
    questions = [only] if only else release.questions.order_by("pk")
    return writing.Sheet(COLUMNS, (row for q in questions for row in _rows(release, q)))


def seal(release: Release) -> None:
    decisions: dict[str, Counter[str]] = defaultdict(Counter)
    labels: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)

    def counted() -> Iterator[Any]:
        for row in sheet(release).rows:
            _, label, question, decision, split = list[Any](row[:5])
            decisions[question][decision] += 1
            labels[question][label, split] += label is not None
            yield row

    content = hashlib.sha256()
    for piece in writing.encode(writing.Sheet(COLUMNS, counted()), "jsonl"):
        content.update(piece)
    release.content_hash = content.hexdigest()
    for question in release.questions.all():
        made = decisions[question.code]
        release.report[question.code] |= {
            "n_gold": labels[question.code].total(),
            "n_unresolved": sum(made[decision] for decision in UNRESOLVED),
            "decisions": {
                decision: made[decision] for decision in Decision.values if made[decision]
            },
            **_by_split(Domain(question), +labels[question.code]),
        }


def _rows(release: Release, question: Question) -> Iterator[tuple[Any, ...]]:
    domain = Domain(question)
    found = (
        release.labels.filter(question=question)
        .order_by("unit")
        .values_list(
            *("unit__key", domain.column, "decision", "unit__document__split"),
            *(Cast("votes", TextField()), "probability", "posterior"),
        )
    )
    for unit, content, decision, split, votes, *chances in found.iterator():
        label = None if content is None else as_cell(domain.value(content))
        yield unit, label, question.code, decision, split, *_tally(votes), *chances


@lru_cache(maxsize=4096)
def _tally(votes: str) -> tuple[str, str]:
    """Counts and shares. A set is a vote for each of its labels."""
    answers = [answer for _, answer in json.loads(votes)]
    codes = (
        code for a in answers for code in ((a or [NONE_CHOSEN]) if isinstance(a, list) else [a])
    )
    tally = sorted(Counter(map(as_cell, codes)).items(), key=lambda item: (-item[1], item[0]))
    return (
        "; ".join(f"{code}: {n}" for code, n in tally),
        "; ".join(f"{code}: {n / len(answers):.4g}" for code, n in tally),
    )


def _by_split(domain: Domain, labels: Counter[tuple[str, str]]) -> dict[str, Any]:
    totals, counts = Counter[str](), Counter[tuple[str, str]]()
    is_multi = domain.column == "category_set"
    for (label, split), n in labels.items():
        totals[split] += n
        for code in label.split(f"{SEPARATOR} ") if is_multi else [label]:
            counts[code, split] += n
    used = {code for code, _ in counts}
    known = domain.by_code.items() if domain.question.type in WITH_CATEGORIES else ()
    codes = [code for code, c in known if not c.archived or code in used]
    by_split = {code: {split: counts[code, split] for split in Split.values} for code in codes}
    return {
        "categories": {code: sum(n.values()) for code, n in by_split.items()},
        "names": {code: domain.by_code[code].name for code in codes},
        "archived": [domain.by_code[code].name for code in codes if domain.by_code[code].archived],
        "categories_by_split": by_split,
        "n_by_split": {split: totals[split] for split in Split.values},
    }
