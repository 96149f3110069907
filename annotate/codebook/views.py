from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from annotate.base.errors import Refusal
from annotate.base.pages import page_of, refusal_as_message
from annotate.codebook import editor, queries
from annotate.codebook.spec import WITH_CATEGORIES, Codebook, QuestionType
from annotate.coding import rounds
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member
from annotate.workflow import restructuring
from annotate.workflow.services import revise_codebook


@project_page(get=Right.ENTER, post=Right.MANAGE)
def codebook(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request):
            if not (file := request.FILES.get("file")):
                raise Refusal("Choose a YAML file.")
            return _save(request, member, Codebook.from_file(file))
        return redirect(request.path)
    project, number = member.project, request.GET.get("version")
    version = (
        queries.require_version(project, number) if number else queries.latest_version(project)
    )
    context = {
        "version": version,
        "changes": queries.changes_in(version) if version else [],
        "to_recode": rounds.awaiting_recoding(project),
    }
    return render(request, "codebook/codebook.html", context)


@project_page(get=Right.ENTER)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    content = queries.require_version(member.project, request.GET.get("version")).codebook.as_yaml()
    disposition = content_disposition_header(True, f"{member.project.slug}-codebook.yaml")
    return HttpResponse(content, "application/yaml", headers={"Content-Disposition": disposition})


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    version = queries.latest_version(member.project)
    draft = editor.starting_from(version)
    if request.method == "POST":
        draft = editor.from_fields(request.POST)
        if button := request.POST.get("change"):
            editor.apply(draft, button)
        else:
            with refusal_as_message(request):
                return _save(request, member, Codebook.from_data(editor.to_save(draft)))
    context = {"draft": editor.for_page(draft, version), "types": QuestionType.choices}
    return render(request, "codebook/edit.html", context)


@project_page(get=Right.ENTER)
def history(request: HttpRequest, member: Member) -> HttpResponse:
    page = page_of(request, queries.versions(member.project), 20)
    found = [(version, queries.changes_in(version)) for version in page]
    return render(request, "codebook/history.html", {"page": page, "versions": found})


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def restructure(request: HttpRequest, member: Member) -> HttpResponse:
    project, form = member.project, request.POST
    question = queries.get_question(
        project, request.GET.get("question"), WITH_CATEGORIES, or_first=True
    )
    if request.method == "POST":
        here: dict[str, Any] = {"project": project, "question": question.code, "by": member.user}
        with refusal_as_message(request):
            if "category" in form:
                names = form.get("names", "").splitlines()
                done = restructuring.split(category=form.get("category", ""), names=names, **here)
            else:
                done = restructuring.merge(
                    categories=form.getlist("categories"), name=form.get("name", ""), **here
                )
            messages.success(request, done)
            return redirect("codebook", project.slug)
    context = {
        "question": question,
        "questions": queries.questions(project, WITH_CATEGORIES),
        "spec": queries.current_spec(question),
        "ticked": form.getlist("categories"),
    }
    return render(request, "codebook/restructure.html", context)


def _save(request: HttpRequest, member: Member, codebook: Codebook) -> HttpResponse:
    project = member.project
    messages.success(request, revise_codebook(project=project, codebook=codebook, by=member.user))
    return redirect("codebook", project.slug)
