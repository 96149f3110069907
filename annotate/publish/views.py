from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from annotate.codebook.queries import questions
from annotate.codebook.spec import MEASURED
from annotate.corpus.queries import unit_count
from annotate.files.writing import FORMAT_NAMES
from annotate.gold.queries import releases
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member
from annotate.publish import exports


@project_page(get=Right.ANALYSE)
def export_page(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    context = {
        "formats": FORMAT_NAMES,
        "n_units": unit_count(project),
        "questions": questions(project, MEASURED),
        "rounds": list(project.rounds.filter(is_training=False).order_by("-pk")),
        "has_samples": project.samples.exists(),
        "has_checks": project.rounds.exclude(known_set="", retest_every=0).exists(),
        "releases": list(releases(project)),
        "has_runs": project.runs.exists(),
    }
    return render(request, "publish/export.html", context)


@project_page(get=Right.ANALYSE)
def download(
    request: HttpRequest, member: Member, kind: str, extension: str
) -> StreamingHttpResponse:
    query = request.GET.copy()
    query.setlist("round", [name for name in query.getlist("round") if name])  # "" is every round
    return exports.download(kind, extension, query, member)
