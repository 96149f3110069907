"""The calls that the coding screen makes."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.base.errors import Forbidden
from annotate.coding import queries, queue, shown, submissions
from annotate.coding.models import Note
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, user_of, validated
from annotate.projects.models import User


class SubmissionInput(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    answers = serializers.DictField()
    revises = serializers.UUIDField(default=None, allow_null=True)
    seconds = serializers.FloatField(default=None, allow_null=True, min_value=0, max_value=1e9)


class SkipInput(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    reason = serializers.CharField(source="text")


class FlagInput(serializers.Serializer[Any]):
    key = serializers.UUIDField()
    comment = serializers.CharField(source="text")


class HistoryInput(serializers.Serializer[Any]):
    before = serializers.IntegerField(default=None, min_value=1, max_value=2**53)


class Next(ProjectAPI):
    needs = {"POST": Right.CODE}

    def post(self, request: Request, project: str, name: str) -> Response:
        _intended_user(request)
        round = queries.get_round_for(self.member, name)
        return Response(queue.next_for(round_id=round.pk, coder=self.member))


class History(ProjectAPI):
    needs = {"GET": Right.CODE}

    def get(self, request: Request, project: str, name: str) -> Response:
        _intended_user(request)
        round, asked = (
            queries.get_round_for(self.member, name),
            validated(HistoryInput, request.query_params),
        )
        return Response({"units": shown.own_history(round, self.member, **asked)})


class Submit(APIView):
    def post(self, request: Request, ticket: int) -> Response:
        user, fields = _intended_user(request), validated(SubmissionInput, request.data)
        return Response(submissions.submit(user=user, ticket=ticket, **fields))


class WriteNote(APIView):
    def post(self, request: Request, ticket: int, kind: Note.Kind) -> Response:
        user = _intended_user(request)
        fields = validated(SkipInput if kind == Note.Kind.SKIP else FlagInput, request.data)
        return Response(submissions.write_note(user=user, ticket=ticket, kind=kind, **fields))


def _intended_user(request: Request) -> User:
    """On a shared computer, a tab can outlive its user's sign-in and meet the next person's."""
    user = user_of(request)
    if request.headers.get("X-Intercoder-User") not in (None, str(user.uuid)):
        raise Forbidden("Someone else has signed in on this browser.")
    return user
