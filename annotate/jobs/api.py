from django.urls import reverse
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.jobs import services
from annotate.jobs.models import Job
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI


def job_response(job: Job, status: int = 202) -> Response:
    url = reverse("api-job", args=[job.project.slug, job.pk])
    state = {"status": job.status, "share_done": job.share_done, "message": job.message}
    return Response({"id": job.pk, "url": url, **state}, status=status, headers={"Location": url})


class JobStatus(ProjectAPI):
    needs = {"GET": Right.MANAGE, "POST": Right.MANAGE, "DELETE": Right.MANAGE}

    def get(self, request: Request, project: str, pk: int) -> Response:
        return job_response(services.get_job(self.project, pk), status=200)

    def post(self, request: Request, project: str, pk: int) -> Response:
        job = services.get_job(self.project, pk)
        services.resume(job)
        return job_response(job)

    def delete(self, request: Request, project: str, pk: int) -> Response:
        job = services.get_job(self.project, pk)
        services.cancel(job)
        return job_response(job)
