from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.codebook import queries
from annotate.codebook.spec import Codebook
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated
from annotate.workflow import restructuring
from annotate.workflow.services import revise_codebook


class MergeInput(serializers.Serializer[Any]):
    question = serializers.CharField(default=None, allow_null=True)
    categories = serializers.ListField(child=serializers.CharField())
    name = serializers.CharField(default="", allow_blank=True)


class SplitInput(serializers.Serializer[Any]):
    question = serializers.CharField(default=None, allow_null=True)
    category = serializers.CharField()
    names = serializers.ListField(child=serializers.CharField())


class CurrentCodebook(ProjectAPI):
    needs = {"GET": Right.ENTER, "PUT": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response(
            queries.require_version(self.project, request.query_params.get("version")).content
        )

    def put(self, request: Request, project: str) -> Response:
        file = request.FILES.get("file")
        codebook = Codebook.from_file(file) if file else Codebook.from_data(request.data)
        message = revise_codebook(project=self.project, codebook=codebook, by=self.member.user)
        return Response({"message": message})


class Versions(ProjectAPI):
    needs = {"GET": Right.ENTER}

    def get(self, request: Request, project: str) -> Response:
        return Response(list(map(queries.version_json, queries.versions(self.project))))


class Restructure(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, merges: bool) -> Response:
        change = restructuring.merge if merges else restructuring.split
        fields = validated(MergeInput if merges else SplitInput, request.data)
        return Response({"message": change(project=self.project, by=self.member.user, **fields)})
