"""Whatever happens to the server, the network or the browser, no label is lost."""

from playwright.sync_api import expect

from tests.browser import people
from tests.browser.people import expect_saved, press, unit_text
from tests.browser.screen_lab import Coder

pytest_plugins = ["tests.browser.screen_fixtures"]


def test_coding_goes_on_through_a_server_restart(coder_in, lab):
    coder = coder_in("tone", with_clock=True)
    lab.stop(crash=True)
    try:
        coder.press(*"1" * 10)
        expect(coder.page.locator("#save-state")).to_have_text("10 not saved yet")
        coder.sees("The server cannot be reached")
    finally:
        lab.start(port=lab.port)
    coder.page.clock.fast_forward("00:05")

    expect_saved(coder.page)
    assert coder.text
    assert len(coder.labels()) == 10


def test_ten_minutes_offline_lose_no_answer_correction_skip_or_flag(coder_in, lab):
    coder = coder_in("tone", with_clock=True)
    coder.page.context.set_offline(True)

    for keys in ["1", "1", "sBlank.\n", "fOdd.\n", "1", "1", "1", "1", "1", "1"]:
        coder.write(keys)
        coder.page.clock.fast_forward("01:00")
    coder.press("ArrowLeft", "3")
    expect(coder.page.locator("#save-state")).to_have_text("11 not saved yet")
    coder.page.context.set_offline(False)

    expect_saved(coder.page)
    assert coder.labels() == ["neg"] * 7 + ["pos"]
    notes = [note for note in lab.json("inbox", "tone") if note["coder"] == coder.name]
    assert sorted(note["comment"] for note in notes) == ["Blank.", "Odd."]


def test_two_tabs_keep_in_step_and_one_sends_what_the_other_left(coder_in):
    coder = coder_in("tone", with_faults=True)
    first, second = coder.page, coder.page.context.new_page()
    second.goto(coder.url)
    assert unit_text(second) == unit_text(first)
    first.context.route("**/submit/", lambda route: route.abort())

    for tab, other, key in [(first, second, "1"), (second, first, "2"), (second, first, "2")]:
        tab.keyboard.press(key)
        expect(other.locator("#unit-text")).to_have_text(unit_text(tab))
    coder.press("ArrowLeft", "3")
    expect(first.locator("#save-state")).to_have_text("4 not saved yet")
    second.close()
    first.context.unroute_all(behavior="wait")
    coder.press("1")

    assert [answer["tone"] for answer in coder.answers()] == ["neg", "neu", "pos", "neg"]


def test_the_outbox_survives_a_reload_and_a_lost_reply_is_not_stored_twice(coder_in, lab):
    coder = coder_in("tone", with_faults=True)
    page = coder.page

    def lose_the_reply(route):
        with lab.client() as client:
            client.cookies.update(lab.cookies[coder.name])
            token = next(c["value"] for c in page.context.cookies() if c["name"] == "csrftoken")
            client.cookies["csrftoken"] = token
            path, body = route.request.url.removeprefix(lab.lab_url), route.request.post_data_json
            client.post(path, json=body, headers={"X-CSRFToken": token}).raise_for_status()
        route.abort()

    page.route("**/submit/", lose_the_reply)
    coder.press("1", "2", "3")
    fourth = coder.text
    expect(page.locator("#save-state")).to_have_text("3 not saved yet")

    page.reload()
    assert coder.text == fourth
    expect(page.locator("#save-state")).to_have_text("3 not saved yet")
    page.unroute_all(behavior="wait")

    expect_saved(page)
    expect(page.locator("#progress-text")).to_have_text("3 of 40")
    assert len(coder.labels()) == 3


def test_on_a_shared_computer_an_outbox_waits_for_its_own_user(coder_in, lab):
    ann = coder_in("tone", with_faults=True)
    page = ann.page
    page.route("**/submit/", lambda route: route.abort())
    ann.press("1")
    page.goto(lab.lab_url)
    press(page, "Sign out")
    page.unroute_all(behavior="wait")

    bob = Coder(lab, page, "tone").sit_down()
    bob.press("3")
    expect_saved(page)
    assert (ann.labels(), bob.labels()) == ([], ["pos"])

    page.context.clear_cookies()
    with page.expect_response("**/submit/"):
        people.sign_in(page, lab.lab_url, ann.name)
    assert ann.labels() == ["neg"]


def test_an_expired_sign_in_keeps_the_answers_until_the_coder_is_back(coder_in):
    coder = coder_in("tone")
    page = coder.page
    page.context.clear_cookies()
    coder.press("1")

    page.get_by_role("link", name="sign in again").click()
    page.get_by_label("Username").fill(coder.name)
    page.get_by_label("Password").fill(people.PASSWORD)
    press(page, "Sign in")

    expect_saved(page)
    assert coder.labels() == ["neg"]


def test_a_refused_answer_stays_in_view_and_blocks_nothing(coder_in):
    coder = coder_in("tone", with_faults=True)
    coder.page.route("**/submit/", lambda r: r.fulfill(status=409, json={"detail": "No."}), times=1)

    coder.press("1", "2")

    coder.sees("Not saved: your answer “neg”")
    expect(coder.page.locator("#save-state")).to_have_text("1 not saved yet")
    assert coder.labels() == ["neu"]
    coder.button("Try again").click()
    expect_saved(coder.page)
    assert coder.labels() == ["neg", "neu"]


def test_answers_are_sent_although_the_browser_stores_nothing(lab, new_page):
    page = new_page()
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('Full.') }")
    coder = Coder(lab, page, "tone").sit_down()

    coder.press("1", "2")

    assert coder.answers() == [{"tone": "neg"}, {"tone": "neu"}]
