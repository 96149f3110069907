from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotate.base.errors import Refusal
from annotate.base.pages import refusal_in
from annotate.codebook.queries import latest_version
from annotate.codebook.spec import Codebook
from annotate.coding import notes
from annotate.corpus.planning import UnitOptions, preview_units
from annotate.files import uploads
from annotate.files.reading import read_table
from annotate.jobs.models import Job
from annotate.projects import access
from annotate.projects.access import Right
from annotate.projects.guards import page, project_page, user_of
from annotate.projects.models import Member
from annotate.workflow import forms, imports, services
from annotate.workflow.cards import earned_codes, round_cards
from annotate.workflow.forms import ProjectForm, UploadForm
from annotate.workflow.prediction_form import PredictionsForm
from annotate.workflow.steps import steps

ROWS_IN_PREVIEW = 5
_FORMS: dict[str, type[forms.ColumnsForm]] = {
    "units": forms.UnitsForm,
    "known": forms.KnownForm,
    "predictions": PredictionsForm,
}


@page("GET", "POST")
def new_project(request: HttpRequest) -> HttpResponse:
    access.require_project_creator(user_of(request))
    form = ProjectForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusal_in(form):
            file = form.cleaned_data["codebook"]
            project = services.start_project(
                title=form.cleaned_data["title"],
                codebook=Codebook.from_file(file) if file else None,
                by=user_of(request),
            )
            return redirect("home", project.slug)
    return render(request, "workflow/new.html", {"form": form})


@project_page(get=Right.ENTER)
def home(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context: dict[str, Any] = {"version": latest_version(project)}
    if access.has(member, Right.CODE):
        context["cards"] = cards = round_cards(member)
        context["completion_codes"] = earned_codes(member)
        if working := [card for card in cards if card.round.is_open]:  # what they will be asked
            context["version"] = working[0].round.version
    if access.has(member, Right.SEE_GOLD):
        every = steps(project)
        context["steps"] = [(step, access.has(member, step.right)) for step in every]
        context["next_step"] = next(step for step in every if not step.done)
    if access.has(member, Right.MANAGE):
        context["jobs"] = project.jobs.filter(status__in=Job.UNFINISHED)
        context["n_notes"] = notes.inbox(project).count()
    return render(request, "workflow/home.html", context)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def upload(request: HttpRequest, member: Member, kind: str) -> HttpResponse:
    chosen, project = imports.get_kind(kind), member.project
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusal_in(form):
            token = uploads.store(project.pk, form.cleaned_data["file"])
            return redirect("preview", project.slug, kind, token)
    return render(request, "workflow/upload.html", {"kind": chosen, "form": form})


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def preview(request: HttpRequest, member: Member, kind: str, token: str) -> HttpResponse:
    chosen, project = imports.get_kind(kind), member.project
    path = uploads.find(project.pk, token)
    try:
        table = read_table(path)
    except Refusal as refusal:
        uploads.discard(project.pk, token)
        messages.error(request, str(refusal))
        return redirect("upload", project.slug, kind)
    is_update = "HX-Request" in request.headers
    make_form = _FORMS.get(kind, forms.AnswersForm)
    if is_update and make_form.refreshes:  # unbound, so that fields that are new get their guess
        form = make_form(None, project, chosen, table, request.POST.dict())
        return render(request, "workflow/mapping.html", {"form": form})
    form = make_form(request.POST or None, project, chosen, table, request.GET.dict())
    if form.is_valid() and not is_update:
        choices = {name: value or "" for name, value in form.cleaned_data.items()}
        job = imports.start_import(
            member,
            chosen,
            token,
            form.options(),
            retry_page=f"{request.path}?{urlencode(choices)}",
        )
        return redirect("job", project.slug, job.pk)
    context: dict[str, Any] = {
        "kind": chosen,
        "form": form,
        "table": table,
        "rows": table.rows[:ROWS_IN_PREVIEW],
    }
    if chosen.options is UnitOptions:
        options = UnitOptions(**getattr(form, "cleaned_data", form.initial))
        try:
            context["units"] = preview_units(table, options)
        except Refusal as refusal:
            context["refusal"] = refusal
    return render(request, "workflow/units.html" if is_update else "workflow/preview.html", context)
