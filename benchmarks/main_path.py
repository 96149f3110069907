"""Times the main path through commands, HTTP and Chromium.

python -m benchmarks.main_path [--units N] [--peer]
"""

import argparse
import csv
import os
import platform
import random
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import psutil
from playwright.sync_api import sync_playwright

from benchmarks import workload
from benchmarks.workload import median_seconds, seconds, shown
from tests.browser import people
from tests.installation import TONE, Installation

PAGES = {
    "agreement page": "agreement/?round=labels",
    "comparison page": "results/",
    "disagreements page": "agreement/disagreements/?round=labels",
    "pairs page, with intervals": "agreement/pairs/?round=labels",
    "error listing page": "results/errors/?method=method0",
    "corpus search page": "corpus/?search=bado",
    "adjudication page": "gold/adjudicate/?round=labels",
    "gold page": "gold/",
    "home page": "",
}

# Imported labels have no times, which would spare the monitor its work on speed and drift.
AS_IF_CODED_HERE = """
from annotate.coding.models import Assignment, Round
Round.objects.update(file_name="")
Assignment.objects.filter(state="done").update(milliseconds=8500)
"""


FOUR_MORE_QUESTIONS = """
  - {code: topics, type: multi, show_if: {tone: [neg, pos]}, categories: [tax, jobs, war]}
  - {code: scheme, categories: [SCHEME]}
  - {code: heat, type: number, min: 0, max: 10}
  - {code: why, type: text, required: false}
""".replace("SCHEME", ", ".join(f"c{number}" for number in range(200)))
FIVE_ANSWERS = {"tone": "neg", "topics": ["tax", "war"], "scheme": "c7", "heat": 3, "why": "So."}


class Coder:
    def __init__(self, client, project="p", answers=None):
        self.client, self.answers = client, answers or {"tone": "neg"}
        self.held = client.post(f"/api/projects/{project}/rounds/main/next/").json()["assignments"]

    def save_and_next(self):
        body = {"key": str(uuid4()), "answers": self.answers}
        reply = self.client.post(f"/api/assignments/{self.held[0]['id']}/submit/", json=body)
        self.held = reply.raise_for_status().json()["assignments"]


def write_files(folder, n):
    dice, units = random.Random(3), workload.units(n)
    predictions = [
        (f"u{at}", f"method{method}", workload.noisy(at, dice))
        for method in range(workload.N_METHODS)
        for at in range(n)
    ]
    for name, header, rows in (
        ("units", units[0], (unit.values() for unit in units)),
        ("labels", ["unit", "coder", "label"], workload.labels(n)),
        ("predictions", ["unit", "method", "label"], predictions),
    ):
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    stems = dice.sample(workload.VOCABULARY, 4500)
    entries = [
        f"{w}*" if at % 3 == 0 else f"{w} {stems[at - 1]}" if at % 10 == 1 else w
        for at, w in enumerate(stems)
    ]
    (folder / "words.yaml").write_text(f"neg: {entries[::2]}\npos: {entries[1::2]}\n")


def time_commands(app):
    """Each without the start-up, which is timed on a command that does next to nothing."""
    app.run("create", "p", "--codebook", app.write("codebook.yaml", TONE))
    start_up = median_seconds(lambda: app.run("progress", "p"), 5)
    yield "start-up of a command", start_up
    for name, line in {
        "import": "import p units units.csv",
        "opening the round": "round p main --coders-per-unit 3",
        "import of 3 labels a unit": "import p labels labels.csv",
        "import of 5 predictions a unit": "import p predictions predictions.csv",
        "freezing gold": "gold p --round labels",
        "the same by Dawid-Skene": "gold p --round labels --rule dawid-skene",
        "dictionary of 4,500 entries": "run p dictionary words.yaml --name words",
        "agreement command": "agreement p --round labels --json",
        "compare command": "compare p --json",
        "export of the labels as CSV": "export p labels -o out.csv",
    }.items():
        yield name, seconds(lambda line=line: app.run(*line.split())) - start_up


