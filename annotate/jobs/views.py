from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect

from annotate.jobs import services
from annotate.jobs.models import Job
from annotate.projects.access import Right
from annotate.projects.guards import project_page
from annotate.projects.models import Member


@project_page(get=Right.MANAGE, post=Right.MANAGE)
def job(request: HttpRequest, member: Member, pk: int) -> HttpResponse:
    job = services.get_job(member.project, pk)
    if request.method == "POST":
        (services.resume if "resume" in request.POST else services.cancel)(job)
        return redirect(request.path)
    is_poll = "HX-Request" in request.headers
    if job.status == Job.Status.DONE and job.next_page:
        messages.success(request, job.message)
        return HttpResponseClientRedirect(job.next_page) if is_poll else redirect(job.next_page)
    return render(request, "jobs/progress.html" if is_poll else "jobs/job.html", {"job": job})
