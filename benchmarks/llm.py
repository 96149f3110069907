"""Times an LLM run as a job of the real server, while a coder saves labels.

python -m benchmarks.llm [--units N]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks import workload
from benchmarks.main_path import Coder
from benchmarks.workload import seconds, shown
from tests.installation import ROOT, TONE, Installation

LATENCY, IN_FLIGHT = 0.2, 32
API = "/api/projects/p"
_SECONDS_BETWEEN_SAVES = 0.25


def prepare(installation, n):
    rows = "".join(f"{unit['id']},{unit['text']}\n" for unit in workload.units(n))
    installation.run("create", "p", "--codebook", installation.write("codebook.yaml", TONE))
    installation.run("import", "p", "units", installation.write("units.csv", "id,text\n" + rows))
    [lead], [coder] = (installation.members("p", [role], role) for role in ("lead", "coder"))
    installation.run("round", "p", "main", "--coders-per-unit", 1)
    installation.start()
    return installation.client(lead), Coder(installation.client(coder))


def save(coder):
    time.sleep(_SECONDS_BETWEEN_SAVES)
    return seconds(coder.save_and_next)


def timed_run(lead, coder):
    """Seconds from the call to the stored run, and those of each save in that time."""
    settings = {"model": "any", "concurrency": IN_FLIGHT, "token_cap": 10**10}
    started, saves = time.perf_counter(), []
    job = lead.post(f"{API}/methods/llm/", json={"name": "llm", **settings}).json()
    while job["status"] in ("waiting", "running"):
        saves.append(save(coder))
        job = lead.get(f"{API}/jobs/{job['id']}/").json()
    assert job["status"] == "done", job
    return time.perf_counter() - started, saves


def describe(saves):
    slow = statistics.quantiles(saves, n=20)[-1]
    return (
        f"median {shown(statistics.median(saves))}, 95th percentile {shown(slow)}, "
        f"slowest {shown(max(saves))} (n = {len(saves):,})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=int, default=28_645)
    n = parser.parse_args().units
    with (
        subprocess.Popen(
            [sys.executable, "-m", "tests.llm_server", str(LATENCY)],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as server,
        tempfile.TemporaryDirectory() as folder,
        Installation(folder) as installation,
    ):
        installation.env["INTERCODER_LLM_URL"] = server.stdout.readline().strip()
        installation.env.pop("INTERCODER_LLM_KEY", None)
        lead, coder = prepare(installation, n)
        idle = [save(coder) for _ in range(60)]
        taken, saves = timed_run(lead, coder)
        again, _ = timed_run(lead, coder)
        requests, asking, most = map(float, server.communicate()[0].split())
    possible = IN_FLIGHT / LATENCY
    print(f"{n:,} units, {requests:,.0f} requests, at most {most:.0f} in flight")
    for what, span in (("from the call to the stored run", taken), ("while asking", asking)):
        rate = f"{n / span:.1f} a second, {n / span / possible:.1%} of the possible {possible:.0f}"
        print(f"{what}: {shown(span)}, {rate}")
    print(f"the same run again, from stored replies: {shown(again)}")
    print(f"a coder's save before the run: {describe(idle)}")
    print(f"a coder's save during the run: {describe(saves)}")
    if hasattr(os, "getloadavg"):
        print(f"load over 1 and 5 minutes, on {os.cpu_count()} cores: {os.getloadavg()[:2]}")


if __name__ == "__main__":
    main()
