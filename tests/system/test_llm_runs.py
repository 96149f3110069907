"""LLM runs in the real program: a kill, the key's secrecy, the manual, and a real model."""

import io
import os
import re
import shlex
import socket
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest
from django.core.management import call_command

from annotate.publish.exports import KINDS
from tests.annotate.study import Study, csv_text
from tests.installation import PASSWORD, ROOT, TONE
from tests.llm_server import KEY, MODEL, LlmServer, error, says

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START = """
from io import StringIO
from django.core.management import call_command
for line in (
    "create debates --codebook {0}/codebook.yaml",
    "import debates units {0}/units.csv",
    "import debates gold {0}/gold.csv",
):
    call_command(*line.split(), stdout=StringIO())
"""
OPERATOR = f"""
from annotate.projects import accounts, queries, services
user = accounts.create_user("lena", is_operator=True)
user.set_password({PASSWORD!r})
user.save()
services.add_member(project=queries.get_project("debates"), user=user, roles=["lead"], by=None)
print(accounts.issue_token(user))
"""


def start_study(installation, labelled):
    """Returns the token of its lead, who is also the operator."""
    rows = list(enumerate(labelled))
    installation.write("codebook.yaml", TONE)
    installation.write("units.csv", "id,text\n" + "".join(f"u{i},{t}\n" for i, (t, _) in rows))
    installation.write("gold.csv", "unit,label\n" + "".join(f"u{i},{c}\n" for i, (_, c) in rows))
    migrate = "from annotate.site.database import migrate; migrate()"
    return installation.python(migrate + START.format(installation.folder) + OPERATOR).strip()


def reports(n):
    kinds = [("bad", "neg"), ("plain", "neu"), ("good", "pos")]
    return [(f"Report {i} has {kinds[i % 3][0]} news", kinds[i % 3][1]) for i in range(n)]


def query(installation, sql):
    with closing(sqlite3.connect(installation.home / "intercoder.sqlite3")) as database:
        return database.execute(sql).fetchall()


def wait_until(is_so, seconds=60):
    deadline = time.monotonic() + seconds
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_run_goes_on_without_paying_twice_and_the_key_stays_in_its_file(installation):
    token, api = start_study(installation, reports(40)), "/api/projects/debates"
    installation.env["OPENAI_LOG"] = "debug"
    installation.start()
    with LlmServer(key=KEY) as server:
        echoes = {
            "Report 37 has plain news": error(400, f"Bad header: Bearer {KEY}"),
            "Report 38 has good news": error(400, f"The key {KEY[:14]}… may not ask that."),
            "Report 39 has bad news": says(f"Your key is {KEY}"),
        }
        server.rule = lambda _: len(server.requests) > 20 and says("Neutral", delay=60)
        with installation.client(token) as client:
            client.post("/api/endpoints/", json={"name": "lab", "url": server.url, "key": KEY})
            client.post(f"{api}/methods/llm/", json={"name": "llm", "model": MODEL})
        wait_until(lambda: len(server.requests) == 28)
        wait_until(lambda: query(installation, "SELECT count(*) FROM methods_reply") == [(20,)])

        installation.stop(crash=True)
        [ledger] = (installation.home / "llm_unanswered").iterdir()
        assert int(ledger.read_text()) > 8 * 1000  # what was in flight counts towards the cap
        server.rule = lambda request: echoes.get(request.text)
        installation.start()
        wait_until(lambda: query(installation, "SELECT status FROM jobs_job") == [("done",)])

        asked = Counter(server.texts)
        assert {asked[text] for text in server.texts[:20]} == {1}
        assert sum(asked[text] for text, _ in reports(40)) == 48
        server.rule = lambda _: error(403, f"{KEY} is blocked")
        with installation.client(token) as client:
            client.post(f"{api}/methods/llm/", json={"name": "b", "model": MODEL, "repeat": 2})
        wait_until(lambda: ("failed",) in query(installation, "SELECT status FROM jobs_job"))

    with installation.client() as client:
        client.get("/sign-in/")
        form = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
        client.post("/sign-in/", data=form | {"username": "lena", "password": PASSWORD})
        backup = client.post(
            "/server/backup/", data={"csrfmiddlewaretoken": client.cookies["csrftoken"]}
        )
        pages = ["methods/llm/", "methods/run/?method=llm", "results/errors/?method=llm", "log/"]
        paths = [
            *("/server/", "/server/endpoints/", "/api/endpoints/", "/projects/debates/jobs/2/"),
            *(f"/projects/debates/{page}" for page in pages),
            *(f"{api}/{call}" for call in ("methods/", "methods/llm/endpoints/", "jobs/2/")),
        ]
        shown = {path: client.get(path).raise_for_status().text for path in paths}
        shown |= {kind: client.get(f"{api}/export/{kind}.jsonl").text for kind in KINDS}
    installation.stop()
    installation.write("shown.txt", str(shown))
    (installation.folder / "backup.sqlite3").write_bytes(backup.content)

    assert backup.content.startswith(b"SQLite")
    assert shown["/projects/debates/results/errors/?method=llm"].count("[key]") == 3
    assert "[key] is blocked" in shown[f"{api}/jobs/2/"]
    files = [path for path in installation.folder.rglob("*") if path.is_file()]
    assert [f.name for f in files if KEY[:14].encode() in f.read_bytes()] == ["llm_endpoints.json"]


