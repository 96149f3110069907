"""Times Potato, the fastest peer at import, saving and agreement, on the same workload.

It is installed from PyPI into a folder of its own, and served on loopback.
"""

import json
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from benchmarks import workload
from benchmarks.workload import median_seconds, seconds
from tests.browser import people
from tests.installation import PASSWORD

RELEASE = "potato-annotation==2.12.1"
CONFIG = {
    "annotation_task_name": "benchmark",
    "task_dir": ".",
    "data_files": ["units.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "output_annotation_dir": "out/",
    "user_config": {"allow_all_users": True, "users": []},
    "require_password": True,
    "admin_api_key": PASSWORD,
    "num_annotators_per_item": workload.CODERS_PER_UNIT,
    # Its fastest set-up: one unit at a time, and one key to label it and move on.
    "max_annotations_per_user": -1,
    "review_mode": {"enabled": True, "auto_advance": True, "delay_ms": 0},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "tone",
            "description": "Tone?",
            "labels": workload.LABELS,
            "sequential_key_binding": True,
        }
    ],
}


def install():
    venv = Path(tempfile.gettempdir(), RELEASE)
    if not (venv / "bin" / "potato").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin" / "pip", "install", "--quiet", RELEASE], check=True)
    return venv / "bin" / "potato"


@contextmanager
def serving(program, folder):
    """Gives its URL, and the seconds until its first page."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, started = f"http://127.0.0.1:{port}", time.perf_counter()
    command = [program, "start", "config.yaml", "--host", "127.0.0.1", "-p", str(port)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen(command, cwd=folder, env={"HOME": str(folder)}, **quiet)
    try:
        while not answers(url):
            assert server.poll() is None, "Potato did not start"
            time.sleep(0.02)
        yield url, time.perf_counter() - started
    finally:
        server.terminate()
        server.wait()


def client(url):
    return httpx.Client(
        base_url=url, trust_env=False, verify=False, follow_redirects=True, timeout=600
    )


def answers(url):
    try:
        return client(url).get("/").is_success
    except httpx.TransportError:
        return False


class Coder:
    def __init__(self, url, name):
        self.client = client(url)
        self.read(
            self.client.post(
                "/register", data={"email": name, "pass": PASSWORD, "action": "signup"}
            )
        )

    def read(self, page):
        self.unit = re.search(r'id="text-content"[^>]*>\s*(u\d+)', page.text)[1]

    def save_and_next(self):
        unit = {"instance_id": self.unit}
        label = {"annotations": {"tone:neg": "neg"}, "span_annotations": [], "cleared_schemas": []}
        self.client.post("/updateinstance", json=unit | label).raise_for_status()
        move = unit | {"action": "next_instance"}
        self.client.post("/annotate", json=move, headers={"X-Potato-Navigation": "1"})
        self.read(self.client.get("/annotate"))
        assert self.unit != unit["instance_id"]


def store_labels(folder, n):
    """It has no import of labels, so they are written into its file for each coder."""
    given = workload.labels(n)
    for path in folder.glob("out/*/user_state.json"):
        own = {unit: label for unit, coder, label in given if coder == path.parent.name}
        state = json.loads(path.read_text()) | {
            "instance_id_ordering": list(own),
            "current_instance_index": 0,
            "instance_id_to_behavioral_data": {},
            "instance_id_to_label_to_value": {
                unit: [[{"schema": "tone", "name": label}, label]] for unit, label in own.items()
            },
        }
        path.write_text(json.dumps(state))


def measure(n):
    program, lines = install(), [json.dumps(unit) for unit in workload.units(n)]
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, page = Path(name), people.launch(playwright).new_page()
        (folder / "config.yaml").write_text(json.dumps(CONFIG))
        (folder / "units.jsonl").write_text(lines[0])
        for _ in range(2):  # the first start warms the disk's cache
            with serving(program, folder) as (_, start_up):
                pass

        # It imports while it starts, so its import is what a full corpus adds to the start.
        (folder / "units.jsonl").write_text("\n".join(lines))
        with serving(program, folder) as (url, start_with_units):
            yield "import", start_with_units - start_up
            first = Coder(url, "coder0")
            yield "save-and-next", median_seconds(first.save_and_next, 300)
            for at in range(1, workload.N_CODERS):
                Coder(url, f"coder{at}").save_and_next()
            cookies = [
                {"name": c.name, "value": c.value, "url": url} for c in first.client.cookies.jar
            ]
            page.context.add_cookies(cookies)
            yield (
                "key press to next text",
                workload.key_press_seconds(page, f"{url}/annotate", "#text-content"),
            )

        store_labels(folder, n)
        with serving(program, folder) as (url, _):
            page.set_extra_http_headers({"X-API-Key": PASSWORD})

            def load():
                assert page.goto(f"{url}/admin/iaa?format=html", timeout=600_000).status == 200

            yield "agreement page", seconds(load)
