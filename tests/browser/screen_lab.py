"""One server for all tests of the coding screen, with a project for each kind of study."""

import csv
import io
import json
from itertools import count

import yaml
from playwright.sync_api import expect

from tests.browser.people import LAB_HOST, expect_saved, unit_text
from tests.installation import PASSWORD, TONE, Installation

MIXED = """
instructions: |
  Read the **whole** sentence before you answer.

  - Judge what is said, not who says it.
questions:
  - code: relevant
    prompt: Is this about policy?
    categories: [{code: "yes", name: "Yes"}, {code: "no", name: "No"}]
  - code: tone
    prompt: What is the tone?
    type: ordinal
    show_if: {relevant: ["yes"]}
    categories:
      - {code: neg, name: Negative, examples: [Prices soar.], counter_examples: [Prices fell.]}
      - {code: pos, name: Positive}
      - {code: unclear, name: Cannot tell, off_scale: true}
  - code: actors
    prompt: Who is named?
    type: multi
    categories:
      - {code: gov, name: Government, parent: State}
      - {code: court, name: Courts, parent: State}
      - {code: firm, name: Firms, parent: Society}
  - {code: sure, prompt: "How sure are you?", type: number, min: 0, max: 5000}
  - {code: remark, prompt: "Anything else?", type: text, required: false}
"""
OPTIONAL = TONE + "  - {code: topic, required: false, categories: [tax, war]}\n"
AREAS = ["Économie", "Health", "Farming", "Labour", "Schools"]
AREAS += ["Energy", "Transport", "Crime", "Housing", "Defence"]
TOPICS = "general budget research safety prices staff rules aid trade fraud".split()  # noqa: SIM905
POLICIES = [
    {"code": f"{at}{n:02}", "name": f"{level} {topic} ({area[:4]})", "parent": area}
    for at, area in enumerate(AREAS, 1)
    for n, (level, topic) in enumerate((x, t) for x in ("National", "Régional") for t in TOPICS)
]
SCRIPTS = {
    "Arabic": "قال الوزير إن الاقتصاد نما بنسبة 3% في عام 2024، وإن خطة (IMF) ستستمر.",
    "Japanese": "政府は来年度の予算案を閣議決定し、社会保障費の増加に対応する方針を示した。" * 4,
    "long": "\n\n".join(["The state of our union is strong, and growing. " * 11 + "Yes."] * 50),
    "unbroken": "https://example.org/" + "x" * 400,
}
PLAIN = [f"<i>text {n}{' and on' * 300 * (n % 2)}" for n in range(40)]


def policy_codebook(kind):
    question = {"code": "policy", "prompt": "Which policy?", "type": kind, "categories": POLICIES}
    return yaml.safe_dump({"questions": [question]})


# Project → its codebook, its texts and its number of coders. Each test takes coders of its own.
PROJECTS = {
    "tone": (TONE, PLAIN, 30),
    "mixed": (MIXED, PLAIN, 15),
    "optional": (OPTIONAL, PLAIN, 3),
    "policy": (policy_codebook("nominal"), PLAIN, 5),
    "policies": (policy_codebook("multi"), PLAIN, 3),
    "scripts": (TONE, SCRIPTS.values(), 4),
    "training": (TONE, PLAIN, 6),
    "steered": (TONE, PLAIN, 1),
    "crowd": (TONE, PLAIN[:2], 0),
}
KNOWN = """id,text,label,explanation
k1,Prices soar.,neg,Rising prices are bad news.
k2,Jobs vanish.,neg,Lost jobs are bad news.
"""
SET_UP = """
import contextlib, io, json, os
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.test import Client
from annotate.projects import queries, services
from annotate.site.database import migrate

migrate()
os.chdir(folder)
password, cookies = make_password(password), {}
with contextlib.redirect_stdout(io.StringIO()) as printed:
    for command in commands:
        call_command(*command)
for name, project, role in members:
    project = queries.get_project(project)
    user = services.invite(project=project, username=name, roles=[role], by=None).member.user
    user.password = password
    user.save()
    client = Client()
    client.force_login(user)
    cookies[name] = {key: cookie.value for key, cookie in client.cookies.items()}
print(json.dumps([cookies, printed.getvalue()]))
"""


class Lab(Installation):
    def set_up(self):
        self.write("known.csv", KNOWN)
        commands, members = [], []
        for slug, (codebook, texts, n_coders) in PROJECTS.items():
            units = io.StringIO()
            csv.writer(units, lineterminator="\n").writerows([("id", "text"), *enumerate(texts)])
            self.write(f"{slug}.yaml", codebook)
            self.write(f"{slug}.csv", units.getvalue())
            commands += [
                f"create {slug} --codebook {slug}.yaml",
                f"import {slug} units {slug}.csv",
            ]
            opening = f"round {slug} main --coders-per-unit {n_coders or 1}"
            if slug == "training":
                opening += " --training practice"
                commands += [
                    "import training known known.csv --name known",
                    "train training practice --units known --pass-mark 50",
                ]
            commands.append(opening)
            members += [(f"{slug}-{n}", slug, "coder") for n in range(n_coders)]
            members.append((f"{slug}-analyst", slug, "analyst"))
        commands.append("crowd crowd main --workers 1 --consent Welcome.")
        given = {
            "folder": str(self.folder),
            "password": PASSWORD,
            "commands": [command.split() for command in commands],
            "members": members,
        }
        self.cookies, self.printed = json.loads(self.python(f"globals().update({given!r}){SET_UP}"))
        self._taken = {slug: count() for slug in PROJECTS}

    @property
    def lab_url(self):
        return self.url.replace("127.0.0.1", LAB_HOST)

    def next_coder(self, project):
        return f"{project}-{next(self._taken[project])}"

    def exported(self, project):
        with self.client() as client:
            client.cookies.update(self.cookies[f"{project}-analyst"])
            reply = client.get(f"/api/projects/{project}/export/labels.jsonl").raise_for_status()
        return [json.loads(line) for line in reply.text.splitlines()]


class Coder:
    """Someone at the coding screen, on plain HTTP."""

    def __init__(self, lab, page, project, round="main"):
        self.lab, self.page, self.project, self.round = lab, page, project, round
        self.name = lab.next_coder(project)
        self.url = f"{lab.lab_url}/projects/{project}/rounds/{round}/code/"

    def sit_down(self):
        cookies = self.lab.cookies[self.name].items()
        self.page.context.add_cookies(
            [{"name": name, "value": value, "url": self.lab.lab_url} for name, value in cookies]
        )
        self.page.goto(self.url)
        unit_text(self.page)
        return self

    @property
    def text(self):
        return unit_text(self.page)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def write(self, text):
        self.page.keyboard.type(text)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def labels(self):
        """As the project's export has them."""
        rows = self.lab.exported(self.project)
        return sorted(row["label"] for row in rows if row["coder"] == self.name)

    def answers(self):
        """As the server has them once all is saved, in order. A skipped unit's are None."""
        expect_saved(self.page)
        with self.lab.client() as client:
            client.cookies.update(self.lab.cookies[self.name])
            reply = client.get(f"/api/projects/{self.project}/rounds/{self.round}/history/")
        return [unit.get("answers") for unit in reply.raise_for_status().json()["units"]]
