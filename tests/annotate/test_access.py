"""Every route meets every role."""

import json
from urllib.parse import urlencode
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from annotate.coding.models import Assignment
from annotate.files import uploads
from annotate.jobs.models import Job
from annotate.projects import accounts
from annotate.projects.models import Link
from tests.annotate import access_dictionaries, access_llms
from tests.annotate.study import codebook
from tests.installation import TONE

ROLES = ("lead", "adjudicator", "analyst", "coder")
EVERYONE, LEAD = set(ROLES), {"lead"}
CODE, ANALYSE, SEE_GOLD = {"lead", "coder"}, {"lead", "analyst"}, {"lead", "analyst", "adjudicator"}
ADJUDICATE = {"lead", "adjudicator"}
CROWD = {"max_workers": 2, "consent": "I agree."}
METHOD = {"method": "secret-method"}


def units_file():
    return {"file": SimpleUploadedFile("more.csv", b"id,text\nx,more\n")}


def labels_file():
    return {"file": SimpleUploadedFile("labels.csv", b"unit,coder,label\nx,a,1\nx,b,0\n")}


def codebook_file():
    return {"file": SimpleUploadedFile("codebook.yaml", TONE.encode())}


# (method, route): who may, the status that they get, the rest of the URL, and what is sent.
IN_A_PROJECT = {
    ("GET", "home"): (EVERYONE, 200),
    ("GET", "upload"): (LEAD, 200, ["units"]),
    ("POST", "upload"): (LEAD, 302, ["units"], units_file),
    ("GET", "preview"): (LEAD, 200, ["units", "UPLOAD"]),
    ("POST", "preview"): (LEAD, 302, ["units", "UPLOAD"], {"text": "text", "language": "en"}),
    ("GET", "job"): (LEAD, 200, ["JOB"]),
    ("POST", "job"): (LEAD, 302, ["JOB"]),
    ("GET", "corpus"): (ANALYSE, 200),
    ("POST", "corpus"): (LEAD, 302, [], {"exclude": "u0"}),
    ("POST", "remove-import"): (LEAD, 302, ["BATCH"]),
    ("GET", "codebook"): (EVERYONE, 200),
    ("POST", "codebook"): (LEAD, 302, [], codebook_file),
    ("GET", "edit-codebook"): (LEAD, 200),
    ("POST", "edit-codebook"): (LEAD, 200, [], {"change": "add q0"}),
    ("GET", "download-codebook"): (EVERYONE, 200),
    ("GET", "team"): (LEAD, 200),
    ("POST", "team"): (LEAD, 200, [], {"username": "new", "role": "coder"}),
    ("POST", "teammate"): (LEAD, 302, ["analyst"], {"remove": ""}),
    ("GET", "rounds"): (ANALYSE, 200),
    ("GET", "new-round"): (LEAD, 200),
    ("POST", "new-round"): (LEAD, 302, [], {"name": "next", "coders_per_unit": 2}),
    ("POST", "close-round"): (LEAD, 302, ["main"]),
    ("GET", "code"): (CODE, 200, ["main"]),
    ("POST", "unblind"): (SEE_GOLD, 302, [], {"round": "main"}),
    ("GET", "agreement"): (ANALYSE, 200),
    ("GET", "pairs"): (ANALYSE, 200),
    ("GET", "pair"): (ANALYSE, 200, [], {"pair": ["secret-one", "secret-two"]}),
    ("GET", "matrix"): (ANALYSE, 200),
    ("GET", "disagreements"): (ANALYSE, 200),
    ("GET", "gold"): (SEE_GOLD, 200),
    ("POST", "gold"): (LEAD, 302, [], {"rounds": "imported", "min_votes": 1, "rule": "median"}),
    ("GET", "unresolved"): (SEE_GOLD, 200),
    ("GET", "methods"): (ANALYSE, 200),
    ("POST", "run"): (LEAD, 302, [], METHOD),
    ("GET", "run"): (ANALYSE, 200, [], METHOD),
    ("GET", "run-method"): (LEAD, 200, ["dictionary"]),
    ("POST", "run-method"): (LEAD, 200, ["dictionary"]),
    ("GET", "results"): (ANALYSE, 200),
    ("GET", "method"): (ANALYSE, 200, [], METHOD),
    ("GET", "errors"): (ANALYSE, 200, [], METHOD),
    ("GET", "export"): (ANALYSE, 200),
    ("GET", "download"): (ANALYSE, 200, ["gold", "csv"]),
    ("GET", "codebook-history"): (EVERYONE, 200),
    ("GET", "restructure"): (LEAD, 200),
    ("POST", "restructure"): (LEAD, 302, [], {"categories": ["neg", "neu"]}),
    ("GET", "samples"): (ANALYSE, 200),
    ("POST", "samples"): (LEAD, 302, [], {"name": "new", "design": "Stratified by party"}),
    ("POST", "enlarge"): (LEAD, 302, ["half"], {"more": 1}),
    ("GET", "known"): (LEAD, 200, [], {"set": "secret-set"}),
    ("POST", "known"): (LEAD, 302, [], {"name": "new", "units": "secret-set", "pass_mark": 50}),
    ("GET", "inbox"): (LEAD, 200),
    ("POST", "inbox"): (LEAD, 302, [], {"ids": 1, "handled": True}),
    ("GET", "round"): (LEAD, 200, ["main"]),
    ("POST", "round"): (LEAD, 302, ["main"], {"action": "pause"}),
    ("GET", "crowd"): (LEAD, 200, ["main"]),
    ("POST", "crowd"): (LEAD, 302, ["main"], CROWD),
    ("GET", "discussion"): (SEE_GOLD, 200, ["imported"]),
    ("POST", "discussion"): (SEE_GOLD, 302, ["imported"], {"id": 1, "text": "Why?"}),
    ("POST", "exclusion"): (LEAD, 302, [], {"coder": "secret-one", "reason": "careless"}),
    ("GET", "log"): (LEAD, 200),
    ("GET", "coder-errors"): (SEE_GOLD, 200),
    ("GET", "differences"): (SEE_GOLD, 200),
    ("GET", "adjudicate"): (ADJUDICATE, 200),
    ("POST", "adjudicate"): (ADJUDICATE, 302, [], {"unit": "u1", "answer": "neg"}),
    ("GET", "verdicts"): (SEE_GOLD, 200),
    ("POST", "reuse"): (LEAD, 302, [], {"unit": "u2", "use": "example"}),
    ("GET", "api-history"): (CODE, 200, ["main"]),
    ("POST", "api-steer"): (LEAD, 200, ["main"], {"action": "pause"}),
    ("GET", "api-crowd"): (LEAD, 200, ["main"]),
    ("PUT", "api-crowd"): (LEAD, 200, ["main"], CROWD),
    ("PATCH", "api-crowd"): (LEAD, 404, ["main"], {"let_return": "nobody"}),
    ("DELETE", "api-crowd"): (LEAD, 204, ["main"]),
    ("GET", "api-discussion"): (SEE_GOLD, 200, ["imported"]),
    ("POST", "api-discussion"): (SEE_GOLD, 404, ["imported"], {"id": 0, "text": "Why?"}),
    ("POST", "api-training"): (LEAD, 201, [], {"name": "new", "units": "secret-set"}),
    ("GET", "api-known"): (LEAD, 200),
    ("GET", "api-inbox"): (LEAD, 200),
    ("PATCH", "api-inbox"): (LEAD, 200, [], {"ids": [1], "handled": True}),
    ("GET", "api-exclusions"): (ANALYSE, 200),
    ("PUT", "api-exclusion"): (LEAD, 200, ["secret-one"], {"reason": "careless"}),
    ("DELETE", "api-exclusion"): (LEAD, 200, ["secret-one"]),
    ("POST", "api-enlarge"): (LEAD, 200, ["half"], {"more": 1}),
    ("GET", "api-versions"): (EVERYONE, 200),
    ("POST", "api-merge"): (LEAD, 200, [], {"categories": ["neg", "neu"]}),
    ("POST", "api-split"): (LEAD, 200, [], {"category": "neg", "names": ["Sad", "Angry"]}),
    ("GET", "api-log"): (LEAD, 200),
    ("GET", "api-differences"): (SEE_GOLD, 200),
    ("POST", "api-case"): (ADJUDICATE, 400),  # it asks which of the two rounds is meant
    ("DELETE", "api-case"): (ADJUDICATE, 204, [], {"unit": "u1"}),
    ("GET", "api-verdicts"): (SEE_GOLD, 200),
    ("POST", "api-verdicts"): (ADJUDICATE, 201, [], {"unit": "u1", "answer": "neg"}),
    ("POST", "api-reuse"): (LEAD, 200, [], {"unit": "u2", "use": "training"}),
    ("POST", "api-next"): (CODE, 200, ["main"]),
    ("POST", "api-close"): (LEAD, 200, ["main"]),
    ("POST", "api-unblind"): (SEE_GOLD, 204, ["main"]),
    ("GET", "api-rounds"): (ANALYSE, 200),
    ("POST", "api-rounds"): (LEAD, 201, [], {"name": "next", "coders_per_unit": 2}),
    ("POST", "api-import"): (LEAD, 202, ["units"], units_file),
    ("GET", "api-job"): (LEAD, 200, ["JOB"]),
    ("POST", "api-job"): (LEAD, 409, ["JOB"]),
    ("DELETE", "api-job"): (LEAD, 202, ["JOB"]),
    ("GET", "api-units"): (ANALYSE, 200),
    ("PATCH", "api-units"): (LEAD, 200, [], {"excluded": False}),
    ("GET", "api-imports"): (ANALYSE, 200),
    ("DELETE", "api-one-import"): (LEAD, 409, ["BATCH"]),
    ("GET", "api-samples"): (ANALYSE, 200),
    ("POST", "api-samples"): (LEAD, 201, [], {"name": "pilot", "size": 2}),
    ("GET", "api-codebook"): (EVERYONE, 200),
    ("PUT", "api-codebook"): (LEAD, 200, [], lambda: codebook(TONE).as_json()),
    ("GET", "api-team"): (LEAD, 200),
    ("POST", "api-team"): (LEAD, 201, [], {"username": "new", "roles": ["coder"]}),
    ("PUT", "api-teammate"): (LEAD, 200, ["analyst"], {"roles": ["coder"]}),
    ("DELETE", "api-teammate"): (LEAD, 204, ["analyst"]),
    ("GET", "api-agreement"): (ANALYSE, 200, [], {"round": "imported"}),
    ("GET", "api-disagreements"): (ANALYSE, 200, [], {"round": "imported"}),
    ("GET", "api-gold"): (SEE_GOLD, 200),
    ("POST", "api-gold"): (LEAD, 201, [], {"rounds": ["imported"]}),
    ("GET", "api-unresolved"): (SEE_GOLD, 200),
    ("DELETE", "api-methods"): (LEAD, 200, [], METHOD),
    ("GET", "api-methods"): (ANALYSE, 200),
    ("POST", "api-run"): (LEAD, 202, ["dictionary"], {"name": "d", "words": {"neg": ["text"]}}),
    ("GET", "api-compare"): (ANALYSE, 200),
    ("GET", "api-errors"): (ANALYSE, 200, [], METHOD),
    ("GET", "api-export"): (ANALYSE, 200, ["gold", "csv"]),
}
# (method, route): the status for a visitor, for any user and for the operator, and what is sent.
ON_THE_SERVER = {
    ("GET", "projects"): (302, 200, 200),
    ("GET", "new-project"): (302, 403, 200),
    ("POST", "new-project"): (302, 403, 302, {"title": "Another"}),
    ("POST", "join"): (302, 403, 302, {"project": "study"}),
    ("GET", "sign-in"): (200, 200, 200),
    ("POST", "sign-out"): (302, 302, 302),
    ("GET", "account"): (302, 200, 200),
    ("POST", "tokens"): (302, 200, 200),
    ("GET", "server"): (302, 403, 200),
    ("POST", "server"): (302, 403, 302, {"username": "coder", "allow": "on"}),
    ("POST", "backup"): (302, 403, None),  # the operator's download is tested on a real server
    ("GET", "upload-sheet"): (302, 200, 200),
    ("POST", "upload-sheet"): (302, 302, 302, labels_file),
    ("POST", "api-sheet"): (401, 200, 200, labels_file),
    ("GET", "api-projects"): (401, 200, 200),
    ("POST", "api-projects"): (401, 403, 201, {"title": "Another"}),
}
for more in (access_dictionaries, access_llms):
    IN_A_PROJECT |= more.IN_A_PROJECT
    ON_THE_SERVER |= more.ON_THE_SERVER
