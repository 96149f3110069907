from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.spec import ONE_CATEGORY
from annotate.jobs import services as jobs
from annotate.methods import queries
from annotate.methods.dictionary import run_dictionary
from annotate.methods.forms import DictionaryForm
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.ANALYSE)
def method_list(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "methods/methods.html", {"runs": queries.current_runs(member.project)})


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def dictionary(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    question = codebook.get_question(
        project, request.GET.get("question"), ONE_CATEGORY, or_first=True
    )
    edited = queries.find_run(question, request.GET.get("method", ""))
    form = DictionaryForm(request.POST or None, Domain(question).scale().categories, edited)
    if form.is_valid():
        name = form.cleaned_data["name"]
        if queries.find_run(question, name) not in (None, edited):
            form.add_error("name", "A method has this name. Edit that one, or choose another name.")
    if form.is_valid():
        job = jobs.start(
            run_dictionary,
            {"question": question.code, **form.arguments()},
            title=f"Running “{name}”",
            by=member,
            next_page=reverse("methods", args=[project.slug]),
            retry_page=request.get_full_path(),
        )
        return redirect("job", project.slug, job.pk)
    context = {
        "form": form,
        "edited": edited,
        "question": question,
        "questions": codebook.questions(project, ONE_CATEGORY),
    }
    return render(request, "methods/dictionary.html", context)
