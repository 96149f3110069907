from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.api import paged
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI
from annotate.validation.comparison import compare
from annotate.validation.listing import list_for_query
from annotate.validation.reference import Choice


class Compare(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        query = request.query_params
        question = get_question(self.project, query.get("question"), ONE_CATEGORY)
        return Response(compare(question, Choice.of(query), query.getlist("method")).as_json())


class Errors(ProjectAPI):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        query = request.query_params
        listing = list_for_query(
            get_question(self.project, query.get("question"), ONE_CATEGORY), query, self.member
        )
        return paged(request, listing, lambda page: (unit.as_json() for unit in page))
