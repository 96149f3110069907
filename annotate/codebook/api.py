from rest_framework.request import Request
from rest_framework.response import Response

from annotate.codebook import queries
from annotate.codebook.spec import Codebook
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI
from annotate.workflow.services import revise_codebook


class CurrentCodebook(ProjectAPI):
    needs = {"GET": Right.ENTER, "PUT": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response(queries.require_version(self.project).content)

    def put(self, request: Request, project: str) -> Response:
        file = request.FILES.get("file")
        codebook = Codebook.from_file(file) if file else Codebook.from_data(request.data)
        message = revise_codebook(project=self.project, codebook=codebook, by=self.member.user)
        return Response({"message": message})
