from typing import Any, cast

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.methods.api import RunInput
from annotate.methods.llms import endpoints, stability, trials
from annotate.methods.llms.checks import check_endpoint
from annotate.projects import access
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, user_of, validated


class EndpointName(serializers.Serializer[Any]):
    name = serializers.CharField()


class EndpointInput(EndpointName):
    url = serializers.CharField()
    key = serializers.CharField(default="", allow_blank=True, write_only=True)


class TrialInput(RunInput):
    name = serializers.CharField(default="")
    show_gold = serializers.BooleanField(default=False)


class OperatorAPI(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        access.require_operator(user_of(request))


class Endpoints(OperatorAPI):
    def get(self, request: Request) -> Response:
        return _endpoint_list()

    def post(self, request: Request) -> Response:
        fields = validated(EndpointInput, request.data)
        return Response({"message": endpoints.save_endpoint(**fields)})

    def delete(self, request: Request) -> Response:
        fields = validated(EndpointName, request.data)
        return Response({"message": endpoints.remove_endpoint(**fields)})


class EndpointCheck(OperatorAPI):
    def post(self, request: Request) -> Response:
        return Response({"message": check_endpoint(**validated(EndpointName, request.data))})


class EndpointChoices(ProjectAPI):
    needs = {"GET": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return _endpoint_list()


class Trial(ProjectAPI):
    """It takes the body of a run."""

    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, sends: bool) -> Response:
        fields = validated(TrialInput, request.data)
        settings = {key: v for key, v in cast(Any, request.data).items() if key not in fields}
        question = get_question(self.project, fields.pop("question"), ONE_CATEGORY)
        if sends:
            found = trials.try_out(question=question, settings=settings, by=self.member, **fields)
        else:
            found = trials.preview(
                question=question, settings=settings, on=fields["on"], by=self.member
            )
        return Response(found.as_json())


class SelfAgreement(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        query = request.query_params
        question = get_question(self.project, query.get("question"), ONE_CATEGORY)
        return Response(stability.self_agreement(question, query.getlist("run")).as_json())


def _endpoint_list() -> Response:
    return Response([endpoint.as_json() for endpoint in endpoints.every_endpoint()])