def time_coding(app, tokens):
    coders = [Coder(app.client(token)) for token in tokens]
    yield "save-and-next", median_seconds(coders[0].save_and_next, 300)

    def burst(coder):
        return [seconds(coder.save_and_next) for _ in range(50)]

    with ThreadPoolExecutor(len(coders)) as pool:
        times = sorted(taken for each in pool.map(burst, coders) for taken in each)
    yield "save-and-next, 20 coders without pause, 95th percentile", times[len(times) * 95 // 100]

    app.run("create", "other")
    importing = threading.Thread(target=app.run, args=("import", "other", "units", "units.csv"))
    importing.start()
    times = []
    while importing.is_alive():
        times.append(seconds(coders[0].save_and_next))
        time.sleep(0.02)
    yield "save-and-next during an import, slowest", max(times)


def time_full_plan(app, tokens):
    """Saves with and without checks, a balanced plan and five questions take turns."""
    app.run("codebook", "other", app.write("five.yaml", TONE + FOUR_MORE_QUESTIONS))
    checks = "text,tone\n" + "".join(f"{unit['text']},neg\n" for unit in workload.units(300))
    app.run("import", "other", "known", app.write("checks.csv", checks))
    app.members("other", [f"live{at}" for at in range(workload.N_CODERS)], "coder")
    plan = ["round", "other", "main", "--coders-per-unit", 3, "--balanced", "--checks", "checks"]
    yield "opening a balanced round, with start-up", seconds(lambda: app.run(*plan))
    plain, full = Coder(app.client(tokens[1])), Coder(app.client(tokens[1]), "other", FIVE_ANSWERS)
    times = [(seconds(plain.save_and_next), seconds(full.save_and_next)) for _ in range(500)]
    without, with_all = map(statistics.median, zip(*times, strict=True))
    yield "save-and-next, in turns with the next", without
    yield "the same with checks, a balanced plan and five questions", with_all
    change = ["round", "other", "main", "--hand-back", "live2"]
    yield "sharing that plan out again, with start-up", seconds(lambda: app.run(*change))


def time_pages(app):
    with sync_playwright() as playwright:
        browser = people.launch(playwright)
        page = browser.new_context().new_page()
        people.accept(page, app.run("invite", "p", "ann", "--role", "coder"))
        screen = f"{app.url}/projects/p/rounds/main/code/"
        yield "key press to next text", workload.key_press_seconds(page, screen, "#unit-text")
        page.close()
        page = browser.new_context().new_page()
        people.accept(page, app.run("invite", "p", "lena", "--role", "lead"))
        for name, path in PAGES.items():

            def load(path=path):
                assert page.goto(f"{app.url}/projects/p/{path}").status == 200

            if name == "agreement page":
                yield "agreement page, first view", seconds(load)
            yield name, median_seconds(load, 5)


def measure(n):
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as app:
        write_files(app.folder, n)
        yield from time_commands(app)
        tokens = app.members("p", [f"live{at}" for at in range(workload.N_CODERS)], "coder")
        app.python(AS_IF_CODED_HERE)
        app.start()
        time.sleep(2 + n / 50_000)  # for the worker to start and the daily backup to be written
        yield from time_coding(app, tokens)
        yield from time_full_plan(app, tokens)
        yield from time_pages(app)
        server = psutil.Process(app.server.pid)
        memory = sum(p.memory_info().rss for p in (server, *server.children())) / 2**20
        print(f"\nServer and worker then hold {memory:.0f} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=28_645)
    parser.add_argument("--peer", action="store_true", help="also install and time Potato")
    options = parser.parse_args()
    peer = {}
    if options.peer:
        from benchmarks import potato

        peer = dict(potato.measure(options.units))
    print(f"{options.units:,} units; {os.cpu_count()} cores; Python {platform.python_version()}\n")
    print("| work | Intercoder | Potato | ratio |\n|---|---|---|---|")
    for name, taken in measure(options.units):
        beside = f"{shown(peer[name])} | {peer[name] / taken:.1f}x" if name in peer else " | "
        print(f"| {name} | {shown(taken)} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
