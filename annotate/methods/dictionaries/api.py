from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.codebook.models import Question
from annotate.codebook.queries import get_question
from annotate.codebook.spec import ONE_CATEGORY
from annotate.methods.dictionaries import versions
from annotate.methods.dictionaries.reading import read_upload
from annotate.methods.dictionaries.review import Review
from annotate.projects.access import Right
from annotate.projects.guards import ProjectAPI, validated


class FileInput(serializers.Serializer[Any]):
    file = serializers.FileField()


def _entries_by_category() -> serializers.DictField:
    entries = serializers.ListField(child=serializers.CharField())
    return serializers.DictField(child=entries, default=dict)


class EditInput(serializers.Serializer[Any]):
    add = _entries_by_category()
    remove = _entries_by_category()


class ReadFile(ProjectAPI):
    needs = {"POST": Right.MANAGE}

    def post(self, request: Request, project: str) -> Response:
        return Response(read_upload(validated(FileInput, request.data)["file"])._asdict())


class _OfADictionary(ProjectAPI):
    @property
    def question(self) -> Question:
        return get_question(self.project, self.request.query_params.get("question"), ONE_CATEGORY)

    def every_version(self) -> list[versions.Version]:
        return versions.versions_of(self.question, self.request.query_params.get("method", ""))

    def asked_version(self) -> versions.Version:
        return versions.numbered(self.every_version(), self.request.query_params.get("version"))


class Versions(_OfADictionary):
    needs = {"GET": Right.ANALYSE, "POST": Right.MANAGE}

    def get(self, request: Request, project: str) -> Response:
        return Response([v.as_json() | {"settings": v.run.settings} for v in self.every_version()])

    def post(self, request: Request, project: str) -> Response:
        run = self.asked_version().run
        edits = {
            key: [(code, entry) for code, entries in by_code.items() for entry in entries]
            for key, by_code in validated(EditInput, request.data).items()
        }
        settings = versions.with_edits(self.question, run.settings, **edits)
        versions.save(self.question, run.method.name, settings, self.member.user)
        return Response(self.every_version()[-1].as_json(), status=201)


class ReviewOfVersion(_OfADictionary):
    needs = {"GET": Right.ANALYSE}

    def get(self, request: Request, project: str) -> Response:
        return Response(Review(self.asked_version(), self.member).as_json())
