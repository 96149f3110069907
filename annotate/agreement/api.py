from rest_framework.request import Request
from rest_framework.response import Response

from annotate.agreement import queries
from annotate.base.api import paged
from annotate.codebook.queries import get_question
from annotate.coding import ratings
from annotate.coding.blind import before_showing_labels
from annotate.coding.queries import get_rounds
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI


class _LabelsAPI(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def labels(self) -> ratings.RoundLabels:
        query = self.request.query_params
        return ratings.for_reliability(
            get_question(self.project, query.get("question")),
            get_rounds(self.project, query.getlist("round")),
        )


class Agreement(_LabelsAPI):
    def get(self, request: Request, project: str) -> Response:
        report = queries.report(self.labels(), level=request.query_params.get("level"))
        return Response(report.as_json())


class Disagreements(_LabelsAPI):
    def get(self, request: Request, project: str) -> Response:
        labels = self.labels()
        before_showing_labels(self.member, labels.rounds)
        return paged(
            request,
            queries.disputed(labels, request.query_params.getlist("between")).tolist(),
            lambda page: (unit.as_json() for unit in queries.coded_units(labels, page)),
        )
