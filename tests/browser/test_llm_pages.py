"""From an empty server to a model's agreement with itself, without a command."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.people import follow, go, press, sign_in
from tests.llm_server import KEY, MODEL, LlmServer, says
from tests.system.test_llm_runs import reports, start_study

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def check(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    report = Axe().run(page, options=WCAG | {"resultTypes": ["violations"]})
    assert report.violations_count == 0, report.generate_report()


def test_a_lead_tries_runs_and_repeats_a_prompt_on_a_phone(installation, new_page):
    start_study(installation, reports(60))
    installation.start()
    page = new_page(viewport={"width": 375, "height": 800}, color_scheme="dark")
    sign_in(page, installation.url, "lena")
    form = f"{installation.url}/projects/debates/methods/llm/"
    with LlmServer(key=KEY) as server:
        server.rule = lambda r: {
            "1": says("<img src=x onerror=alert(1)> not positive"),
            "2": r.body["seed"] == 2 and says("Neutral"),
        }.get(r.text.split()[1][-1])
        page.goto(form)
        follow(page, "Add an endpoint")
        for label, value in {"Name": "lab", "Address": server.url, "Key": KEY}.items():
            page.get_by_label(label, exact=True).fill(value)
        press(page, "Save")
        press(page, "Test lab")
        expect(page.get_by_role("status")).to_contain_text(MODEL)
        check(page)

        page.goto(form)
        page.get_by_label("Model", exact=True).fill(MODEL)
        page.get_by_label("Show gold in the trial").check()
        press(page, "Try it on ten units")
        expect(page.locator("table.units tbody tr")).to_have_count(10)
        expect(page.get_by_text(f"sends 50 texts to {server.url}")).to_be_visible()
        check(page)
        press(page, "Run")
        expect(page.get_by_role("status")).to_contain_text("on 60 units. Without an answer: 6")
        assert len(server.texts) == 60

        follow(page, "Edit and run again")
        page.get_by_text("More", exact=True).click()
        page.get_by_label("Repeat number").fill("2")
        press(page, "Preview and estimate")
        press(page, "Run")
        expect(page.get_by_role("status")).to_contain_text("on 60 units")

    go(page, "Methods")
    follow(page, "LLM")
    follow(page, "The model's agreement with itself")
    expect(page.locator(".figures")).to_contain_text("n = 54")
    check(page)
