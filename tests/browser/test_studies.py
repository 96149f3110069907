"""Whole studies, with nothing but a browser."""

import json
import random
from itertools import combinations

import krippendorff
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from tests.browser import people
from tests.browser.people import confirm_import, figure, follow, go, invite, press, table, upload
from tests.system.test_real_studies import SCALE

pytestmark = pytest.mark.long


def test_a_lead_reproduces_ecosent(installation, new_page, data):
    folder, page = data / "ecosent", new_page()
    known = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["predictions"]
    people.start_project(
        page, installation.start(), "Headlines", installation.write("c.yaml", SCALE)
    )

    upload(page, "Corpus", "Import texts", folder / "units.csv")
    expect(page.get_by_label("Text column")).to_have_value("text")
    expect(page.get_by_label("Id column")).to_have_value("id")
    confirm_import(page, "300 units")
    upload(page, "Coding", "Import labels", folder / "labels.csv")
    confirm_import(page, "835 labels")
    assert figure(page, "Krippendorff's α, nominal") == "0.656"
    assert figure(page, "Krippendorff's α, ordinal") == "0.814"

    upload(page, "Gold", "Import gold", folder / "gold_labels.csv")
    confirm_import(page, "284 labels")
    upload(page, "Methods", "Import predictions", folder / "predictions.csv")
    confirm_import(page, "23 methods")
    for name, expected in known.items():
        go(page, "Results")
        follow(page, name)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        assert figure(page, "Accuracy") == f"{expected['accuracy']:.3f}"
        assert table(page, "#confusion") == [list(map(str, row)) for row in expected["confusion"]]

    go(page, "Results")
    follow(page, "cnn")
    page.locator("#confusion").get_by_role("link", name="18", exact=True).click()
    expect(page.locator("table.units tbody tr")).to_have_count(18)
    with page.expect_download() as download:
        follow(page, "Excel")
    errors = pd.read_excel(download.value.path(), dtype=str, engine="openpyxl")
    assert errors[["gold", "prediction"]].to_numpy().tolist() == [["-1", "1"]] * 18


def write_codebook(page):
    go(page, "Codebook")
    follow(page, "Write the codebook")
    page.get_by_label("Instructions for coders").fill("Judge only the marked sentence.")
    page.get_by_label("What coders are asked").fill("What is the tone?")
    page.get_by_label("Type").select_option("ordinal")
    press(page, "Add a category")
    for number, name in enumerate(["Unwanted", "Negative", "Positive", "Neutral"]):
        page.locator(f"#q0-c{number}-name").fill(name)
    page.get_by_role("button", name="Move up").last.click()
    expect(page.locator("#q0-c2-name")).to_have_value("Neutral")
    page.get_by_role("button", name="Remove", exact=True).first.click()
    expect(page.locator("#q0-c0-name")).to_have_value("Negative")
    press(page, "Save the codebook")


def code_in_turns(coders):
    dice, working = random.Random(1), list(coders)
    while working:
        for page in list(working):
            expect(
                page.locator("#unit-text:visible, #message-reason:not(:empty):visible")
            ).to_be_visible()
            if page.locator("#unit-text").is_visible():
                leaning = len(people.unit_text(page)) % 3
                page.keyboard.press(
                    str(1 + (leaning if dice.random() < 0.7 else dice.randrange(3)))
                )
            else:
                people.expect_saved(page)
                working.remove(page)


def test_three_coders_code_real_speeches_and_the_figures_match_the_export(
    installation, new_page, data
):
    lead = new_page()
    people.start_project(lead, installation.start(), "State of the Union")
    write_codebook(lead)
    upload(lead, "Corpus", "Import texts", data / "us_speeches" / "speeches.csv.gz")
    lead.get_by_label("Split into sentences").check()
    expect(lead.locator("#units")).to_contain_text("1900-McKinley-1_2")
    confirm_import(lead, "in 126 documents")

    links = [invite(lead, name, "Coder") for name in ("ann", "bob", "cai")]
    expect(lead.get_by_text("Links work only on this computer")).to_be_visible()
    links[2] = links[2].replace("127.0.0.1", people.LAB_HOST)
    analyst = new_page()
    people.accept(analyst, invite(lead, "ada", "Analyst"))
    go(lead, "Coding")
    follow(lead, "Open a round")
    lead.get_by_label("Units to draw").fill("45")
    expect(lead.locator("#workload")).to_contain_text("90 in all, shared by 3 coders")
    press(lead, "Open the round")

    coders = [new_page() for _ in links]
    for page, link in zip(coders, links, strict=True):
        people.accept(page, link)
        expect(page.get_by_text("Judge only the marked sentence.")).to_be_visible()
        follow(page, "Start coding")
    assert coders[2].evaluate("[crypto.randomUUID, navigator.clipboard]") == [None, None]
    code_in_turns(coders)

    go(analyst, "Export")
    with analyst.expect_download() as download:
        analyst.get_by_role("form", name="Labels").get_by_role("button", name="CSV").click()
    labels = pd.read_csv(download.value.path())
    labels["value"] = labels["label"].map({"negative": 0, "neutral": 1, "positive": 2})
    matrix = labels.pivot(index="coder", columns="unit", values="value")
    assert matrix.count().tolist() == [2] * 45

    report = lead.request.get(
        f"{installation.url}/api/projects/state-of-the-union/agreement/"
    ).json()
    go(lead, "Agreement")
    for level, key in (("ordinal", "alpha"), ("nominal", "alpha_nominal")):
        alpha = krippendorff.alpha(matrix.to_numpy(), level_of_measurement=level)
        assert report[key]["value"] == pytest.approx(alpha, abs=1e-9)
        assert figure(lead, f"Krippendorff's α, {level}") == f"{alpha:.3f}"
    shown = table(lead, '[aria-label="Cohen\'s κ between coders"]')
    for (a, b), pair in zip(combinations(range(3), 2), report["pairs"], strict=True):
        kappa = cohen_kappa_score(*matrix.iloc[[a, b]].dropna(axis=1).to_numpy())
        assert pair["cohen_kappa"]["value"] == pytest.approx(kappa, abs=1e-9)
        assert shown[a][b].replace("−", "-") == f"{kappa:.3f}"

    go(lead, "Gold")
    press(lead, "Freeze the release")
    follow(lead, f"See the {(matrix.nunique() > 1).sum()} unresolved units")
    go(lead, "Methods")
    follow(lead, "Dictionary")
    lead.get_by_label("Words for “Negative”").fill("war*, crisis")
    lead.get_by_label("Words for “Positive”").fill("peace*\ngreat")
    press(lead, "Run on the whole corpus")
    expect(lead.get_by_role("region", name="Its lists")).to_be_visible()
    go(lead, "Results")
    n, _, _, coverage, *_ = table(lead, "table.full")[0]
    assert (n, coverage) == (str((matrix.nunique() == 1).sum()), "100.0%")
    assert installation.log == ""
