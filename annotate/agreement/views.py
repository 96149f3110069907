from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.agreement import discussion, pages
from annotate.agreement.api import CommentInput
from annotate.agreement.forms import SheetForm, sheet_options
from annotate.agreement.sheets import read_sheet
from annotate.agreement.sources import RoundSource
from annotate.base.errors import Refusal
from annotate.base.pages import page_of, refusal_as_message, refusal_in
from annotate.codebook import queries as codebook
from annotate.codebook.spec import MEASURED
from annotate.coding import progress
from annotate.coding import queries as coding
from annotate.files import uploads
from annotate.files.reading import read_table
from annotate.projects.access import Right
from annotate.projects.guards import page, project_page, user_of, validated
from annotate.projects.models import Member
from annotate.workflow.forms import UploadForm


@project_page(get=Right.ANALYSE)
def monitor(request: HttpRequest, member: Member, tab: str) -> HttpResponseBase:
    project = member.project
    every_round = coding.labelling_rounds(project)
    if not every_round:
        return render(request, "agreement/empty.html")
    question = codebook.get_question(project, request.GET.get("question"), MEASURED, or_first=True)
    rounds = coding.get_rounds(project, request.GET.getlist("round"), or_newest=True)
    has_parents = question.categories.exclude(parent="").exists()
    context = {
        "question": question,
        "questions": codebook.questions(project, MEASURED),
        "rounds": rounds,
        "all_rounds": every_round,
        "has_parents": has_parents,
        "progress": [(r, progress.by_coder(r)) for r in rounds if r.is_open],
    }
    base = reverse("agreement", args=[project.slug])
    by_parent = has_parents and bool(request.GET.get("parents"))
    source = RoundSource.load(question, rounds, member, by_parent=by_parent)
    return pages.respond(request, source, tab, base, context)


@project_page(get=Right.ENTER, post=Right.ENTER)
def discuss(request: HttpRequest, member: Member, name: str) -> HttpResponse:
    project, round = member.project, coding.get_round_for(member, name)
    if request.method == "POST":
        discussion.require_part_in(round, member)
        with refusal_as_message(request):
            fields = validated(CommentInput, request.POST)
            discussion.comment(round=round, unit_id=fields["id"], text=fields["text"], by=member)
        return redirect(f"{request.get_full_path()}#unit-{request.POST.get('id', '')[:20]}")
    question = codebook.get_question(project, request.GET.get("question"), MEASURED, or_first=True)
    context = {
        "round": round,
        "question": question,
        "questions": codebook.questions(project, MEASURED),
        "page": page_of(request, discussion.open_discussion(round, question, member), 20),
    }
    return render(request, "agreement/discussion.html", context)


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
