import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.people import follow, go, press


def test_a_lead_loads_a_dictionary_improves_it_and_runs_it(installation, new_page):
    page = new_page(viewport={"width": 375, "height": 800}, color_scheme="dark")
    page.goto(installation.start("demo"))
    go(page, "Methods")
    follow(page, "Dictionary")
    file = installation.write("mood.yaml", "cheer: [the, good]\ngloom: [fail*, zebra]")
    page.get_by_label("Dictionary file").set_input_files(file)
    page.get_by_label("“cheer” counts as").select_option(label="Positive")
    page.get_by_label("“gloom” counts as").select_option(label="Negative")
    press(page, "Save and check on gold")
    expect(page.locator("mark").first).to_contain_text("Positive")

    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("textbox", name="Words for “gloom”").press_sequentially("slump, ")
    page.get_by_role("link", name="Gained").click(no_wait_after=True)
    expect(page.get_by_role("textbox", name="Words for “gloom”")).to_have_value(re.compile("slump"))

    press(page, "Remove “the” from Positive")
    expect(page.get_by_role("status")).to_contain_text("Added: slump. Removed: the.")
    assert asked == ["beforeunload"]
    page.get_by_role("button", name="Add “").first.click()
    expect(page.get_by_role("status")).to_contain_text("Since version 2")

    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    report = Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"]})
    assert report.violations_count == 0, report.generate_report()

    press(page, "Run on the whole corpus")
    expect(page.get_by_role("region", name="Its lists")).to_contain_text("gloom")
    go(page, "Results")
    expect(page.get_by_role("main")).to_contain_text("test split")
    assert installation.log == ""