TESTED_APART = {"api-submit", "api-skip", "api-flag", "crowd-entry", "link", "sheet", "sheet-tab"}


@pytest.fixture
def team(study):
    study.add_units(4)
    for role in ROLES:
        study.join(role, role)
    study.open(k=2)
    study.add_labels(**{"secret-one": "neg pos neu", "secret-two": "neg neg neu"})
    study.command("gold", "--round", "imported")
    study.add_answers("predictions", "pos pos pos", name="secret-method")
    study.load("known", "text,label\nsecret text,neg\n", name="secret-set")
    study.command("sample", "half", "--size", 2)
    study.command("adjudicate", "u2", "--label", "neu")
    study.command("crowd", "main", "--workers", 2, "--consent", "I agree.")
    study.clients["visitor"] = Client()
    study.clients["outsider"] = Client()
    study.clients["outsider"].force_login(accounts.create_user("outsider"))
    study.clients["operator"] = Client()
    study.clients["operator"].force_login(accounts.create_user("operator", is_operator=True))
    study.placeholders = {
        "UPLOAD": uploads.store(study.project.pk, units_file()["file"]),
        "JOB": Job.objects.create(project=study.project, title="Work", arguments={}).pk,
        "BATCH": study.project.batches.get().pk,
    }
    return study


