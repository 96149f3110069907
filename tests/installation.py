"""The real program on a data folder of its own, for tests and benchmarks to run from outside."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]
PASSWORD = "a quiet reading room"
TONE = """
instructions: Judge the marked sentence.
questions:
  - code: tone
    prompt: What is the tone?
    type: ordinal
    categories:
      - {code: neg, name: Negative, definition: Things are bad or getting worse.}
      - {code: neu, name: Neutral}
      - {code: pos, name: Positive}
"""


def chromium_path():
    # The shell has no toolbar to draw, which saves a third of the browser tests' time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


class Installation:
    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py")):
        self.folder, self.program = Path(folder), list(program)
        self.home = self.folder / "home"
        self.env = {**os.environ, "INTERCODER_HOME": str(self.home)}
        for name in ("DJANGO_SETTINGS_MODULE", "PYTHONDONTWRITEBYTECODE"):
            self.env.pop(name, None)
        self.server = self.url = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def attempt(self, *arguments):
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def python(self, code):
        """Run code inside the application: one start-up for what would take many commands."""
        prelude = "import django; django.setup()\n"
        env = {**self.env, "DJANGO_SETTINGS_MODULE": "annotate.site.settings"}
        command = [sys.executable, "-c", prelude + code]
        return subprocess.check_output(command, cwd=ROOT, env=env, encoding="utf-8")

    def members(self, project, names, role):
        """Invite people, and return their API tokens."""
        return self.python(
            "from annotate.projects import accounts, queries, services\n"
            f"for name in {list(names)!r}:\n"
            f"    p = queries.get_project({project!r})\n"
            f"    made = services.invite(project=p, username=name, roles=[{role!r}], by=None)\n"
            "    print(accounts.issue_token(made.member.user))"
        ).split()

    def start(self, command="serve", port=0):
        """Start the server on loopback, and return the link that it prints."""
        with (self.folder / "server.log").open("a") as log:
            self.server = subprocess.Popen(
                [*self.program, command, "--port", str(port)],
                cwd=self.folder,
                env=self.env,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
            )
        for line in self.server.stdout:
            if link := re.search(r"(http://127\.0\.0\.1:(\d+))/\S*", line):
                self.url, self.port = link[1], int(link[2])
                return link[0]
        raise AssertionError(f"The server did not start: {self.log}")

    @property
    def log(self):
        return (self.folder / "server.log").read_text(encoding="utf-8")

    def stop(self, *, crash=False):
        if self.server is not None:
            self.server.kill() if crash else self.server.terminate()
            self.server.communicate(timeout=30)
            self.server = None

    def client(self, token=None):
        headers = {"Authorization": f"Token {token}"} if token else {}
        return httpx.Client(
            base_url=self.url,
            headers=headers,
            trust_env=False,
            verify=False,  # plain HTTP on loopback, so no certificates need loading
            follow_redirects=True,
            timeout=120,
        )
