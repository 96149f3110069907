"""A study from pilot to release, with nothing but a browser. The coders are simulated."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import people
from tests.browser.people import confirm_import, figure, follow, go, invite, press, upload
from tests.installation import TONE

KEYS = {"awful": "1", "plain": "2", "splendid": "3"}
CODES = {"awful": "neg", "plain": "neu", "splendid": "pos"}
WORDS = list(KEYS)
UNITS = "id,text,party\n" + "".join(
    f"u{n},Point {n} is {WORDS[n % 3]},{'Green' if n < 10 else 'Blue'}\n" for n in range(60)
)
KNOWN = "text,label,explanation\n" + "".join(
    f"Lesson {n} is {word},{CODES[word]},The last word decides.\n" for n, word in enumerate(WORDS)
)


def right(text):
    return KEYS[text.split()[-1]]


def wrong(text):
    return str(int(right(text)) % 3 + 1)


def start(page, round, action):
    page.goto(page.url.partition("rounds/")[0])
    page.get_by_role("region", name=round).get_by_role("link", name=action).click()


def code(page, n, answer):
    for done in range(1, n + 1):
        page.keyboard.press(answer(people.unit_text(page)))
        expect(page.locator("#progress-text")).to_contain_text(str(done))
    people.expect_saved(page)
    expect(page.locator("#message-reason")).to_be_visible()


def train(page, answer):
    for _ in WORDS:
        page.keyboard.press(answer(people.unit_text(page)))
        expect(page.locator("#explanation")).to_have_text("The last word decides.")
        press(page, "Continue")


def open_round(lead, name):
    lead.get_by_label("Name", exact=True).fill(name)
    press(lead, "Open the round")
    expect(lead.get_by_role("status")).to_contain_text("is open")


@pytest.mark.long
def test_a_study_goes_from_pilot_to_released_gold(installation, new_page):
    lead, ann, bob, cai, ida = (new_page() for _ in range(5))
    lead.on("dialog", lambda dialog: dialog.accept())
    people.start_project(lead, installation.start(), "Points", installation.write("c.yaml", TONE))
    upload(lead, "Corpus", "Import texts", installation.write("units.csv", UNITS))
    confirm_import(lead, "60 units")
    for page, name in ((ann, "ann"), (bob, "bob")):
        people.accept(page, invite(lead, name, "Coder"))

    # The pilot shows that the codebook does not work.
    go(lead, "Coding")
    follow(lead, "Open a round")
    lead.get_by_label("Units to draw").fill("9")
    open_round(lead, "Pilot")
    for page, answer in ((ann, right), (bob, wrong)):
        start(page, "Pilot", "Start coding")
        code(page, 9, answer)
    press(lead, "Close round")
    go(lead, "Agreement")
    assert float(figure(lead, "Krippendorff's α, ordinal")) < 0.2
    expect(lead.locator(".verdict")).to_contain_text("Revise the codebook")

    go(lead, "Codebook")
    follow(lead, "Edit")
    lead.locator("#q0-c1-definition").fill("The last word is plain.")
    press(lead, "Save the codebook")
    expect(lead.locator("ins")).to_have_text("The last word is plain.")

    # Two pass the training, and one fails it.
    people.accept(cai, invite(lead, "cai", "Coder"))
    go(lead, "Coding")
    follow(lead, "Training and checks")
    follow(lead, "Import known answers")
    lead.get_by_label("File").set_input_files(installation.write("lessons.csv", KNOWN))
    press(lead, "Preview")
    confirm_import(lead, "3 known units")
    press(lead, "Open the training")
    for page, answer, outcome in (
        (ann, right, "passed"),
        (bob, wrong, "A pass needs 3"),
        (cai, right, "passed"),
    ):
        start(page, "Training", "Start training")
        if page is not cai:
            expect(page.get_by_role("dialog")).to_contain_text(
                "The definition of “Neutral” changed"
            )
            press(page, "Close")
        train(page, answer)
        expect(page.locator("#message-reason")).to_contain_text(outcome)

    follow(lead, "Samples")
    lead.get_by_label("How to draw").select_option("Stratified by party")
    lead.get_by_label("Size").fill("20")
    lead.get_by_label("Draw equally many").check()
    press(lead, "Draw the sample")
    follow(lead, "Open a round on it")
    lead.get_by_label("Training to pass first").select_option("Training")
    open_round(lead, "Main")
    bob.get_by_role("link", name="Project").click()
    expect(bob.get_by_role("region", name="Main")).to_have_count(0)
    for page, answer in (
        (ann, right),
        (cai, lambda t: (wrong if t.split()[1] in ("0", "1", "2") else right)(t)),
    ):
        start(page, "Main", "Start coding")
        code(page, 20, answer)

    people.accept(ida, invite(lead, "ida", "Adjudicator"))
    go(ida, "Gold")
    follow(ida, "Adjudicate")
    for done in range(3):
        expect(ida.locator("#left")).to_have_text(f"{done} of 3 contested units decided")
        ida.wait_for_load_state()
        text = ida.locator("#case-text").text_content()
        ida.keyboard.press("0" if text.startswith("Point 2") else right(text))
    expect(ida.get_by_text("Every contested unit is decided")).to_be_visible()

    go(lead, "Gold")
    press(lead, "Freeze the release")
    expect(lead.get_by_text("Weighted by inclusion probability")).to_be_visible()
    with lead.expect_download() as download:
        follow(lead, "Download CSV")
    gold = pd.read_csv(download.value.path()).set_index("unit")
    assert gold["decision"].value_counts().to_dict() == {
        "unanimous": 17,
        "adjudicated": 2,
        "ambiguous": 1,
    }
    for unit, row in gold.drop("u2").iterrows():
        number = int(unit[1:])
        assert (row["label"], row["inclusion_probability"]) == (
            CODES[WORDS[number % 3]],
            1 if number < 10 else 0.2,
        )
    assert installation.log == ""


def test_a_lead_writes_a_conditional_multi_label_question_in_the_form(installation, new_page):
    lead = new_page()
    people.start_project(lead, installation.start(), "Points", installation.write("c.yaml", TONE))
    go(lead, "Codebook")
    follow(lead, "Edit")

    press(lead, "Add a question")
    lead.locator("#q1-prompt").fill("Who is blamed?")
    for at, name in enumerate(["Government", "Banks"]):
        lead.locator(f"#q1-c{at}-name").fill(name)
    with lead.expect_response("**/edit/"):
        lead.locator("#q1-type").select_option("multi")
    expect(lead.locator(".htmx-request, .htmx-settling")).to_have_count(0)
    lead.get_by_label("When it is asked").select_option("tone")
    lead.get_by_role("checkbox", name="Negative").check()
    press(lead, "Save the codebook")

    expect(lead.get_by_text("Asked only after “Negative”. Choose all that apply.")).to_be_visible()
