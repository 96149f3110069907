from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.agreement import discussion, units
from annotate.agreement.as_json import report_json, reports_json
from annotate.agreement.forms import request_from, sheet_options
from annotate.agreement.report import Report
from annotate.agreement.sheets import read_sheet
from annotate.agreement.sources import RoundSource
from annotate.base.api import paged
from annotate.codebook.queries import get_question
from annotate.codebook.spec import MEASURED
from annotate.coding.queries import get_round_for, get_rounds
from annotate.files import uploads
from annotate.files.reading import read_table
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class _RoundsAPI(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def source(self) -> RoundSource:
        query = self.request.query_params
        question = get_question(self.project, query.get("question"), MEASURED)
        rounds = get_rounds(self.project, query.getlist("round"))
        return RoundSource.load(question, rounds, self.member, by_parent=bool(query.get("parents")))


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


class CommentInput(serializers.Serializer[Any]):
    id = serializers.IntegerField(min_value=0, max_value=2**53)
    text = serializers.CharField()


class Discussion(ProjectAPI):
    needs = {"GET": Right.ENTER, "POST": Right.ENTER}

    def get(self, request: Request, project: str, name: str) -> Response:
        round = get_round_for(self.member, name)
        question = get_question(self.project, request.query_params.get("question"), MEASURED)
        threads = discussion.open_discussion(round, question, self.member)
        return paged(request, threads, lambda page: (thread.as_json() for thread in page))

    def post(self, request: Request, project: str, name: str) -> Response:
        round, fields = get_round_for(self.member, name), validated(CommentInput, request.data)
        discussion.comment(round=round, unit_id=fields["id"], text=fields["text"], by=self.member)
        return Response(status=204)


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