def send(client, method, url, body):
    """Each request meets the same data, since its changes are rolled back."""
    body = body() if callable(body) else body or {}
    with transaction.atomic():
        if method == "GET" or "file" in body or not url.startswith("/api/"):
            response = getattr(client, method.lower())(url, body)
        else:
            response = client.generic(method, url, json.dumps(body), "application/json")
        transaction.set_rollback(True)
    return response


def walk(team, who):
    for (method, route), row in IN_A_PROJECT.items():
        allowed, status, arguments, body = (*row, None, None)[:4]
        url = team.url(route, *(team.placeholders.get(a, a) for a in arguments or []))
        if body is METHOD and method != "GET":
            url += f"?{urlencode(METHOD)}"
        yield (method, route), allowed, status, send(team.clients[who], method, url, body)


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_only_its_own_access(team, role):
    for request, allowed, status, response in walk(team, role):
        assert response.status_code == (status if role in allowed else 403), request


@pytest.mark.parametrize("who", ["outsider", "operator"])
def test_a_project_does_not_exist_for_those_outside_it(team, who):
    for request, _, _, response in walk(team, who):
        assert response.status_code == 404, request


def test_a_visitor_is_asked_to_sign_in(team):
    for request, _, _, response in walk(team, "visitor"):
        assert response.status_code == 401 or response.url.startswith("/sign-in/"), request


