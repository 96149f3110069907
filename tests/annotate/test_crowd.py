from urllib.parse import urlsplit

import pytest
from django.test import Client


@pytest.fixture
def crowd(six):
    six.open(k=2)
    six.open(k=1, name="private")
    terms = [
        "--workers",
        2,
        "--units-each",
        3,
        "--consent",
        "**Free** to stop.",
        "--completion-code",
        "C0DE",
    ]
    six.link = urlsplit(six.command("crowd", "main", *terms).strip()).path
    return six


def enter(study, worker_id):
    study.clients[worker_id] = Client()
    return study.clients[worker_id].post(f"{study.link}?PROLIFIC_PID={worker_id}")


def test_a_worker_consents_codes_their_units_and_gets_the_code(crowd):
    assert "<strong>Free</strong> to stop." in Client().get(crowd.link).text
    assert crowd.json("crowd", "main")["workers"] == []
    enter(crowd, "5f3a")
    replies = [crowd.queue("5f3a")]

    while replies[-1]["assignments"]:
        replies.append(crowd.submit("5f3a", replies[-1]["assignments"][0], seconds=30).json())

    assert [reply.get("completion_code") for reply in replies] == [None, None, None, "C0DE"]
    [worker] = crowd.json("crowd", "main")["workers"]
    assert (worker["worker_id"], worker["units"], worker["minutes"]) == ("5f3a", 3, 1.5)
    assert {row["coder"] for row in crowd.export("labels")} == {"worker-1"}
    assert b"5f3a,worker-1,3,0,1.5" in b"".join(
        crowd.get("crowd", "main", format="csv").streaming_content
    )


def test_a_worker_reaches_no_other_round_and_is_in_no_other_plan(crowd):
    enter(crowd, "5f3a")

    assert crowd.post("api-next", "private", who="5f3a").status_code == 404
    assert crowd.get("code", "private", who="5f3a").status_code == 404
    assert "private" not in crowd.get("home", who="5f3a").text
    crowd.open(k=1, name="later", balanced=True)
    assert len(crowd.json("progress", "--round", "later")[0]["coders"]) == 3


def test_the_link_is_capped_and_can_be_revoked(crowd):
    assert [enter(crowd, name).status_code for name in ("a", "b", "c")] == [302, 302, 409]

    crowd.command("crowd", "main", "--revoke")

    assert Client().get(crowd.link).status_code == 404
    assert crowd.held("a")
    assert crowd.link not in crowd.command("crowd", "main", "--workers", 3, "--consent", "Yes.")


def test_knowing_an_id_is_not_enough_to_become_that_worker(crowd):
    enter(crowd, "5f3a")
    own = crowd.clients["5f3a"]

    assert enter(crowd, "5F3A").status_code == 409
    assert own.get(f"{crowd.link}?id=5f3a").status_code == 302
    crowd.command("crowd", "main", "--let-return", "worker-1")
    assert [enter(crowd, "5f3a").status_code for _ in range(2)] == [302, 409]


def test_a_placeholder_that_the_platform_did_not_fill_is_no_id(crowd):
    assert enter(crowd, "{{PROLIFIC_PID}}").status_code == 400


def test_a_worker_goes_through_the_training_and_is_paid_even_if_they_fail(six):
    six.load("known", "text,label\nknown,neg\n", name="set")
    six.command("train", "practice", "--units", "set", "--pass-mark", 100)
    six.open(k=2, training="practice")
    six.link = urlsplit(
        six.command("crowd", "main", "--workers", 2, "--consent", "Yes.").strip()
    ).path
    for name in ("right", "wrong"):
        enter(six, name)
    assert "completion_code" not in six.queue("right")

    passed = six.submit("right", six.held("right", "practice")[0], "neg").json()
    failed = six.submit("wrong", six.held("wrong", "practice")[0], "pos").json()

    assert (passed["go_to"], "completion_code" in passed) == ("main", False)
    assert failed["completion_code"] == six.json("crowd", "main")["completion_code"]
    assert [worker["training"] for worker in six.json("crowd", "main")["workers"]] == [
        "passed",
        "failed",
    ]


def test_skipping_does_not_open_the_whole_sample_to_a_worker(study):
    study.add_units(60)
    study.open(k=1)
    terms = ["--workers", 1, "--units-each", 2, "--consent", "Yes."]
    study.link = urlsplit(study.command("crowd", "main", *terms).strip()).path
    enter(study, "w")
    seen, held = set(), study.held("w")

    while held:
        seen.add(held[0]["text"])
        held = study.note("w", held[0], "skip").json()["assignments"]

    assert len(seen) < 20


def test_one_id_is_one_coder_in_every_round_and_finds_their_code_again(crowd):
    enter(crowd, "w")
    crowd.code_all("w")
    assert "Your completion code is <strong>C0DE" in crowd.get("home", who="w").text
    terms = ["--workers", 1, "--consent", "Yes.", "--completion-code", "AGAIN"]
    second = urlsplit(crowd.command("crowd", "private", *terms).strip()).path

    assert Client().post(f"{second}?id=w").status_code == 409
    crowd.clients["w"].post(f"{second}?id=w")

    crowd.code_all("w", round="private")
    assert {row["coder"] for row in crowd.export("labels")} == {"worker-1"}
    assert crowd.queue("w", "private")["completion_code"] == "AGAIN"


def test_nobody_enters_a_round_that_has_no_work_left(crowd):
    crowd.code_all("ann")
    crowd.code_all("bob")

    assert enter(crowd, "late").status_code == 409
