from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.base.api import paged
from annotate.codebook.models import Question
from annotate.codebook.queries import get_question
from annotate.codebook.spec import MEASURED
from annotate.coding.blind import before_showing_labels
from annotate.coding.queries import get_rounds, labelling_rounds
from annotate.corpus.queries import get_unit
from annotate.gold import adjudication, differences, queries, services
from annotate.gold.models import Rule
from annotate.gold.queries import rounds_revealed_by
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated
from annotate.workflow.reuse import reuse


class FreezeInput(serializers.Serializer[Any]):
    rounds = serializers.ListField(child=serializers.CharField(), default=list)
    question = serializers.CharField(default=None, allow_null=True)
    rule = serializers.CharField(default=Rule.MAJORITY)
    min_votes = serializers.IntegerField(default=1)


class UnitInput(serializers.Serializer[Any]):
    unit = serializers.CharField()


class VerdictInput(UnitInput):
    answer = serializers.JSONField(allow_null=True)
    comment = serializers.CharField(default="", allow_blank=True)


class ReuseInput(UnitInput):
    use = serializers.CharField()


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
        before_showing_labels(self.member, rounds_revealed_by(release))
        return paged(
            request,
            queries.unresolved(release, request.query_params.get("question")),
            lambda page: (unit.as_json() for unit in queries.with_votes(release, page)),
        )


class ReleaseDifferences(ProjectAPI):
    needs = {"GET": Right.SEE_GOLD}

    def get(self, request: Request, project: str) -> Response:
        query = request.query_params
        found = differences.of(self.project, query.get("before"), query.get("after"), self.member)
        response = paged(request, found.units, lambda page: (unit._asdict() for unit in page))
        response.data |= found.as_json()
        return response


class _QuestionAPI(ProjectAPI):
    def question(self) -> Question:
        return get_question(self.project, self.request.query_params.get("question"), MEASURED)

    def about_unit(self, serializer: type[UnitInput]) -> dict[str, Any]:
        fields = validated(serializer, self.request.data)
        return fields | {
            "unit": get_unit(self.project, fields["unit"]),
            "question": self.question(),
        }


class NextCase(_QuestionAPI):
    needs = {"POST": Right.ADJUDICATE, "DELETE": Right.ADJUDICATE}

    def post(self, request: Request, project: str) -> Response:
        query = request.query_params
        rounds = get_rounds(self.project, query.getlist("round"))
        docket, key = adjudication.Docket(self.question(), rounds, self.member), query.get("unit")
        case = (
            docket.claim(get_unit(self.project, key), self.member)
            if key
            else docket.claim_next(self.member)
        )
        return Response({"case": case and case.as_json(), "n_left": len(docket.undecided())})

    def delete(self, request: Request, project: str) -> Response:
        adjudication.put_off(by=self.member, **self.about_unit(UnitInput))
        return Response(status=204)


class Verdicts(_QuestionAPI):
    needs = {"GET": Right.SEE_GOLD, "POST": Right.ADJUDICATE}

    def get(self, request: Request, project: str) -> Response:
        before_showing_labels(self.member, list(labelling_rounds(self.project)))
        decided = adjudication.latest_verdicts(self.question())
        return paged(request, decided, lambda page: map(adjudication.verdict_json, page))

    def post(self, request: Request, project: str) -> Response:
        verdict = adjudication.decide(by=self.member, **self.about_unit(VerdictInput))
        return Response(adjudication.verdict_json(verdict), status=201)


class Reuse(_QuestionAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str) -> Response:
        return Response({"message": reuse(by=self.member.user, **self.about_unit(ReuseInput))})
