from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.agreement import units
from annotate.agreement.as_json import report_json, reports_json
from annotate.agreement.forms import request_from, sheet_options
from annotate.agreement.report import Report
from annotate.agreement.sheets import read_sheet
from annotate.agreement.sources import RoundSource
from annotate.base.api import paged
from annotate.codebook.queries import get_question
from annotate.coding.queries import get_rounds
from annotate.files import uploads
from annotate.files.reading import read_table
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class _RoundsAPI(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def source(self) -> RoundSource:
        query = self.request.query_params
        question = get_question(self.project, query.get("question"))
        return RoundSource.load(
            question, get_rounds(self.project, query.getlist("round")), self.member
        )


class Agreement(_RoundsAPI):
    def get(self, request: Request, project: str) -> Response:
        return Response(report_json(Report(self.source(), request_from(request.query_params))))


class Disagreements(_RoundsAPI):
    def get(self, request: Request, project: str) -> Response:
        source, query = self.source(), request.query_params
        source.before_showing_labels()
        return paged(
            request,
            units.disputed(source, query.getlist("between"), query.getlist("pair")),
            lambda page: (unit.as_json() for unit in units.coded_units(source, page)),
        )


class SheetInput(serializers.Serializer[Any]):
    file = serializers.FileField()


class SheetAgreement(APIView):
    def post(self, request: Request) -> Response:
        query = request.query_params
        token = uploads.store("sheet", validated(SheetInput, request.data)["file"])
        try:
            table = read_table(uploads.find("sheet", token))
        finally:
            uploads.discard("sheet", token)
        sources = read_sheet(table, sheet_options(query))
        return Response(reports_json([Report(source, request_from(query)) for source in sources]))
