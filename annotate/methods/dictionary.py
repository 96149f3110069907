"""Runs word lists as a method: a unit gets the category with most matches."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import scoring
from annotate.base.errors import Refusal
from annotate.base.staging import Progress, no_progress, part_of, staging
from annotate.base.wording import counted, listed, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.matching import CategoryMatcher
from annotate.codebook.models import Category
from annotate.codebook.spec import ONE_CATEGORY
from annotate.corpus import queries as corpus
from annotate.files.text import decode, read_yaml
from annotate.methods import queries
from annotate.methods.models import Prediction, Run
from annotate.methods.runs import NewRun, PredictionRow, checked_method_name, store_runs
from annotate.projects.models import Project, User

_UNITS_AT_ONCE = 30_000
_UNDECIDED = {scoring.NO_MATCH: Prediction.Status.NO_MATCH, scoring.TIED: Prediction.Status.TIE}


def split_entries(pasted: str) -> list[str]:
    """Entries are separated by line breaks, tabs, semicolons or commas, except as in 1,000."""
    if weighted := re.search(r"(?m)^[^\W\d][^\t;,\n]*[\t;,] *[-+]?\d[\d.]*\s*$", pasted):
        raise Refusal(f"{quoted(weighted[0])} looks like a word with a weight. Give words only.")
    without_comments = re.sub(r"(?m)^\s*(;|//|# ).*", "", pasted)
    pieces = re.split(r"[\r\n\t;]|,(?!\d)|(?<!\d),", without_comments)
    return list(dict.fromkeys(entry for piece in pieces if (entry := piece.strip().strip('"'))))


def read_word_lists(path: Path, category: str | None) -> dict[str, list[str]]:
    """YAML with a list under each category or, given its `category`, one plain list."""
    text, _ = decode(path.read_bytes(), path.name)
    if category:
        return {category: split_entries(text)}
    data = read_yaml(text, path.name)
    lists = {}
    for name, entries in data.items() if isinstance(data, dict) else [("", None)]:
        if isinstance(entries, str):
            entries = split_entries(entries)
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            raise Refusal(
                f"{path.name} must give a list of words under each category, as in "
                '"neg: [bad, worse]". For one plain list of words, say which category it is for.'
            )
        lists[name] = entries
    return lists


def run_dictionary(
    *,
    project: Project,
    name: str,
    words: Mapping[str, Sequence[str]],
    question: str | None = None,
    otherwise: str | None = None,
    by: User | None,
    progress: Progress = no_progress,
) -> str:
    """Label every unit.

    A unit with no match, or a tie, gets the category `otherwise`. Left out, that is the only
    category without words, if there is just one. Failing that, or if it is "", there is no answer.
    """
    name = checked_method_name(name)
    matcher = CategoryMatcher(codebook.get_question(project, question, ONE_CATEGORY))
    lists: dict[Category, list[str]] = {}
    for code, entries in words.items():
        if kept := [entry.strip() for entry in entries if entry.strip()]:
            lists.setdefault(_category(matcher, code), []).extend(kept)
    if not lists:
        raise Refusal("The dictionary has no words. Give at least one category some.")
    if otherwise is None:
        wordless = set(matcher.codes) - {category.code for category in lists}
        otherwise = wordless.pop() if len(wordless) == 1 else ""
    fallback = _category(matcher, otherwise) if otherwise else None
    settings = {
        "words": {category.code: entries for category, entries in lists.items()},
        "otherwise": fallback.code if fallback else "",
    }
    with staging(project.pk):
        total = corpus.unit_count(project)
        if not total:
            raise Refusal("The project has no units yet. Import the corpus first.")
        rows = list(_predict(project, lists, fallback, part_of(progress, 0, 2 * total)))
        last = queries.find_run(matcher.question, name)
        revised = last is None or last.settings != settings
        run = NewRun(matcher.question, name, Run.Kind.DICTIONARY, settings, rows, revised)
        store_runs(project, [run], by, part_of(progress, total, 2 * total))
    no_hits = json.dumps({category.code: 0 for category in lists})
    matched = sum(row.scores != no_hits for row in rows)
    message = f"Ran {quoted(name)} on {counted(total, 'unit')}, of which {matched:,} had a match."
    if unanswered := sum(row.category_id is None for row in rows):
        message += f" With no match or a tie, and so without an answer: {unanswered:,}."
    return message


def _category(matcher: CategoryMatcher, name: str) -> Category:
    category = matcher.find(name)
    if category is None:
        raise Refusal(f"{quoted(name)} is not one of the categories {listed(matcher.codes)}.")
    return category


def _predict(
    project: Project,
    lists: dict[Category, list[str]],
    fallback: Category | None,
    progress: Progress,
) -> Iterator[PredictionRow]:
    dictionary = scoring.Dictionary({category.code: entries for category, entries in lists.items()})
    ok = Prediction.Status.OK.value
    outcomes: dict[int, tuple[int | None, str]] = {at: (c.pk, ok) for at, c in enumerate(lists)}
    for undecided, status in _UNDECIDED.items():
        outcomes[undecided] = (fallback.pk, ok) if fallback else (None, status.value)
    scores_json: dict[tuple[int, ...], str] = {}
    units, last, done = corpus.units(project).values_list("pk", "text"), 0, 0
    while chunk := list(units.filter(pk__gt=last)[:_UNITS_AT_ONCE]):
        counts = dictionary.count_array(text for _, text in chunk)
        winners = dictionary.highest(counts).tolist()
        for (last, _), winner, hits in zip(
            chunk, winners, map(tuple, counts.tolist()), strict=True
        ):
            if hits not in scores_json:
                scores_json[hits] = json.dumps(dict(zip(dictionary.categories, hits, strict=True)))
            yield PredictionRow(last, *outcomes[winner], scores=scores_json[hits])
        done += len(chunk)
        progress(done, 0)
