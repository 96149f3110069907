"""The lead's calls on rounds."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.api import paged
from annotate.codebook.queries import get_category
from annotate.coding import blind, known, notes, progress, queries, rounds, steering
from annotate.corpus.api import DrawInput
from annotate.corpus.filters import UnitFilter
from annotate.corpus.queries import get_sample
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated
from annotate.projects.queries import excluded_coders, get_coder


class RoundInput(DrawInput):
    coders_per_unit = serializers.IntegerField()
    sample = serializers.CharField(default=None, allow_null=True)
    recode = serializers.CharField(default=None, allow_null=True)
    question = serializers.CharField(default=None, allow_null=True)

    def get_fields(self) -> dict[str, Any]:
        """The other fields of a plan, which has their defaults."""
        kinds: dict[str, Any] = {
            "balanced tie_break by_document new_only": serializers.BooleanField,
            "reliability_units check_every retest_every": serializers.IntegerField,
            "training checks": serializers.CharField,
            "coders show": lambda **o: serializers.ListField(child=serializers.CharField(), **o),
        }
        optional = {
            name: kind(required=False) for names, kind in kinds.items() for name in names.split()
        }
        return super().get_fields() | optional


class TrainingInput(serializers.Serializer[Any]):
    name = serializers.CharField()
    units = serializers.CharField()
    size = serializers.IntegerField(default=None, allow_null=True)
    pass_mark = serializers.IntegerField(default=0)


class SteeringInput(serializers.Serializer[Any]):
    action = serializers.CharField()
    coder = serializers.CharField(default="")
    number = serializers.IntegerField(default=None, allow_null=True)


class HandledInput(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=2**53), max_length=500
    )
    handled = serializers.BooleanField()


class ExclusionInput(serializers.Serializer[Any]):
    reason = serializers.CharField()


class Rounds(ProjectAPI):
    needs = {"GET": Right.ANALYSE, "POST": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([progress.round_json(round) for round in queries.rounds(self.project)])

    def post(self, request: Request, project: str) -> Response:
        fields = validated(RoundInput, request.data)
        question = fields.pop("question")
        fields["sample"] = fields["sample"] and get_sample(self.project, fields["sample"])
        fields["recode"] = fields["recode"] and get_category(
            self.project, question, fields["recode"]
        )
        frame = UnitFilter.from_query(request.query_params)
        round = rounds.open_round(project=self.project, frame=frame, by=self.member.user, **fields)
        return Response(progress.round_json(round), status=201)


class Training(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str) -> Response:
        fields = validated(TrainingInput, request.data)
        round = rounds.open_training(project=self.project, by=self.member.user, **fields)
        return Response(progress.round_json(round), status=201)


class KnownUnits(ProjectAPI):
    needs = {"GET": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        name = request.query_params.get("set")
        units = (
            known.in_set(self.project, name) if name else self.project.known_units.order_by("pk")
        )
        return paged(request, units, lambda page: map(known.known_json, page))


class Steer(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, name: str) -> Response:
        round, fields = (
            queries.get_round(self.project, name),
            validated(SteeringInput, request.data),
        )
        return Response({"message": steering.steer(round=round, by=self.member.user, **fields)})


class Close(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, name: str) -> Response:
        round = queries.get_round(self.project, name)
        rounds.close_round(round=round, by=self.member.user)
        return Response(progress.round_json(round))


class Unblind(ProjectAPI):
    needs = {"POST": Right.SEE_GOLD}

    def post(self, request: Request, project: str, name: str) -> Response:
        blind.unblind(round=queries.get_round(self.project, name), member=self.member)
        return Response(status=204)


class Inbox(ProjectAPI):
    needs = {"GET": Right.MANAGE, "PATCH": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        found = notes.inbox(self.project, handled="handled" in request.query_params)
        return paged(request, found, lambda page: map(notes.note_json, page))

    def patch(self, request: Request, project: str) -> Response:
        return Response(
            {"changed": notes.set_handled(self.project, **validated(HandledInput, request.data))}
        )


class Exclusions(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        return Response(
            [{"coder": m.name, "reason": m.exclusion} for m in excluded_coders(self.project)]
        )


class Exclusion(ProjectAPI):
    needs = {"PUT": Right.MANAGE, "DELETE": Right.MANAGE}

    def put(self, request: Request, project: str, name: str) -> Response:
        return self._set(name, validated(ExclusionInput, request.data)["reason"])

    def delete(self, request: Request, project: str, name: str) -> Response:
        return self._set(name, None)

    def _set(self, name: str, reason: str | None) -> Response:
        coder = get_coder(self.project, name)
        return Response(
            {"message": steering.set_exclusion(coder=coder, reason=reason, by=self.member.user)}
        )
