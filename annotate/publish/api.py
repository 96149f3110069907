from typing import Any

from django.http import StreamingHttpResponse
from rest_framework.request import Request

from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI
from annotate.publish import exports


class Download(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The URL names the format, so a client that accepts only text/csv is served too."""
        return super().perform_content_negotiation(request, force=True)

    def get(
        self, request: Request, project: str, kind: str, extension: str
    ) -> StreamingHttpResponse:
        return exports.download(kind, extension, request.query_params, self.member)
