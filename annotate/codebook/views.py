from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from annotate.base.errors import Refusal
from annotate.base.pages import refusal_as_message
from annotate.codebook import editor, queries
from annotate.codebook.spec import Codebook, QuestionType
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member
from annotate.workflow.services import revise_codebook


@project_page(get=Right.ENTER, post=Right.MANAGE)
def codebook(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request):
            if not (file := request.FILES.get("file")):
                raise Refusal("Choose a YAML file.")
            return _save(request, member, Codebook.from_file(file))
        return redirect(request.path)
    version = queries.latest_version(member.project)
    return render(request, "codebook/codebook.html", {"version": version})


@project_page(get=Right.ENTER)
def download(request: HttpRequest, member: Member) -> HttpResponse:
    content = queries.require_version(member.project).codebook.as_yaml()
    disposition = content_disposition_header(True, f"{member.project.slug}-codebook.yaml")
    return HttpResponse(content, "application/yaml", headers={"Content-Disposition": disposition})


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def edit(request: HttpRequest, member: Member) -> HttpResponse:
    version = queries.latest_version(member.project)
    draft = version.codebook.as_json() if version else editor.blank()
    if request.method == "POST":
        draft = editor.from_fields(request.POST)
        if button := request.POST.get("change"):
            editor.apply(draft, button)
        else:
            with refusal_as_message(request):
                return _save(request, member, Codebook.from_data(editor.without_empty_rows(draft)))
    # Labels hang on codes, so a saved code is not for editing.
    saved = version.ids if version else {}
    for question in draft["questions"]:
        question["saved"] = question["code"] in saved
        for category in question["categories"]:
            category["saved"] = question["saved"] and category["code"] in saved[question["code"]][1]
    return render(request, "codebook/edit.html", {"draft": draft, "types": QuestionType.choices})


def _save(request: HttpRequest, member: Member, codebook: Codebook) -> HttpResponse:
    project = member.project
    messages.success(request, revise_codebook(project=project, codebook=codebook, by=member.user))
    return redirect("codebook", project.slug)
