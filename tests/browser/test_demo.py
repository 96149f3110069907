"""Every page of the example project, wide and on a phone, light and dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.people import follow, go, press, unit_text

PAGES = [
    *("", "corpus/", "import/units/", "codebook/", "codebook/edit/", "team/", "rounds/"),
    *("rounds/new/", "rounds/Your turn/code/", "agreement/", "agreement/disagreements/"),
    *(
        "agreement/matrix/",
        "agreement/pairs/",
        "agreement/?by=party",
        "agreement/pair/?pair=simulated A&pair=simulated B",
        "gold/",
        "gold/unresolved/",
        "methods/",
    ),
    *("codebook/history/", "codebook/restructure/", "rounds/samples/", "rounds/inbox/", "log/"),
    *("rounds/training/?set=adjudicated", "import/known/", "rounds/Your turn/manage/"),
    *("rounds/Your turn/crowd/", "rounds/Simulated coders/discussion/", "gold/adjudicate/"),
    *("gold/decisions/", "gold/differences/", "gold/coders/"),
    *("methods/dictionary/", "results/", "results/method/?method=word list"),
    *("methods/dictionary/?method=word list", "methods/run/?method=word list"),
    *("methods/new/vader/", "methods/new/classifier/", "methods/llm/"),
    *("results/errors/?method=word list", "export/"),
]
ELSEWHERE = ["/", "/new-project/", "/sheet/", "/account/", "/server/", "/sign-in/"]
# So that no page is empty.
FURTHER_STEPS = """
from io import StringIO
from uuid import uuid4
from django.core.management import call_command
from annotate.coding import queue, submissions
from annotate.crowd import models, services

for line in (
    "adjudicate|s01_2|--label|neu|--comment|A fact.|--use|training",
    "adjudicate|s01_2|--use|example",
    "gold|--round|Simulated coders|--rule|dawid-skene",
    "crowd|Your turn|--workers|5|--consent|I take part freely.",
):
    name, *arguments = line.split("|")
    call_command(name, "demo", *arguments, stdout=StringIO())
link = models.CrowdLink.objects.get()
user = services.enter(link=link, worker_id="5f3a")
unit = queue.next_for(round_id=link.round_id, coder=user.memberships.get())["assignments"][0]
submissions.write_note(user=user, ticket=unit["id"], key=uuid4(), kind="flag", text="Sarcasm?")
print(link.path)
"""


@pytest.mark.long
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (375, "dark")])
def test_every_page_fits_is_accessible_and_says_that_it_is_invented(
    installation, new_page, width, scheme
):
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    loaded = set()
    page.on("request", lambda request: loaded.add(request.url))
    page.goto(installation.start("demo"))
    entry = installation.python(FURTHER_STEPS).strip()

    for path in [*(f"/projects/demo/{path}" for path in PAGES), *ELSEWHERE, entry]:
        assert page.goto(installation.url + path).status == 200, path
        if path.startswith("/projects/"):
            expect(page.get_by_text("This example is invented")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        standard = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
        report = Axe().run(page, options=standard)
        assert report.violations_count == 0, f"{path}: {report.generate_report()}"

    assert all(url.startswith(installation.url) for url in loaded)


def test_a_visitor_codes_and_excludes_and_finds_it_all_again_after_a_restart(
    installation, new_page
):
    page = new_page()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(installation.start("demo"))
    follow(page, "Start coding")
    unit_text(page)
    page.get_by_role("button", name="Neutral").click()
    expect(page.locator("#save-state")).to_have_text("✓ All saved")
    page.get_by_role("link", name="Project").click()
    go(page, "Corpus")
    page.get_by_label("Search the text").fill("madam speaker")
    press(page, "Search")
    press(page, "Exclude all of them")
    installation.stop()

    page.goto(installation.start("demo"))

    expect(page.get_by_text("You have coded 1 unit")).to_be_visible()
    go(page, "Corpus")
    expect(page.get_by_text("300 units, 1 of them excluded")).to_be_visible()
    page.get_by_label("Which units").select_option("excluded")
    press(page, "Restore")
    expect(page.get_by_role("status")).to_have_text("Restored 1 unit.")


def test_a_sheet_is_uploaded_read_and_followed_to_its_units(installation, new_page):
    page = new_page(permissions=["clipboard-read"])
    page.goto(installation.start("demo"))
    page.get_by_role("link", name="Intercoder").click()
    follow(page, "Measure their agreement")
    sheet = installation.write("sheet.csv", "name,ann,bob\nx,low,low\ny,low,high\nz,high,high\n")
    page.get_by_label("File").set_input_files(sheet)
    press(page, "Show the report")

    expect(page.get_by_role("alert")).to_contain_text("could be units or coders")
    page.get_by_label("Layout").select_option("wide")
    page.get_by_label("Level").select_option("ordinal")
    press(page, "Show the report")
    expect(page.get_by_role("alert")).to_contain_text("needs the order")
    page.get_by_label("Categories").fill("low, high")
    press(page, "Show the report")

    page.get_by_text("More coefficients").click()
    page.locator("#coefficients").get_by_role("button", name="Copy Markdown").click()
    assert "| Cohen's κ | 0.400 [" in page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("link", name="0.400").first.click()
    page.locator("#cross td.off a").click()
    expect(page.get_by_text("1 unit that ann called “low” and bob “high”")).to_be_visible()
