from typing import Any, cast

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.jobs.api import job_response
from annotate.methods import queries, running
from annotate.methods.removing import remove_method
from annotate.methods.task import CORPUS
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class RunInput(serializers.Serializer[Any]):
    name = serializers.CharField()
    question = serializers.CharField(default=None, allow_null=True)
    on = serializers.CharField(default=CORPUS)


class Methods(ProjectAPI):
    needs = {"GET": Right.ANALYSE, "DELETE": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([queries.run_json(run) for run in queries.current_runs(self.project)])

    def delete(self, request: Request, project: str) -> Response:
        question = get_question(self.project, request.GET.get("question"), ONE_CATEGORY)
        name = request.GET.get("method", "")
        return Response(
            {"message": remove_method(question=question, name=name, by=self.member.user)}
        )


class RunMethod(ProjectAPI):
    """The keys beside those of `RunInput` are the kind's settings."""

    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, kind: str) -> Response:
        fields = validated(RunInput, request.data)
        settings = {
            name: value for name, value in cast(Any, request.data).items() if name not in fields
        }
        fields["question"] = get_question(self.project, fields["question"], ONE_CATEGORY)
        return job_response(
            running.start_run(kind=kind, settings=settings, by=self.member, **fields)
        )
