"""The editor."""

from typing import Any
from urllib.parse import parse_qsl

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header, urlencode
from django.utils.text import slugify

from annotate.base.errors import Refusal
from annotate.base.pages import page_of, refusal_in
from annotate.base.wording import counted, listed
from annotate.codebook import queries as codebook
from annotate.codebook.spec import ONE_CATEGORY
from annotate.coding.blind import StillBlind
from annotate.files.typesetting import FigureTable
from annotate.methods import running
from annotate.methods.dictionaries import reading, versions
from annotate.methods.dictionaries.forms import Boxes, RuleForm
from annotate.methods.dictionaries.review import SELECTIONS, Review
from annotate.methods.dictionaries.words import as_yaml
from annotate.methods.forms import RunForm
from annotate.methods.kind import Settings
from annotate.methods.task import CORPUS, GOLD, SAMPLE, Task
from annotate.methods.views import asked_question
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member

_MOST_GOLD_IN_A_REQUEST = 30_000
_UNITS_PER_PAGE, _VERSIONS_SHOWN, _ENTRIES_SHOWN = 20, 30, 300


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def editor(request: HttpRequest, member: Member) -> HttpResponse:
    page = Editor(request, member)
    return page.act() or render(request, "methods/dictionaries/editor.html", page.context())


@project_page(get=Right.ANALYSE)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    name = request.GET.get("method", "")
    every = versions.versions_of(asked_question(request, member), name)
    version = versions.numbered(every, request.GET.get("version"))
    file = f"{slugify(name) or 'dictionary'}-{version.number}.yaml"
    return HttpResponse(
        as_yaml(version.words),
        content_type="application/yaml; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, file)},
    )


class Editor:
    def __init__(self, request: HttpRequest, member: Member) -> None:
        self.request, self.member = request, member
        self.question = question = asked_question(request, member)
        name, data = request.GET.get("method"), request.POST.copy() if request.POST else None
        self.versions = versions.versions_of(question, name) if name else []
        self.version = (
            versions.numbered(self.versions, request.GET.get("version")) if name else None
        )
        settings = self.version.run.settings if self.version else {}
        if data is not None:
            data.setdefault("on", GOLD if {"add", "remove"} & data.keys() else CORPUS)
        newest = self.versions[-1].run if name else None
        self.form = RunForm(data, question, newest, name=versions.KIND)
        # Under another name it would pass for a method whose errors nobody has seen.
        self.form.fields["name"].disabled = bool(name)
        self.rules = RuleForm(data, question, settings)
        self.boxes = (
            Boxes.of_request(question, data) if data else Boxes.of_settings(question, settings)
        )

    def act(self) -> HttpResponse | None:
        if not self.form.is_bound:
            return None
        is_valid = self.form.is_valid() and self.rules.is_valid()
        with refusal_in(self.form):
            if "file" in self.request.FILES:
                self._load()
            if is_valid and {"on", "add", "remove"} & self.request.POST.keys():
                add, remove = (parse_qsl(self.request.POST.get(k, "")) for k in ("add", "remove"))
                settings = self.boxes.settings() | self.rules.cleaned_data
                return self._run(versions.with_edits(self.question, settings, add, remove))
        return None

    def _load(self) -> None:
        words, notes = reading.read_upload(self.request.FILES.getlist("file")[0])
        self.boxes.load(words)
        entries = counted(sum(map(len, words.values())), "entry", "entries")
        read = f"Read {entries} in {counted(len(words), 'list')}. Check what each counts as."
        messages.info(self.request, "\n".join([read, *notes]))

    def _run(self, settings: Settings) -> HttpResponse:
        name, on = self.form.cleaned_data["name"], self.form.cleaned_data["on"]
        if on == GOLD and Task(self.question, GOLD).units.count() <= _MOST_GOLD_IN_A_REQUEST:
            versions.save(self.question, name, settings, self.member.user)
            query = urlencode({"question": self.question.code, "method": name})
            return redirect(f"{self.request.path}?{query}")
        job = running.start_run(
            kind=versions.KIND,
            name=name,
            question=self.question,
            on=on,
            settings=settings,
            by=self.member,
            retry_page=self.request.get_full_path(),
        )
        return redirect("job", self.member.project.slug, job.pk)

    def context(self) -> dict[str, Any]:
        on: Any = self.form.fields["on"]
        boxes, has_gold = self.boxes.shown(), GOLD in dict(on.choices)
        unused = [box for box in boxes if not box["counts_as"]]
        # Lists that nobody has placed yet are the ones to look at.
        aside = unused if any(box["text"] and box["counts_as"] for box in boxes) else []
        return {
            "question": self.question,
            "questions": codebook.questions(self.member.project, ONE_CATEGORY),
            "categories": self.boxes.categories.spec.categories,
            "form": self.form,
            "rules": self.rules,
            "boxes": boxes[: len(boxes) - len(aside)],
            "unused_boxes": aside,
            "extensions": ",".join(reading.EXTENSIONS),
            "has_gold": has_gold,
            "samples": [
                (key, key.removeprefix(SAMPLE)) for key, _ in on.choices if key.startswith(SAMPLE)
            ],
            "version": self.version,
            "newest": self.versions[-1] if self.versions else None,
            "history": [(v, _in_words(v, 3)) for v in self.versions[::-1][:_VERSIONS_SHOWN]],
            **(self._review(self.version) if self.version and has_gold else {}),
        }

    def _review(self, version: versions.Version) -> dict[str, Any]:
        query = self.request.GET
        try:
            review = Review(version, self.member)
        except StillBlind:
            if "show" in query:
                raise
            return {"is_blind": True}
        except Refusal as refusal:
            return {"no_review": refusal}
        show, word = query.get("show") or "errors", query.get("word", "").strip()
        page = page_of(self.request, review.select(show, word), _UNITS_PER_PAGE)
        sizes = {key: len(units) for key, units in review.selections.items()}

        def about(code: str, entry: str) -> dict[str, str]:
            return {"name": review.name(code), "edit": urlencode({code: entry})}

        return {
            "review": review,
            "changes": _in_words(version, 8),
            "rule": review.labeller.in_words(),
            "sizes": sizes,
            "selections": [(key, title, sizes[key]) for key, title in SELECTIONS.items()],
            "show": show,
            "word": word,
            "page": page,
            "units": list(review.shown(list(page), word)),
            "table": _by_category(review),
            "misleading": [row | about(row["category"], row["entry"]) for row in review.misleading],
            "missed": [
                group
                | {"name": review.name(group["category"])}
                | {"words": [row | about(group["category"], row["word"]) for row in group["words"]]}
                for group in review.missed
            ],
            "never_matching": [
                (review.name(code), len(entries), listed(entries, _ENTRIES_SHOWN))
                for code, entries in review.never_matching.items()
            ],
        }


def _in_words(version: versions.Version, limit: int) -> str:
    verbs = {"settings": "changed"}
    changes = [(verbs.get(key, key), items) for key, items in version.changes().items() if items]
    return " ".join(f"{verb.capitalize()}: {listed(items, limit)}." for verb, items in changes)


def _by_category(review: Review) -> FigureTable:
    rows = [
        (str(scores.category), scores.recall.n, scores.precision, scores.recall, scores.f1)
        for scores in review.figures.by_category
    ]
    columns = ["Category", "Gold units", "Precision", "Recall", "F1"]
    return FigureTable("categories", "By category", columns, rows)
