from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.coding.queries import get_round
from annotate.crowd import queries, services
from annotate.projects import addresses
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class LinkInput(serializers.Serializer[Any]):
    max_workers = serializers.IntegerField()
    consent = serializers.CharField()
    units_each = serializers.IntegerField(default=None, allow_null=True)
    completion_code = serializers.CharField(default="", allow_blank=True)


class ReturnInput(serializers.Serializer[Any]):
    let_return = serializers.CharField(source="name")


class Crowd(ProjectAPI):
    needs = dict.fromkeys(("GET", "PUT", "PATCH", "DELETE"), Right.MANAGE)

    def get(self, request: Request, project: str, name: str) -> Response:
        link = queries.get_link(get_round(self.project, name))
        return Response(queries.link_json(link, addresses.for_links(request).url))

    def put(self, request: Request, project: str, name: str) -> Response:
        fields = validated(LinkInput, request.data)
        services.open_link(round=get_round(self.project, name), by=self.member.user, **fields)
        return self.get(request, project, name)

    def patch(self, request: Request, project: str, name: str) -> Response:
        link = queries.get_link(get_round(self.project, name))
        services.let_return(link=link, by=self.member.user, **validated(ReturnInput, request.data))
        return Response(status=204)

    def delete(self, request: Request, project: str, name: str) -> Response:
        services.revoke_link(
            link=queries.get_link(get_round(self.project, name)), by=self.member.user
        )
        return Response(status=204)
