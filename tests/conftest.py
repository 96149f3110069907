import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from tests.installation import Installation

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("INTERCODER_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing is skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def data():
    """Public data sets, which are read in place and are no part of this repository."""
    if not DATA.is_dir():
        pytest.skip(f"There are no data sets in {DATA}; set INTERCODER_TEST_DATA.")
    return DATA


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    """Made once, since creating the tables takes longer than many a test."""
    first = Installation(tmp_path_factory.mktemp("empty"))
    first.python("from annotate.site.database import migrate; migrate()")
    return first.home


@pytest.fixture
def installation(tmp_path, empty_home):
    with Installation(tmp_path) as installed:
        shutil.copytree(empty_home, installed.home)
        yield installed
