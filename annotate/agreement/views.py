from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.agreement import pages
from annotate.agreement.forms import SheetForm, sheet_options
from annotate.agreement.sheets import read_sheet
from annotate.agreement.sources import RoundSource
from annotate.base.errors import Refusal
from annotate.base.pages import refusal_in
from annotate.codebook import queries as codebook
from annotate.coding import queries as coding
from annotate.files import uploads
from annotate.files.reading import read_table
from annotate.projects.access import Right
from annotate.projects.guards import page, project_page, user_of
from annotate.projects.models import Member
from annotate.workflow.forms import UploadForm


@project_page(get=Right.ANALYSE)
def monitor(request: HttpRequest, member: Member, tab: str) -> HttpResponseBase:
    project = member.project
    if not project.rounds.exists():
        return render(request, "agreement/empty.html")
    question = codebook.get_question(project, request.GET.get("question"), or_first=True)
    rounds = coding.get_rounds(project, request.GET.getlist("round"), or_newest=True)
    context = {
        "question": question,
        "questions": codebook.questions(project),
        "rounds": rounds,
        "all_rounds": project.rounds.order_by("-pk"),
        "progress": [(r, coding.progress_by_coder(r)) for r in rounds if r.is_open],
    }
    base = reverse("agreement", args=[project.slug])
    return pages.respond(request, RoundSource.load(question, rounds, member), tab, base, context)


@page("GET", "POST")
def upload_sheet(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusal_in(form):
            return redirect("sheet", uploads.store(_owner(request), form.cleaned_data["file"]))
    return render(request, "agreement/upload.html", {"form": form})


@page("GET")
def sheet(request: HttpRequest, token: str, tab: str = "overview") -> HttpResponseBase:
    path, form = uploads.find(_owner(request), token), SheetForm(request.GET)
    base, header = reverse("sheet", args=[token]), []
    try:
        table = read_table(path)
        header = table.header
        [source] = read_sheet(table, sheet_options(request.GET), or_first=True)
        context = {"sheet_form": form, "header": header, "label_columns": list(source.cells.labels)}
        return pages.respond(request, source, tab, base, context)
    except Refusal as refusal:
        asking = {"sheet_form": form, "header": header, "base": base, "refusal": refusal}
        return render(
            request, "agreement/ask.html", {"name": path.name, **asking}, status=refusal.status
        )


def _owner(request: HttpRequest) -> str:
    return f"user{user_of(request).pk}"
