"""The package installs outside the checkout and runs the demo, with its styles and scripts."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.installation import ROOT, Installation


def run(*command, cwd):
    subprocess.run([str(part) for part in command], cwd=cwd, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    folder = tmp_path / "source"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run(
        "git",
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "commit",
        "-m",
        "all",
        cwd=folder,
    )
    return folder


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_runs_the_demo(repository, tmp_path, source):
    pip, target = [sys.executable, "-m", "pip"], tmp_path / "installed"
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "-w", tmp_path, repository, cwd=tmp_path)
        requirement = next(tmp_path.glob("*.whl"))
    run(*pip, "install", "--no-deps", "--target", target, requirement, cwd=tmp_path)
    shutil.rmtree(repository, ignore_errors=True)

    with Installation(tmp_path, program=[target / "bin" / "intercoder"]) as installed:
        installed.env["PYTHONPATH"] = str(target)
        (target / "annotate" / "static" / "base" / "marker.txt").write_text("installed")
        link = installed.start("demo")
        with installed.client() as client:
            pages = [client.get(link), client.get("/projects/demo/rounds/Your turn/code/")]
            assets = {url for page in pages for url in re.findall(r'"(/static/[^"]+)"', page.text)}

            assert all("This example is invented" in page.text for page in pages)
            assert len(assets) >= 7
            assert {client.get(url).status_code for url in assets} == {200}
            assert client.get("/static/base/marker.txt").text == "installed"
            assert client.get(link).status_code == 404