def test_the_commands_in_the_manual_run(study_in_manual):
    manual = (ROOT / "docs" / "llms.md").read_text(encoding="utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)).splitlines()
    with LlmServer() as server:
        for line in lines:
            line = line.replace("http://127.0.0.1:11434/v1", server.url)
            program, *arguments = shlex.split(line, comments=True)
            assert program == "intercoder"
            call_command(*arguments, stdout=io.StringIO())

    assert len(lines) > 5


@pytest.fixture
def study_in_manual(db, settings, tmp_path, monkeypatch):
    settings.HOME = tmp_path
    monkeypatch.delenv("INTERCODER_LLM_URL", raising=False)
    study, rows = Study("debates"), list(enumerate(reports(30)))
    study.load("units", csv_text("id,text", [(f"u{i}", text) for i, (text, _) in rows]))
    study.add_answers("gold", " ".join(code for _, (_, code) in rows))


@pytest.fixture
def transformers_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    log = tmp_path / "transformers.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [
                *(program, "serve", SMALL_MODEL, "--host", "127.0.0.1", "--port", str(port)),
                *("--device", "cpu", "--dtype", "float32"),
            ],
            env=os.environ | quiet | {"OMP_NUM_THREADS": "1"},
            stdout=output,
            stderr=output,
        )

    def is_up():
        assert process.poll() is None, log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
        return False

    try:
        wait_until(is_up, 600)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        process.terminate()
        process.wait(60)


@pytest.mark.models
def test_a_real_model_on_a_real_server_is_run_and_compared(installation, transformers_server):
    labelled = [
        ("Wages are rising and everyone is delighted.", "pos"),
        ("The factory closed and thousands lost their jobs.", "neg"),
        ("The committee meets on Tuesday.", "neu"),
        ("This is a wonderful year for our exports.", "pos"),
        ("The crisis is a terrible disaster for families.", "neg"),
        ("The report has twelve pages.", "neu"),
        ("Profits are at a record high.", "pos"),
        ("Poverty is getting worse every month.", "neg"),
    ]
    start_study(installation, labelled)
    installation.run("endpoint", "add", "local", transformers_server)
    run = ("run", "debates", "llm", "--model", SMALL_MODEL, "--reply-tokens", 24)
    short = ("--instructions", "Is the text Positive, Negative or Neutral? Answer in one word.")

    assert "answers" in installation.run("endpoint", "test", "local")
    installation.run(*run, "--name", "codebook")
    installation.run(*run, "--name", "few-shot", "--examples", 1)
    installation.run(*run, "--name", "short", *short)
    installation.run(*run, "--name", "again", *short)

    assert query(installation, "SELECT count(*) FROM methods_reply") == [(3 * len(labelled),)]
    found = query(
        installation,
        "SELECT raw, status, name FROM methods_prediction "
        "LEFT JOIN codebook_category AS category ON category.id = category_id",
    )
    print(*found, sep="\n")
    assert {status for _, status, _ in found} <= {"ok", "unparsable", "cut off"}
    assert sum(status == "ok" for _, status, _ in found) >= len(labelled)
    assert all(name.lower() in raw.lower() for raw, status, name in found if status == "ok")
    details = installation.json("methods", "debates", "codebook")["details"]
    assert all(SMALL_MODEL in name for name in details["models_returned"])
    assert (details["input_tokens"] > 800, details["replies_with_estimated_tokens"]) == (True, 0)
    assert len(installation.json("compare", "debates")["methods"]) == 4
    assert len(installation.json("llm", "debates", "agreement")["runs"]) == 3
    refused = installation.attempt(*run[:4], "another", "--name", "wrong")
    assert (refused.returncode, "another" in refused.stderr) == (1, True)