def test_server_pages_are_for_whom_they_are_meant(team):
    for (method, route), row in ON_THE_SERVER.items():
        for who, status in zip(("visitor", "lead", "operator"), row, strict=False):
            client = Client()
            client.cookies.update(team.clients[who].cookies)
            if status:
                response = send(client, method, reverse(route), (*row, None)[3])
                assert response.status_code == status, (method, route, who)


@pytest.mark.parametrize("route", ["api-submit", "api-skip", "api-flag"])
def test_only_its_holder_can_act_on_an_assignment(team, route):
    url = reverse(route, args=[team.held("coder")[0]["id"]])
    body = {"key": str(uuid4()), "answers": {"tone": "neg"}, "reason": "?", "comment": "?"}

    found = {
        who: send(client, "POST", url, body).status_code for who, client in team.clients.items()
    }

    assert found == {**dict.fromkeys(team.clients, 404), "coder": 200, "visitor": 401}


def test_an_uploaded_sheet_is_its_uploaders_alone(team):
    url = team.clients["coder"].post(reverse("upload-sheet"), labels_file()).url

    for page in (url, f"{url}matrix/"):
        found = {who: client.get(page).status_code for who, client in team.clients.items()}
        assert found == {**dict.fromkeys(team.clients, 404), "coder": 200, "visitor": 302}


def test_a_link_opens_only_with_its_secret(team):
    link = accounts.issue_link(Link.Purpose.SET_PASSWORD, user=team.members["coder"].user)

    assert Client().get(link).status_code == 200
    assert Client().get("/link/wrong/").status_code == 404


def test_no_response_to_a_coder_changes_with_others_labels_predictions_or_gold(team):
    def seen():
        return {
            request: [line for line in response.text.splitlines() if "csrf" not in line]
            for request, _, _, response in walk(team, "coder")
        }

    team.join("secret-three", "coder")
    team.held("coder")
    done = team.held("secret-three")[0]
    team.submit("secret-three", done, "neg")
    before = seen()

    team.submit("secret-three", done, "pos")
    team.add_answers("gold", "pos pos pos pos")
    team.add_answers("predictions", "neu neg neu neg", name="secret-method")

    assert seen() == before
    assert "secret" not in str(before)
    assert Assignment.objects.filter(state="done", round__name="main").count() == 1


def routes(patterns):
    for pattern in patterns:
        yield from routes(pattern.url_patterns) if hasattr(pattern, "url_patterns") else [pattern]


def test_every_route_has_a_row():
    listed = {route for _, route in [*IN_A_PROJECT, *ON_THE_SERVER]} | TESTED_APART

    assert listed == {route.name for route in routes(get_resolver().url_patterns)}


def test_every_method_of_a_project_route_has_a_row(team):
    arguments = {route: (*row, [])[2] for (_, route), row in IN_A_PROJECT.items()}
    for route, rest in arguments.items():
        url = team.url(route, *(team.placeholders.get(a, a) for a in rest))
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            if (method, route) not in IN_A_PROJECT:
                assert send(team.clients["lead"], method, url, None).status_code == 405
