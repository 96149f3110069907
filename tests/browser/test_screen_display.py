"""The screen is small, accessible, and fits any text on any device."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.screen_lab import SCRIPTS
from tests.installation import ROOT

pytest_plugins = ["tests.browser.screen_fixtures"]

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
DESK = {"viewport": {"width": 1280, "height": 720}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark", "has_touch": True}
on_each_device = pytest.mark.parametrize("device", [DESK, PHONE], ids=["desk", "phone"])


def expect_no_sideways_scrolling(page):
    panes = page.locator("html, #reading, #questions, dialog[open] .content")
    assert panes.evaluate_all("all => all.every(pane => pane.scrollWidth <= pane.clientWidth)")


def expect_accessible(page):
    expect_no_sideways_scrolling(page)
    report = Axe().run(page, options=WCAG | {"resultTypes": ["violations"]})
    assert report.violations_count == 0, report.generate_report()


def test_the_script_and_styles_stay_under_50_kb():
    assert sum(file.stat().st_size for file in (ROOT / "static" / "coding").iterdir()) < 50_000


@on_each_device
def test_questions_dialogs_and_feedback_pass_axe(coder_in, device):
    coder = coder_in("mixed", **device)
    for name in ("No", "None of these"):
        coder.button(name).click()
    coder.page.get_by_role("textbox", name="How sure").fill("1")
    for name in ("Save and next", "Yes", "Courts", "Save and next"):
        coder.button(name).click()
    expect_accessible(coder.page)
    for name in ("Skip", "History", "Instructions", "Help"):
        coder.button(name).click()
        expect_accessible(coder.page)
        coder.button("Close").click()

    coder = coder_in("policy", **device)
    coder.page.get_by_role("combobox").fill("health")
    expect_accessible(coder.page)

    coder = coder_in("training", "practice", **device)
    coder.button("Positive").click()
    coder.sees("✗ Not right")
    expect(coder.button("Continue")).to_be_in_viewport(ratio=1)
    expect_accessible(coder.page)


@on_each_device
def test_arabic_japanese_and_5000_words_fit_and_leave_the_answers_in_place(coder_in, device):
    coder, places = coder_in("scripts", **device), set()
    text = coder.page.locator("#unit-text")

    for _ in SCRIPTS:
        shown = coder.text
        expect_no_sideways_scrolling(coder.page)
        expect(text).to_have_css("direction", "rtl" if shown == SCRIPTS["Arabic"] else "ltr")
        assert text.evaluate("p => p.matches(':lang(ja)')") == (shown == SCRIPTS["Japanese"])
        if shown == SCRIPTS["long"]:
            coder.press("PageDown")
            assert coder.page.locator("#reading").evaluate("pane => pane.scrollTop") > 100
        expect(coder.button("Positive")).to_be_in_viewport(ratio=1)
        places.add(str(coder.button("Positive").bounding_box()))
        coder.button("Positive").click()

    assert len(places) == 1
    assert len(coder.answers()) == len(SCRIPTS)
