from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.codebook.spec import Codebook
from annotate.files import uploads
from annotate.jobs.api import job_response
from annotate.projects import access
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, user_of, validated
from annotate.projects.queries import memberships
from annotate.workflow import imports, services


class ProjectInput(serializers.Serializer[Any]):
    slug = serializers.CharField(default="")
    title = serializers.CharField(max_length=200)
    codebook = serializers.JSONField(default=None)


class ImportInput(serializers.Serializer[Any]):
    file = serializers.FileField()
    mapping = serializers.ListField(child=serializers.CharField(), default=list)
    skip_unknown_ids = serializers.BooleanField(default=False)
    keep_unknown = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, Any]:
        texts = "id text document split language unit source label question name"
        texts += " explanation sets methods score cuts high note"
        return super().get_fields() | {
            name: serializers.CharField(required=False, allow_blank=True) for name in texts.split()
        }


class Projects(APIView):
    def get(self, request: Request) -> Response:
        return Response(
            [
                {"slug": member.project.slug, "title": member.project.title, "roles": member.roles}
                for member in memberships(user_of(request))
            ]
        )

    def post(self, request: Request) -> Response:
        access.require_project_creator(user_of(request))
        fields = validated(ProjectInput, request.data)
        if fields["codebook"] is not None:
            fields["codebook"] = Codebook.from_data(fields["codebook"])
        project = services.start_project(by=user_of(request), **fields)
        return Response({"slug": project.slug, "title": project.title}, status=201)


class Import(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, kind: str) -> Response:
        chosen, options = imports.get_kind(kind), validated(ImportInput, request.data)
        upload = uploads.store(self.project.pk, options.pop("file"))
        return job_response(imports.start_import(self.member, chosen, upload, options))
