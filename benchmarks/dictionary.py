"""Times a dictionary of 4,500 entries: in the library, as a stored run, and in the editor.

python -m benchmarks.dictionary [--units N ...]
"""

import argparse
import csv
import random
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import yaml

import scoring
from benchmarks import workload
from benchmarks.main_path import Coder
from benchmarks.workload import median_seconds, seconds, shown
from tests.installation import PASSWORD, TONE, Installation

N_GOLD = 5000


def word_lists():
    """2,500 words, 1,400 stems, 100 with a wildcard elsewhere, and 500 phrases."""
    dice, common = random.Random(3), workload.VOCABULARY[:300]
    words = dice.sample(workload.VOCABULARY, 4000)
    entries = words[:2500] + [f"{word}*" for word in words[2500:3900]]
    entries += [f"*{word}" for word in words[3900:3950]]
    entries += [f"{word[:2]}?{word[3:]}*" for word in words[3950:]]
    pairs = dice.sample([(first, second) for first in common for second in common], 500)
    entries += [f"{a} {b}{'*' * (at % 3 == 0)}" for at, (a, b) in enumerate(pairs)]
    return {"neg": entries[::2], "pos": entries[1::2]}


def write_csv(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])


def time_stored_run(app, units, words):
    write_csv(app.folder / "units.csv", ["id", "text"], [(u["id"], u["text"]) for u in units])
    app.write("words.yaml", yaml.safe_dump(words))
    app.run("create", "p", "--codebook", app.write("codebook.yaml", TONE))
    app.run("import", "p", "units", "units.csv")
    yield "start-up of a command", median_seconds(lambda: app.run("progress", "p"), 3)
    for name, line in {
        "stored run, with start-up": "run p dictionary words.yaml --name words",
        "score command, with start-up": "score words.yaml units.csv -o scores.csv",
    }.items():
        yield name, median_seconds(lambda line=line: app.run(*line.split()), 3)


def time_editor(app, units, words):
    dice = random.Random(5)
    gold = [(unit["id"], dice.choice(workload.LABELS)) for unit in units[:N_GOLD]]
    write_csv(app.folder / "gold.csv", ["unit", "label"], gold)
    app.run("import", "p", "gold", "gold.csv")
    link = re.search(r"/link/\S+", app.run("invite", "p", "lena", "--role", "lead"))[0]
    app.start()
    client, path = app.client(), "/projects/p/methods/dictionary/?method=words"

    def post(url, form):
        return client.post(url, data={**form, "csrfmiddlewaretoken": client.cookies["csrftoken"]})

    client.get(link)
    post(link, {"password": PASSWORD})
    form = {"list": [*words], "counts_as": [*words], "otherwise": "neu"}
    form["words"] = ["\n".join(entries) for entries in words.values()]
    additions = iter(workload.VOCABULARY)

    def save(**rule):
        page = post(path, {**form, **rule, "add": f"neg={next(additions)}"})
        assert " gained</a>" in page.text

    about = f"editor: save and show, {len(gold):,} gold units"
    yield about, median_seconds(save, 7)
    yield f"{about}, tuning cut points", median_seconds(lambda: save(tune="on"), 7)


def time_coder(app):
    [token] = app.members("p", ["ann"], "coder")
    app.run("round", "p", "main", "--coders-per-unit", 1)
    coder = Coder(app.client(token))
    yield "a coder's save, with nothing running", median_seconds(coder.save_and_next, 50)
    line, times = "run p dictionary words.yaml --name again", []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(app.run, *line.split())
        while not running.done():
            times.append(seconds(coder.save_and_next))
            time.sleep(0.02)
        running.result()
    yield "a coder's save during a run, median", statistics.median(times)
    yield "a coder's save during a run, slowest", max(times)


def measure(n_units):
    units, words = workload.units(n_units), word_lists()
    texts = [unit["text"] for unit in units]
    yield "library", median_seconds(lambda: scoring.Dictionary(words).count(texts), 3)
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as app:
        yield from time_stored_run(app, units, words)
        yield from time_editor(app, units, words)
        yield from time_coder(app)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, nargs="+", default=[28_645, 286_450])
    for n_units in parser.parse_args().units:
        print(f"{n_units:,} speeches of 80 words, on {psutil.cpu_count()} cores")
        for name, taken in measure(n_units):
            print(f"  {name}: {shown(taken)} (load {psutil.getloadavg()[0]:.1f})", flush=True)
