from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from annotate.base.errors import Refusal
from annotate.base.pages import page_of, refusal_as_message
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.codebook.spec import MEASURED, ONE_CATEGORY, QuestionSpec, QuestionType
from annotate.codebook.values import as_json
from annotate.coding import queries as coding
from annotate.coding.blind import before_showing_labels
from annotate.coding.models import Label
from annotate.corpus.queries import get_unit
from annotate.gold import adjudication
from annotate.gold.models import Verdict
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member
from annotate.workflow.reuse import reuse

_KEYS = "123456789"


@project_page(get=Right.ADJUDICATE, post=Right.ADJUDICATE)
def adjudicate(request: HttpRequest, member: Member) -> HttpResponse:
    project, question = member.project, _question(request, member)
    names, key = request.GET.getlist("round"), request.GET.get("unit")
    unit = get_unit(project, key) if key else None
    if unit and not names:  # from the list of decisions, which spans rounds
        names = list(Label.objects.filter(unit=unit).values_list("round__name", flat=True))
    rounds = coding.get_rounds(project, names, or_newest=True)
    selection = urlencode(
        {"question": question.code, "round": [r.name for r in rounds]}, doseq=True
    )
    if request.method == "POST":
        with refusal_as_message(request):
            _act(request.POST, question, member)
        return redirect(f"{request.path}?{selection}")
    docket = adjudication.Docket(question, rounds, member)
    case = docket.claim(unit, member) if unit else docket.claim_next(member)
    spec = codebook.current_spec(question)
    last = question.verdicts.filter(adjudicator=member).select_related("unit").last()
    context = {
        "question": question,
        "questions": codebook.questions(project, MEASURED),
        "rounds": rounds,
        "all_rounds": coding.labelling_rounds(project),
        "selection": selection,
        "spec": spec,
        "case": case,
        "n_contested": len(docket.contested),
        "n_decided": len(docket.contested) - len(docket.undecided()),
        "last": last and adjudication.described(docket.labels.domain, last),
        **(_choices(spec, case) if case else {}),
    }
    return render(request, "gold/adjudicate.html", context)


@project_page(get=Right.SEE_GOLD)
def verdicts(request: HttpRequest, member: Member) -> HttpResponse:
    question = _question(request, member)
    before_showing_labels(member, list(coding.labelling_rounds(member.project)))
    page, domain = page_of(request, adjudication.latest_verdicts(question)), Domain(question)
    context = {
        "question": question,
        "questions": codebook.questions(member.project, MEASURED),
        "page": page,
        "verdicts": [adjudication.described(domain, verdict) for verdict in page],
    }
    return render(request, "gold/verdicts.html", context)


@project_page(post=Right.MANAGE)
def reuse_unit(request: HttpRequest, member: Member) -> HttpResponse:
    with refusal_as_message(request):
        unit, use = (
            get_unit(member.project, request.POST.get("unit", "")),
            request.POST.get("use", ""),
        )
        messages.success(
            request, reuse(question=_question(request, member), unit=unit, use=use, by=member.user)
        )
    page = "adjudicate" if "round" in request.GET else "verdicts"
    return redirect(f"{reverse(page, args=[member.project.slug])}?{request.GET.urlencode()}")


def _question(request: HttpRequest, member: Member) -> Question:
    """By default the one that was adjudicated last."""
    verdicts = Verdict.objects.filter(question__in=codebook.questions(member.project, MEASURED))
    code = request.GET.get("question") or verdicts.values_list("question__code", flat=True).last()
    return codebook.get_question(member.project, code, MEASURED, or_first=True)


def _act(form: QueryDict, question: Question, member: Member) -> None:
    unit = get_unit(member.project, form.get("unit", ""))
    if "later" in form:
        adjudication.put_off(question=question, unit=unit, by=member)
        return
    answer: Any = None
    if question.type == QuestionType.MULTI and "ambiguous" not in form:
        answer = form.getlist("answer")
    elif "ambiguous" not in form:
        if not (cell := form.get("answer") or form.get("other")):
            raise Refusal("Choose an answer.")
        answer = as_json(Domain(question).read(cell))
    comment = form.get("comment", "")
    adjudication.decide(question=question, unit=unit, answer=answer, comment=comment, by=member)


def _choices(spec: QuestionSpec, case: adjudication.Case) -> dict[str, Any]:
    """Every category keeps its key from unit to unit, unless there are more of them than keys."""
    offered = spec.categories
    if len(offered) > len(_KEYS):
        voted = {code for c, _ in case.votes for code in (c.code, *c.code.split("; "))}
        offered = [category for category in offered if category.code in voted]
    others = [category for category in spec.categories if category not in offered]
    return {
        "choices": list(zip([*_KEYS, *[""] * len(offered)], offered, strict=False)),
        "others": others,
        "typed": bool(others) or spec.type not in ONE_CATEGORY,
    }
