from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.base.pages import refusal_in
from annotate.codebook import queries as codebook
from annotate.codebook.models import Question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.files.drawing import CONTENT_TYPES
from annotate.methods import queries, records, running
from annotate.methods.forms import RunForm
from annotate.methods.kinds import every_kind, get_kind
from annotate.methods.learning.chart import learning_curve_svg
from annotate.methods.removing import remove_method
from annotate.methods.task import CORPUS, GOLD
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.ANALYSE)
def method_list(request: HttpRequest, member: Member) -> HttpResponse:
    context = {
        "runs": [(run, records.source(run)) for run in queries.current_runs(member.project)],
        "jobs": queries.unfinished_runs(member.project),
        "kinds": [(kind, form_url(member, name)) for name, kind in every_kind().items()],
    }
    return render(request, "methods/methods.html", context)


@project_page(get=Right.ANALYSE, post=Right.MANAGE)
def run_page(request: HttpRequest, member: Member) -> HttpResponse:
    question, name = asked_question(request, member), request.GET.get("method", "")
    if request.method == "POST":
        messages.success(request, remove_method(question=question, name=name, by=member.user))
        return redirect("methods", member.project.slug)
    run = queries.get_run(question, name)
    if "curve" in request.GET:
        return HttpResponse(learning_curve_svg(run), CONTENT_TYPES["svg"])
    context = {
        "run": run,
        "source": records.source(run),
        "facts": records.facts(run),
        "tables": records.tables(run),
        "form_url": form_url(member, run.kind) if run.kind in every_kind() else None,
    }
    return render(request, "methods/run.html", context)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def run_method(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    page = RunPage(request, member, kind)
    return page.start() or render(request, "methods/form.html", page.context)


class RunPage:
    """The two forms for a run, for this page and for a kind's own."""

    def __init__(self, request: HttpRequest, member: Member, kind: str) -> None:
        self.request, self.member, self.name, self.kind = request, member, kind, get_kind(kind)
        self.question = question = asked_question(request, member)
        last = queries.find_run(question, request.GET.get("method", ""))
        self.edited = last if last and last.kind == kind else None
        on = GOLD if self.kind.is_slow and question.releases.exists() else CORPUS
        self.run_form = RunForm(request.POST or None, question, self.edited, name=kind, on=on)
        self.settings = self.kind.Form(
            request.POST or None, question, self.edited.settings if self.edited else None
        )

    @property
    def context(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "unavailable": self.kind.unavailable(),
            "question": self.question,
            "questions": codebook.questions(self.member.project, ONE_CATEGORY),
            "edited": self.edited,
            "form": self.run_form,
            "settings": self.settings,
        }

    def start(self) -> HttpResponse | None:
        if self.run_form.is_valid() and self.settings.is_valid():
            with refusal_in(self.run_form):
                return self.to_new_job(retry_page=self.request.get_full_path())
        return None

    def to_new_job(self, *, retry_page: str) -> HttpResponse:
        """Both forms must be valid."""
        job = running.start_run(
            kind=self.name,
            question=self.question,
            settings=self.settings.cleaned_data,
            by=self.member,
            edited=self.edited,
            retry_page=retry_page,
            **self.run_form.cleaned_data,
        )
        return redirect("job", self.member.project.slug, job.pk)


def asked_question(request: HttpRequest, member: Member) -> Question:
    return codebook.get_question(
        member.project, request.GET.get("question"), ONE_CATEGORY, or_first=True
    )


def form_url(member: Member, kind: str) -> str:
    page = get_kind(kind).page
    return reverse(page, args=[member.project.slug, *[kind] * (page == "run-method")])
