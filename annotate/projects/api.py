from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.api import paged
from annotate.projects import addresses, audit, queries, services
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated
from annotate.workflow.services import change_team


class RolesInput(serializers.Serializer[Any]):
    roles = serializers.ListField(child=serializers.CharField())


class InvitationInput(RolesInput):
    username = serializers.CharField()
    same_person = serializers.BooleanField(default=False)


class Team(ProjectAPI):
    needs = {"GET": Right.MANAGE, "POST": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([queries.member_json(member) for member in queries.team(self.project)])

    def post(self, request: Request, project: str) -> Response:
        fields = validated(InvitationInput, request.data)
        invitation = services.invite(project=self.project, by=self.member.user, **fields)
        link = invitation.link and addresses.for_links(request).url + invitation.link
        return Response({**queries.member_json(invitation.member), "link": link}, status=201)


class Teammate(ProjectAPI):
    needs = {"PUT": Right.MANAGE, "DELETE": Right.MANAGE}

    def put(self, request: Request, project: str, name: str) -> Response:
        teammate = queries.get_teammate(self.project, name)
        fields = validated(RolesInput, request.data)
        change_team(member=teammate, by=self.member.user, **fields)
        return Response(queries.member_json(teammate))

    def delete(self, request: Request, project: str, name: str) -> Response:
        change_team(
            member=queries.get_teammate(self.project, name), roles=None, by=self.member.user
        )
        return Response(status=204)


class Log(ProjectAPI):
    needs = {"GET": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return paged(request, audit.entries(self.project), lambda page: map(audit.entry_json, page))
