"""The real server, worker and database, over HTTP on loopback."""

import csv
import io
import re
import socket
import sqlite3
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import uuid4

import psutil
import pytest

from tests.installation import PASSWORD, TONE


@pytest.fixture
def project(installation):
    units = "id,text\n" + "".join(f"u{n},text {n}\n" for n in range(200))
    installation.run("create", "p", "--codebook", installation.write("codebook.yaml", TONE))
    installation.run("import", "p", "units", installation.write("units.csv", units))
    installation.run("round", "p", "main", "--coders-per-unit", 3)
    return installation


def post(client, url, **arguments):
    return client.post(url, **arguments).raise_for_status().json()


def submit(client, unit, key=None):
    body = {"key": key or str(uuid4()), "answers": {"tone": "neg"}}
    return post(client, f"/api/assignments/{unit['id']}/submit/", json=body)["assignments"]


def held(client):
    return post(client, "/api/projects/p/rounds/main/next/")["assignments"]


def exported_labels(installation):
    installation.run("export", "p", "labels", "-o", "labels.csv")
    text = (installation.folder / "labels.csv").read_text(encoding="utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@pytest.mark.long
def test_twenty_coders_at_once_leave_three_different_coders_on_every_unit(project):
    tokens = project.members("p", [f"coder{n}" for n in range(20)], "coder")
    project.start()

    def code(token):
        with project.client(token) as client, ThreadPoolExecutor(2) as twice:
            queue = held(client)
            while queue:
                key = str(uuid4())
                queue, _ = twice.map(submit, [client] * 2, [queue[0]] * 2, [key] * 2)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(code, tokens))

    coders = defaultdict(list)
    for row in exported_labels(project):
        coders[row["unit"]].append(row["coder"])
    assert [(len(names), len(set(names))) for names in coders.values()] == [(3, 3)] * 200
    with closing(sqlite3.connect(project.home / "intercoder.sqlite3")) as database:
        assert database.execute("SELECT COUNT(*) FROM coding_submission").fetchone() == (600,)
    assert project.log == ""


def test_a_killed_server_has_every_acknowledged_label_and_leaves_no_worker(project):
    [token] = project.members("p", ["ann"], "coder")
    project.start()
    children = eventually(psutil.Process(project.server.pid).children)
    with project.client(token) as client:
        for unit in held(client):
            submit(client, unit)

    project.stop(crash=True)

    assert len(exported_labels(project)) == 10
    assert eventually(lambda: all(map(has_ended, children)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_an_import_whose_worker_is_killed_is_finished_by_the_next(project):
    [token] = project.members("p", ["lena"], "lead")
    project.start()
    content = "id,text\n" + "".join(f"more{n},text\n" for n in range(60_000))
    with project.client(token) as client:
        job = post(client, "/api/projects/p/import/units/", files={"file": ("more.csv", content)})
        eventually(lambda: 0 < client.get(job["url"]).json()["share_done"] < 1)
        children = psutil.Process(project.server.pid).children()
        next(child for child in children if "spawn_main" in " ".join(child.cmdline())).kill()
        assert client.get("/api/projects/p/units/").json()["count"] == 200

        eventually(lambda: client.get(job["url"]).json()["status"] == "done")

        assert client.get("/api/projects/p/units/").json()["count"] == 60_200


def form_post(client, url, action=None, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    return client.post(action or url, data={"csrfmiddlewaretoken": token, **fields})


def test_a_downloaded_backup_restores_and_what_it_replaces_is_kept(project):
    [token] = project.members("p", ["ann"], "coder")
    link = project.start()
    with project.client(token) as coder, project.client() as operator:
        queue = submit(coder, held(coder)[0])
        form_post(operator, link, username="olga", password=PASSWORD).raise_for_status()
        backup = form_post(operator, "/server/", "/server/backup/").raise_for_status().content
        submit(coder, queue[0])
        assert operator.cookies["sessionid"].encode() not in backup
    (project.folder / "backup").write_bytes(backup)
    assert "Stop the server" in project.attempt("restore", "backup").stderr
    project.stop(crash=True)

    replaced = re.search(r"kept in (.*)\.$", project.run("restore", "backup"))[1]

    assert len(exported_labels(project)) == 1
    project.run("restore", replaced)
    assert len(exported_labels(project)) == 2


def test_a_damaged_database_can_be_restored_but_a_damaged_backup_cannot(project):
    project.run("backup", "good")
    (project.folder / "cut").write_bytes((project.folder / "good").read_bytes()[:50_000])
    assert "damaged" in project.attempt("restore", "cut").stderr
    assert "not an Intercoder backup" in project.attempt("restore", "units.csv").stderr

    (project.home / "intercoder.sqlite3").write_bytes(b"ruined" * 1000)
    project.run("restore", "good")

    assert project.json("corpus", "p")["count"] == 200


def test_the_server_keeps_the_last_seven_daily_backups(installation):
    folder = installation.home / "backups"
    folder.mkdir(parents=True)
    for day in range(1, 10):
        (folder / f"daily-2001-01-0{day}.sqlite3").touch()

    installation.start()

    eventually(lambda: len(list(folder.iterdir())) == 7)
    oldest, *_, today = sorted(folder.iterdir())
    assert oldest.name == "daily-2001-01-04.sqlite3"
    assert today.read_bytes().startswith(b"SQLite format 3")


def test_the_server_says_so_when_its_port_or_its_data_is_in_use(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = installation.attempt("serve", "--port", taken.getsockname()[1])
    assert "Choose another with --port" in refused.stderr

    installation.start()

    assert "already running" in installation.attempt("serve", "--port", 0).stderr


def test_an_answer_from_before_a_restore_never_lands_on_another_unit(project):
    [token] = project.members("p", ["ann"], "coder")
    project.run("backup", "backup")
    ids = []
    for seed in (1, 2):
        project.run("restore", "backup")
        project.run("round", "p", "later", "--coders-per-unit", 1, "--seed", seed)
        project.start()
        with project.client(token) as client:
            queue = post(client, "/api/projects/p/rounds/later/next/")["assignments"]
        ids.append({unit["id"] for unit in queue})
        project.stop()

    assert ids[0].isdisjoint(ids[1])
