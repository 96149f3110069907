from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from annotate.base.errors import Refusal
from annotate.base.pages import refusal_as_message, refusal_in
from annotate.codebook import queries as codebook
from annotate.codebook.spec import ONE_CATEGORY
from annotate.coding import blind
from annotate.coding.queries import get_round
from annotate.methods.llms import endpoints, stability, trials
from annotate.methods.llms.checks import check_endpoint
from annotate.methods.llms.forms import EndpointForm
from annotate.methods.views import RunPage, asked_question
from annotate.projects import access
from annotate.projects.access import Right
from annotate.projects.guards import page, project_page, user_of
from annotate.projects.models import Member


@page("GET", "POST")
def endpoint_list(request: HttpRequest) -> HttpResponse:
    access.require_operator(user_of(request))
    for button, act in (("test", check_endpoint), ("remove", endpoints.remove_endpoint)):
        if button in request.POST:
            with refusal_as_message(request):
                messages.success(request, act(request.POST[button]))
            return redirect("endpoints")
    form = EndpointForm(request.POST or None)
    if form.is_valid():
        with refusal_in(form):
            messages.success(request, endpoints.save_endpoint(**form.cleaned_data))
            return redirect("endpoints")
        form.data = {"name": form.cleaned_data["name"]}  # a refused address may hold a key
    context = {"form": form, "endpoints": endpoints.every_endpoint()}
    return render(request, "methods/llms/endpoints.html", context)


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def llm(request: HttpRequest, member: Member) -> HttpResponse:
    page = RunPage(request, member, trials.KIND)
    action = request.POST.get("unblind") or request.POST.get("action")
    context: dict[str, Any] = {}
    if action == "rebuild":
        data = request.POST.copy()
        data["instructions"] = page.settings.fields["instructions"].initial
        page.settings.data = data
    elif "again" in request.GET and not request.POST:
        _fill_from_last_job(page)
    if action != "rebuild" and page.run_form.is_valid() and page.settings.is_valid():
        with refusal_in(page.run_form):
            if action == "run":
                return page.to_new_job(retry_page=_retry_page(page))
            try:
                context["preview"] = _preview(page, is_trial=action == "try")
            except blind.StillBlind as warning:  # shown here, so that what was typed stays
                context["warning"] = warning
    instructions = page.settings["instructions"]
    context |= {
        "has_gold": page.question.releases.exists(),
        "has_runs": bool(stability.llm_runs(page.question)),
        "is_edited": (instructions.value() or "").split() != instructions.field.initial.split(),
    }
    return render(request, "methods/llms/llm.html", page.context | context)


def _preview(page: RunPage, *, is_trial: bool) -> trials.Preview:
    posted, chosen = page.request.POST, page.run_form.cleaned_data
    given = {"question": page.question, "settings": page.settings.cleaned_data, "on": chosen["on"]}
    if "unblind" in posted:
        for name in posted.getlist("round"):
            blind.unblind(round=get_round(page.member.project, name), member=page.member)
    if not is_trial:
        return trials.preview(**given, by=page.member)
    show_gold = "show_gold" in posted
    return trials.try_out(**given, name=chosen["name"], show_gold=show_gold, by=page.member)


def _retry_page(page: RunPage) -> str:
    name = page.run_form.cleaned_data["name"]
    again = urlencode({"question": page.question.code, "method": name, "again": 1})
    return f"{page.request.path}?{again}"


def _fill_from_last_job(page: RunPage) -> None:
    """After a run has stopped: stored replies are found only by the very same prompt."""
    wanted = {"kind": trials.KIND, "question": page.question.code}
    jobs = page.member.project.jobs.filter(**{f"arguments__{k}": v for k, v in wanted.items()})
    for given in jobs.order_by("-pk").values_list("arguments", flat=True):
        if given["name"] == page.request.GET.get("method"):
            page.settings.initial = given["settings"]
            page.run_form.initial = {"name": given["name"], "on": given["on"]}
            return


@project_page(get=Right.ANALYSE)
def self_agreement(request: HttpRequest, member: Member) -> HttpResponse:
    question = asked_question(request, member)
    runs = stability.llm_runs(question)
    chosen = [label for label in request.GET.getlist("run") if label in runs]
    context: dict[str, Any] = {
        "question": question,
        "questions": codebook.questions(member.project, ONE_CATEGORY),
        "runs": list(runs),
        "chosen": chosen or stability.usual_choice(runs),
    }
    try:
        context["result"] = stability.self_agreement(question, chosen)
    except Refusal as refusal:
        context["refusal"] = refusal
    return render(request, "methods/llms/agreement.html", context)
