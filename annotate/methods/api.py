from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.jobs import services as jobs
from annotate.jobs.api import job_response
from annotate.methods import queries
from annotate.methods.dictionary import run_dictionary
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class DictionaryInput(serializers.Serializer[Any]):
    name = serializers.CharField()
    words = serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
    question = serializers.CharField(default=None, allow_null=True)
    otherwise = serializers.CharField(default=None, allow_null=True, allow_blank=True)


class Methods(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        return Response([queries.run_json(run) for run in queries.current_runs(self.project)])


class RunDictionary(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str) -> Response:
        fields = validated(DictionaryInput, request.data)
        title = f"Running “{fields['name']}”"
        return job_response(jobs.start(run_dictionary, fields, title=title, by=self.member))
