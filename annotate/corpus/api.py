from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.api import paged
from annotate.corpus import queries
from annotate.corpus.filters import UnitFilter
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated
from annotate.workflow import sampling
from annotate.workflow import services as workflow


class ExclusionInput(serializers.Serializer[Any]):
    excluded = serializers.BooleanField()


class DrawInput(serializers.Serializer[Any]):
    name = serializers.CharField()
    size = serializers.IntegerField(default=None, allow_null=True)
    seed = serializers.IntegerField(default=None, allow_null=True)


class SampleInput(DrawInput):
    documents = serializers.BooleanField(default=False)
    by_column = serializers.CharField(default="")
    by_method = serializers.CharField(default="")
    question = serializers.CharField(default=None, allow_null=True)
    equal = serializers.BooleanField(default=False)


class EnlargementInput(serializers.Serializer[Any]):
    more = serializers.IntegerField()
    stratum = serializers.CharField(default="", allow_blank=True, trim_whitespace=False)


class Units(ProjectAPI):
    """The query string chooses the units, to list and to change."""

    needs = {"GET": Right.ANALYSE, "PATCH": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        units = UnitFilter.from_query(request.query_params).units(self.project)
        return paged(
            request,
            queries.with_document_keys(units),
            lambda page: queries.units_json(self.project, page),
        )

    def patch(self, request: Request, project: str) -> Response:
        message = workflow.set_excluded(
            project=self.project,
            chosen=UnitFilter.from_query(request.query_params),
            by=self.member.user,
            **validated(ExclusionInput, request.data),
        )
        return Response({"message": message})


class Imports(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        return Response(
            [queries.batch_json(batch) for batch in self.project.batches.order_by("pk")]
        )


class OneImport(ProjectAPI):
    needs = {"DELETE": Right.MANAGE}

    def delete(self, request: Request, project: str, pk: int) -> Response:
        batch = queries.get_batch(self.project, pk)
        return Response({"message": workflow.remove_import(batch=batch, by=self.member.user)})


class Samples(ProjectAPI):
    needs = {"GET": Right.ANALYSE, "POST": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([queries.sample_json(s) for s in self.project.samples.order_by("pk")])

    def post(self, request: Request, project: str) -> Response:
        sample = sampling.draw(
            project=self.project,
            frame=UnitFilter.from_query(request.query_params),
            by=self.member.user,
            **validated(SampleInput, request.data),
        )
        return Response(queries.sample_json(sample), status=201)


class Enlarge(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str, name: str) -> Response:
        sample, fields = (
            queries.get_sample(self.project, name),
            validated(EnlargementInput, request.data),
        )
        message = sampling.enlarge(sample=sample, by=self.member.user, **fields)
        return Response({**queries.sample_json(sample), "message": message})
