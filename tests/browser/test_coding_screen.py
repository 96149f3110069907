import json

import pytest
from playwright.sync_api import expect

from tests.browser import people
from tests.browser.people import expect_saved, follow, press, unit_text
from tests.installation import TONE, Installation


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("server")) as installation:
        installation.start()
        yield installation


class Study:
    """A project of its own on the shared server, with its first coder at the coding screen."""

    def __init__(self, server, page, slug, codebook=TONE):
        self.server, self.page, self.slug = server, page, slug
        units = "id,text\n" + "".join(
            f"u{n},<i>text {n}{' and on' * 300 * (n % 2)}\n" for n in range(40)
        )
        server.run("create", slug, "--codebook", server.write("codebook.yaml", codebook))
        server.run("import", slug, "units", server.write("units.csv", units))
        server.run("round", slug, "main", "--coders-per-unit", 2)
        self.enter(f"{slug}-ann")

    def enter(self, name):
        people.accept(self.page, self.server.run("invite", self.slug, name, "--role", "coder"))
        follow(self.page, "Start coding")
        unit_text(self.page)

    def type(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def labels(self):
        self.server.run("export", self.slug, "labels", "-o", "labels.jsonl")
        rows = map(json.loads, (self.server.folder / "labels.jsonl").read_text().splitlines())
        return sorted((row["coder"].split("-")[-1], row["label"]) for row in rows)


@pytest.fixture
def study(server, new_page, request):
    return Study(server, new_page(), f"p{request.node.location[1]}")


def test_one_key_labels_a_unit_and_the_answers_stay_in_place(study):
    page, texts, places = study.page, set(), set()

    for key in "1232":
        texts.add(unit_text(page))
        places.add(str(page.get_by_role("button", name="Neutral").bounding_box()))
        study.type(key)

    expect_saved(page)
    assert (len(texts), len(places)) == (4, 1)
    assert all(text.startswith("<i>text") for text in texts)
    expect(page.locator("#progress-text")).to_have_text("4 of 40")
    assert [label for _, label in study.labels()] == ["neg", "neu", "neu", "pos"]


def test_a_held_key_or_one_pressed_over_the_instructions_labels_nothing_more(study):
    for _ in range(3):
        study.page.keyboard.down("1")
    study.page.keyboard.up("1")
    study.type("Control+2", "?")
    expect(study.page.get_by_role("dialog")).to_contain_text("Things are bad or getting worse.")
    study.type("2", "Escape")

    expect_saved(study.page)
    assert study.labels() == [("ann", "neg")]


def test_a_coder_goes_back_and_corrects_also_after_a_reload(study):
    page, first = study.page, unit_text(study.page)
    study.type("1", "1", "ArrowLeft", "2")
    expect_saved(page)
    third = unit_text(page)
    page.reload()
    assert unit_text(page) == third

    study.type("ArrowLeft", "ArrowLeft")
    assert unit_text(page) == first
    expect(page.get_by_role("button", name="Negative")).to_have_attribute("aria-pressed", "true")
    study.type("3")

    expect_saved(page)
    assert unit_text(page) == third
    assert study.labels() == [("ann", "neu"), ("ann", "pos")]


def test_coding_goes_on_while_the_server_is_down_and_nothing_is_lost(study):
    study.server.stop(crash=True)
    study.type(*"1" * 10)
    expect(study.page.locator("#save-state")).to_have_text("10 not saved yet")
    expect(study.page.get_by_text("The server cannot be reached")).to_be_visible()

    study.server.start(port=study.server.port)

    expect_saved(study.page)
    assert unit_text(study.page)
    assert len(study.labels()) == 10


def test_the_outbox_survives_a_reload_and_a_lost_reply_is_not_stored_twice(study):
    page = study.page
    page.route("**/submit/", lambda route: (route.fetch(), route.abort()))
    study.type("1", "2", "3")
    fourth = unit_text(page)

    page.reload()
    assert unit_text(page) == fourth
    expect(page.locator("#save-state")).to_have_text("3 not saved yet")
    page.unroute_all(behavior="wait")

    expect_saved(page)
    expect(page.locator("#progress-text")).to_have_text("3 of 40")
    assert len(study.labels()) == 3


def test_on_a_shared_computer_an_outbox_waits_for_its_own_user(study):
    page = study.page
    page.route("**/submit/", lambda route: route.abort())
    study.type("1")
    page.goto(study.server.url)
    press(page, "Sign out")
    page.unroute_all(behavior="wait")

    study.enter(f"{study.slug}-bob")
    study.type("3")
    expect_saved(page)
    assert study.labels() == [("bob", "pos")]

    with page.expect_response("**/submit/"):
        people.sign_in(page, study.server.url, f"{study.slug}-ann")
    assert study.labels() == [("ann", "neg"), ("bob", "pos")]


def test_an_expired_sign_in_keeps_the_answers_until_the_coder_is_back(study):
    page = study.page
    page.context.clear_cookies()
    study.type("1")

    page.get_by_role("link", name="sign in again").click()
    page.get_by_label("Username").fill(f"{study.slug}-ann")
    page.get_by_label("Password").fill(people.PASSWORD)
    press(page, "Sign in")

    expect_saved(page)
    assert study.labels() == [("ann", "neg")]


def test_a_refused_answer_stays_in_view_and_blocks_nothing(study):
    page = study.page
    page.route("**/submit/", lambda r: r.fulfill(status=409, json={"detail": "No."}), times=1)

    study.type("1", "2")

    expect(page.get_by_text("Not saved: your answer “neg”")).to_be_visible()
    expect(page.locator("#save-state")).to_have_text("1 not saved yet")
    assert study.labels() == [("ann", "neu")]
    press(page, "Try again")
    expect_saved(page)
    assert len(study.labels()) == 2


def test_several_questions_are_answered_in_turn_and_corrected_one_by_one(server, new_page):
    study = Study(
        server, new_page(), "several", TONE + "  - {code: topic, categories: [tax, war]}\n"
    )
    first = unit_text(study.page)

    study.type("3")
    assert unit_text(study.page) == first
    study.type("2", "ArrowLeft", "1", "ArrowRight")

    expect_saved(study.page)
    assert study.labels() == [("ann", "neg"), ("ann", "war")]
