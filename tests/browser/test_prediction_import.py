from playwright.sync_api import expect

from tests.browser import people
from tests.browser.people import confirm_import, follow, upload
from tests.installation import TONE


def test_a_lead_maps_labels_and_cuts_scores_in_one_wide_sheet(installation, new_page):
    page = new_page()
    people.start_project(page, installation.start(), "Points", installation.write("c.yaml", TONE))
    upload(page, "Corpus", "Import texts", installation.write("u.csv", "id,text\na,One\nb,Two\n"))
    confirm_import(page, "2 units")
    sheet = installation.write("p.csv", "id,gpt,tone score\na,POSIT,-0.8\nb,grim,0.9\n")

    upload(page, "Methods", "Import predictions", sheet)
    expect(page.get_by_label("“POSIT” (1 time) means")).to_have_value("pos")
    page.get_by_label("“grim”").select_option("neg")
    expect(page.get_by_label("“0.9”")).to_have_count(0)
    page.get_by_label("Cut points").fill("-0.5, 0.5")
    page.get_by_label("Note").fill("Made in May.")
    confirm_import(page, "2 methods: gpt, tone score")

    follow(page, "gpt")
    assert people.table(page, '[aria-label="Its answers"]') == [
        ["Negative", "1"],
        ["Positive", "1"],
    ]
    expect(page.get_by_text("Made in May.")).to_be_visible()
