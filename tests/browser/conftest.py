import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.people import launch
from tests.installation import chromium_path

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        pytest.skip("Chromium is not on PATH; install it, or set CHROMIUM.")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_page(browser):
    """Each page is another person's browser. A script error on any of them fails the test."""
    contexts, errors = [], []

    def new_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []
