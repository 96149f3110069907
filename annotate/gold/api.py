from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.api import paged
from annotate.coding.blind import before_showing_labels
from annotate.coding.queries import get_rounds
from annotate.gold import queries, services
from annotate.gold.models import Rule
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class FreezeInput(serializers.Serializer[Any]):
    rounds = serializers.ListField(child=serializers.CharField(), default=list)
    question = serializers.CharField(default=None, allow_null=True)
    rule = serializers.CharField(default=Rule.MAJORITY)
    min_votes = serializers.IntegerField(default=1)


class Releases(ProjectAPI):
    needs = {"GET": Right.SEE_GOLD, "POST": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([queries.release_json(r) for r in queries.releases(self.project)])

    def post(self, request: Request, project: str) -> Response:
        fields = validated(FreezeInput, request.data)
        fields["rounds"] = get_rounds(self.project, fields["rounds"])
        release = services.freeze(project=self.project, by=self.member.user, **fields)
        return Response(queries.release_json(release), status=201)


class Unresolved(ProjectAPI):
    needs = {"GET": Right.SEE_GOLD}

    def get(self, request: Request, project: str) -> Response:
        release = queries.get_release(self.project, request.query_params.get("release"))
        before_showing_labels(self.member, list(release.rounds.all()))
        return paged(
            request,
            queries.unresolved(release),
            lambda page: (unit.as_json() for unit in queries.with_votes(release, page)),
        )
