from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.base.errors import Forbidden
from annotate.coding import blind, queries, queue, rounds, submissions
from annotate.corpus.api import SampleInput
from annotate.corpus.filters import UnitFilter
from annotate.corpus.queries import get_sample
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, user_of, validated
from annotate.projects.models import User


class RoundInput(SampleInput):
    coders_per_unit = serializers.IntegerField()
    sample = serializers.CharField(default=None, allow_null=True)
    show = serializers.ListField(child=serializers.CharField(), default=list)


class SubmissionInput(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    answers = serializers.DictField(child=serializers.CharField())
    revises = serializers.UUIDField(default=None, allow_null=True)
    seconds = serializers.FloatField(default=None, allow_null=True, min_value=0, max_value=1e9)


class Rounds(ProjectAPI):
    needs = {"GET": Right.ANALYSE, "POST": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([queries.round_json(round) for round in queries.rounds(self.project)])

    def post(self, request: Request, project: str) -> Response:
        fields = validated(RoundInput, request.data)
        fields["sample"] = fields["sample"] and get_sample(self.project, fields["sample"])
        frame = UnitFilter.from_query(request.query_params)
        round = rounds.open_round(project=self.project, frame=frame, by=self.member.user, **fields)
        return Response(queries.round_json(round), status=201)


class Close(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, name: str) -> Response:
        round = queries.get_round(self.project, name)
        rounds.close_round(round=round, by=self.member.user)
        return Response(queries.round_json(round))


class Unblind(ProjectAPI):
    needs = {"POST": Right.SEE_GOLD}

    def post(self, request: Request, project: str, name: str) -> Response:
        blind.unblind(round=queries.get_round(self.project, name), member=self.member)
        return Response(status=204)


class Next(ProjectAPI):
    needs = {"POST": Right.CODE}

    def post(self, request: Request, project: str, name: str) -> Response:
        _intended_user(request)
        round = queries.get_round(self.project, name)
        return Response(queue.next_for(round_id=round.pk, coder=self.member))


class Submit(APIView):
    def post(self, request: Request, pk: int) -> Response:
        user, fields = _intended_user(request), validated(SubmissionInput, request.data)
        return Response(submissions.submit(user=user, assignment_id=pk, **fields))


def _intended_user(request: Request) -> User:
    """On a shared computer, a tab can outlive its user's sign-in and meet the next person's."""
    user = user_of(request)
    if request.headers.get("X-Intercoder-User") not in (None, str(user.uuid)):
        raise Forbidden("Someone else has signed in on this browser.")
    return user
