"""Loaded as a plugin, so that the screen's test modules share one server."""

import pytest

from tests.browser.screen_lab import Coder, Lab


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab")) as lab:
        lab.set_up()
        lab.start()
        yield lab


@pytest.fixture
def coder_in(lab, new_page):
    def coder_in(project, round="main", *, with_clock=False, with_faults=False, **options):
        page = new_page(**options)
        if with_clock:
            page.clock.install()
        if with_faults:  # the first route takes a moment to bite, and would let a request pass
            page.context.route("**/nothing", lambda route: route.abort())
        return Coder(lab, page, project, round).sit_down()

    return coder_in
