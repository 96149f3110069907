"""A small study, driven through the services and the API as the tests need it."""

import io
import json
import tempfile
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotate.base.staging import no_progress
from annotate.codebook.spec import Codebook
from annotate.coding.models import Seat
from annotate.coding.rounds import open_round
from annotate.files.text import read_yaml
from annotate.projects import accounts
from annotate.projects.services import add_member
from annotate.workflow.imports import import_file
from annotate.workflow.services import revise_codebook, start_project
from tests.installation import TONE


def codebook(text):
    return Codebook.from_data(read_yaml(text, "codebook.yaml"))


def csv_text(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


class Study:
    def __init__(self, slug="study", yaml=TONE):
        self.project = start_project(slug=slug, codebook=codebook(yaml), by=None)
        self.members, self.clients = {}, {}
        self.join("lead", "lead")

    def join(self, name, *roles):
        user = accounts.find_user(name) or accounts.create_user(name)
        self.members[name] = add_member(project=self.project, user=user, roles=roles, by=None)
        self.clients[name] = Client()
        self.clients[name].force_login(user)
        return self.members[name]

    def revise(self, yaml):
        return revise_codebook(project=self.project, codebook=codebook(yaml), by=None)

    def load(self, kind, content, file="file.csv", progress=no_progress, **options):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, file)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            return import_file(
                project=self.project,
                kind=kind,
                path=path,
                options=options,
                by=None,
                progress=progress,
            )

    def add_units(self, n):
        rows = [(f"u{i}", f"text {i}", "Red" if i % 2 else "Blue") for i in range(n)]
        self.load("units", csv_text("id,text,party", rows))

    def add_labels(self, name="imported", **by_coder):
        """A string of space-separated labels a coder, in the order of the units; "." is none."""
        rows = [
            (f"u{i}", coder, label)
            for coder, labels in by_coder.items()
            for i, label in enumerate(labels.split())
            if label != "."
        ]
        return self.load("labels", csv_text("unit,coder,label", rows), name=name)

    def add_answers(self, kind, labels, **options):
        rows = [(f"u{i}", a.strip("_")) for i, a in enumerate(labels.split()) if a != "."]
        return self.load(kind, csv_text("unit,label", rows), **options)

    def open(self, k, name="main", **options):
        return open_round(project=self.project, name=name, coders_per_unit=k, by=None, **options)

    def url(self, route, *arguments):
        return reverse(route, args=[self.project.slug, *arguments])

    def get(self, route, *arguments, who="lead", **query):
        return self.clients[who].get(self.url(route, *arguments), query)

    def send(self, method, url, body=None, who="lead", **extra):
        content = json.dumps(body or {})
        return self.clients[who].generic(method, url, content, "application/json", **extra)

    def queue(self, who, round="main"):
        return self.send("POST", self.url("api-next", round), who=who).json()

    def held(self, who, round="main"):
        return self.queue(who, round)["assignments"]

    def submit(self, who, assignment, label="neg", **fields):
        body = {
            "key": str(uuid4()),
            "answers": label if isinstance(label, dict) else {"tone": label},
            **fields,
        }
        return self.send("POST", reverse("api-submit", args=[assignment["id"]]), body, who)

    def note(self, who, assignment, kind, text="It is cut off.", **fields):
        body = {"key": str(uuid4()), "reason": text, "comment": text, **fields}
        return self.send("POST", reverse(f"api-{kind}", args=[assignment["id"]]), body, who)

    def post(self, route, *arguments, who="lead", query="", **body):
        return self.send("POST", f"{self.url(route, *arguments)}?{query}", body, who)

    def steer(self, *arguments, round="main"):
        return self.command("round", round, *arguments)

    def code_all(self, who, label="neg", round="main"):
        """Code until the queue is empty, and return the texts that were coded.

        `label` may be a function of the text.
        """
        texts, held = [], self.held(who, round)
        while held:
            texts.append(held[0]["text"])
            given = label(texts[-1]) if callable(label) else label
            held = self.submit(who, held[0], given).json()["assignments"]
        return texts

    def database_steps_of_a_save(self, who):
        unit, steps = self.held(who)[0], []
        connection.connection.set_progress_handler(lambda: steps.append(1), 10)
        self.submit(who, unit)
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    def expire(self, who):
        seats = Seat.objects.filter(coder=self.members[who])
        seats.update(lease_expires_at=timezone.now() - timedelta(seconds=1))

    def command(self, name, *arguments):
        out = io.StringIO()
        call_command(name, self.project.slug, *map(str, arguments), stdout=out)
        return out.getvalue()

    def refusal(self, name, *arguments):
        with pytest.raises(SystemExit) as stopped:
            self.command(name, *arguments)
        return stopped.value.code

    def json(self, name, *arguments):
        return json.loads(self.command(name, *arguments, "--json"))

    def download(self, kind, extension, **query):
        return b"".join(self.get("api-export", kind, extension, **query).streaming_content)

    def export(self, kind, **query):
        return [json.loads(line) for line in self.download(kind, "jsonl", **query).splitlines()]
