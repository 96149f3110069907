from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotate.base.errors import Conflict
from annotate.projects import accounts, services
from annotate.projects.models import Link, User
from tests.annotate.study import Study
from tests.installation import PASSWORD


def invite(study, username, by="lead", **options):
    inviter = study.members[by].user
    return services.invite(
        project=study.project, username=username, roles=["coder"], by=inviter, **options
    )


def test_a_link_sets_a_password_once_and_looking_at_it_does_not_use_it(study):
    link = invite(study, "Dee").link

    assert Client().get(link).status_code == 200
    assert "too short" in Client().post(link, {"password": "abc"}).text
    assert Client().post(link, {"password": PASSWORD}).url == study.url("home")
    assert Client().post(link, {"password": "another password"}).status_code == 404
    assert Client().login(username="dee", password=PASSWORD)


def test_a_link_expires(study):
    link = invite(study, "dee").link
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert Client().get(link).status_code == 404


def test_the_first_account_is_the_operator_and_there_is_only_one(study):
    first, second = accounts.link_for_operator(), accounts.link_for_operator()

    Client().post(first, {"username": "olga", "password": PASSWORD})

    assert Client().post(second, {"username": "eve", "password": PASSWORD}).status_code == 404
    assert [user.username for user in User.objects.filter(is_operator=True)] == ["olga"]
    assert accounts.link_for_operator() is None


def test_a_lead_cannot_take_over_an_account_of_another_project(study):
    other = Study("other")
    other.join("rival", "lead")
    Client().post(invite(study, "dee").link, {"password": PASSWORD})

    for project, lead in ((study, "lead"), (other, "rival")):
        with pytest.raises(Conflict, match="already called"):
            invite(project, "Dee", by=lead)
    assert invite(other, "dee", by="rival", same_person=True).link is None


def test_a_link_stops_working_when_its_user_joins_a_project_that_its_issuer_does_not_lead(study):
    other = Study("other")
    other.join("rival", "lead")
    link = invite(other, "dee", by="rival").link

    study.join("dee", "analyst")

    assert Client().get(link).status_code == 404


def test_a_project_keeps_a_lead(study):
    with pytest.raises(Conflict, match="only lead"):
        services.set_roles(member=study.members["lead"], roles=["coder"], by=None)


def test_a_token_works_until_it_is_revoked(study):
    user = study.members["lead"].user
    client = Client(headers={"Authorization": f"Token {accounts.issue_token(user)}"})
    assert client.get(study.url("api-team")).status_code == 200

    study.clients["lead"].post("/account/tokens/", {"revoke": ""})

    assert client.get(study.url("api-team")).status_code == 401


@pytest.mark.parametrize(
    ("host", "public_url", "says", "start"),
    [
        ("127.0.0.1:8000", "", "only on this computer", "http://127.0.0.1:8000"),
        ("lab-pc:8000", "", "on this network", "http://lab-pc:8000"),
        (
            "127.0.0.1:8000",
            "https://code.example.org",
            "Send this link",
            "https://code.example.org",
        ),
    ],
)
def test_the_team_page_says_where_links_work(study, settings, host, public_url, says, start):
    settings.PUBLIC_URL = public_url
    form = {"username": "dee", "role": "coder"}

    page = study.clients["lead"].post(study.url("team"), form, headers={"Host": host}).text

    assert says in page
    assert f'value="{start}/link/' in page
    assert ("only on this computer" in page) == (says == "only on this computer")


def test_an_account_that_left_another_project_is_still_not_a_leads_to_reset(study):
    other = Study("other")
    other.join("rival", "lead")
    Client().post(invite(study, "dee").link, {"password": PASSWORD})
    study.command("team", "--remove", "dee")

    assert invite(other, "dee", by="rival", same_person=True).link is None


def test_a_namesake_of_an_imported_coder_needs_confirming(six):
    six.add_labels(dee="neg")

    with pytest.raises(Conflict, match="imported labels"):
        invite(six, "Dee")
    assert invite(six, "Dee", same_person=True).member.name == "dee"
