"""Answering: the kinds of question, the keys, going back, skips, flags and training."""

import re

from playwright.sync_api import expect

from tests.browser.people import expect_saved, follow, unit_text
from tests.installation import TONE

pytest_plugins = ["tests.browser.screen_fixtures"]


def send_key(coder, **event):
    """A key as another layout, or an input method, reports it."""
    coder.page.locator(":focus").dispatch_event("keydown", event)


def test_one_key_labels_a_unit_and_the_answers_stay_in_place(coder_in):
    coder, texts, places = coder_in("tone"), set(), set()

    for key in "1232":
        texts.add(coder.text)
        places.add(str(coder.button("Neutral").bounding_box()))
        coder.press(key)

    expect_saved(coder.page)
    assert (len(texts), len(places)) == (4, 1)
    assert all(text.startswith("<i>text") for text in texts)
    expect(coder.page.locator("#progress-text")).to_have_text("4 of 40")
    assert coder.labels() == ["neg", "neu", "neu", "pos"]


def test_a_held_key_a_double_click_or_a_key_over_a_dialog_labels_nothing_more(coder_in):
    coder = coder_in("tone")

    for _ in range(3):
        coder.page.keyboard.down("1")
    coder.page.keyboard.up("1")
    coder.press("Control+2", "?")
    expect(coder.page.get_by_role("dialog", name="Help")).to_be_visible()
    coder.press("2", "Escape")
    coder.button("Positive").dblclick()
    coder.press("Space", "Enter")

    assert coder.answers() == [{"tone": "neg"}, {"tone": "pos"}]


def test_keys_work_on_azerty_cyrillic_and_greek_layouts(coder_in):
    coder = coder_in("tone")

    send_key(coder, key="é", code="Digit2")
    send_key(coder, key="3", code="Numpad3")
    send_key(coder, key="1", code="Digit1", isComposing=True)
    for dialog, key, code in [
        ("Skip a unit", "ы", "KeyS"),
        ("Flag a unit", "φ", "KeyF"),
        ("Your answers", "h", "KeyJ"),
        ("Help", "?", "Digit7"),
    ]:
        send_key(coder, key=key, code=code)
        expect(coder.page.get_by_role("dialog", name=dialog)).to_be_visible()
        coder.press("Escape")

    assert coder.answers() == [{"tone": "neu"}, {"tone": "pos"}]


def test_single_keys_can_be_switched_off_and_tab_still_does_the_work(coder_in):
    coder = coder_in("tone")
    coder.press("?")
    coder.page.get_by_label("Use single-key shortcuts").uncheck()
    coder.page.reload()
    unit_text(coder.page)

    coder.press("1", "s", "Tab", "Tab", "Enter", "Enter")

    assert coder.answers() == [{"tone": "neu"}, {"tone": "neu"}]


def test_the_instructions_stay_open_beside_the_work(coder_in):
    coder = coder_in("tone")

    coder.press("i", "1", "2")

    expect(coder.page.get_by_role("dialog")).to_contain_text("Judge the marked sentence.")
    coder.press("Escape")
    expect(coder.page.get_by_role("dialog")).to_have_count(0)
    assert len(coder.answers()) == 2


def test_a_coder_goes_back_and_corrects_also_after_a_reload(coder_in):
    coder = coder_in("tone")
    first = coder.text
    coder.press("1", "1", "ArrowLeft", "2")
    expect_saved(coder.page)
    third = coder.text
    coder.page.reload()
    assert coder.text == third

    coder.press("ArrowLeft", "ArrowLeft")
    assert coder.text == first
    expect(coder.button("Negative")).to_have_attribute("aria-pressed", "true")
    coder.press("3")

    expect_saved(coder.page)
    assert coder.text == third
    assert coder.labels() == ["neu", "pos"]


def test_the_history_reaches_back_to_the_first_answer(coder_in):
    coder = coder_in("tone")
    first = coder.text
    for _ in range(4):
        coder.press(*"1" * 8)
        expect_saved(coder.page)
    coder.page.reload()
    unit_text(coder.page)

    coder.press("h")
    expect(coder.page.get_by_role("listitem")).to_have_count(30)
    coder.button("Show earlier answers").click()
    expect(coder.page.get_by_role("listitem")).to_have_count(32)
    coder.press("ArrowDown", "Enter")
    assert coder.text == first
    coder.press("3")

    expect_saved(coder.page)
    assert coder.labels() == ["neg"] * 31 + ["pos"]


def test_five_kinds_of_question_are_answered_by_keyboard_alone(coder_in):
    coder = coder_in("mixed")

    coder.press("1", "3", "1", "2", "3", "2", "Enter")
    coder.write("2,5\n")
    coder.write("shift? 1\nfine")
    coder.press("Control+Enter", "2", "n", "0", "Enter", "Enter")

    assert coder.answers() == [
        {
            "relevant": "yes",
            "tone": "unclear",
            "actors": ["firm", "gov"],
            "sure": 2.5,
            "remark": "shift? 1\nfine",
        },
        {"relevant": "no", "actors": [], "sure": 0},
    ]


def test_by_mouse_what_is_missing_is_named_and_a_hidden_answer_is_not_sent(coder_in):
    coder = coder_in("mixed")
    expect(coder.button("Negative")).to_be_hidden()
    for name in ("Yes", "Negative", "No", "Courts", "Save and next"):
        coder.button(name).click()
    coder.sees("This question needs an answer.")

    for typed, complaint in [
        ("5001", "Write a number from 0 to 5000."),
        ("1,200", "Write 1200 or 1.200."),
        ("1.2.3", "Write a number from 0 to 5000."),
    ]:
        coder.page.get_by_role("textbox", name="How sure").fill(typed)
        coder.press("Enter")
        coder.sees(complaint)
    coder.page.get_by_role("textbox", name="How sure").fill("٤٢")
    coder.button("Save and next").click()

    assert coder.answers() == [{"relevant": "no", "actors": ["court"], "sure": 42}]


def test_a_held_key_is_not_typed_and_the_enter_of_an_input_method_confirms_nothing(coder_in):
    coder = coder_in("mixed")
    field = coder.page.get_by_role("textbox", name="How sure")
    coder.press("2")

    for _ in range(3):
        coder.page.keyboard.down("n")
    coder.page.keyboard.up("n")
    expect(field).to_have_value("")
    session = coder.page.context.new_cdp_session(coder.page)
    session.send("Input.imeSetComposition", {"text": "７", "selectionStart": 1, "selectionEnd": 1})
    send_key(coder, key="Enter", code="Enter", isComposing=True)
    send_key(coder, key="Enter", code="Enter", keyCode=229)
    expect(field).to_be_focused()
    session.send("Input.insertText", {"text": "７"})
    coder.press("Enter", "Enter")

    assert coder.answers() == [{"relevant": "no", "actors": [], "sure": 7}]


def test_a_unit_waits_for_its_optional_question_and_is_corrected_one_answer_at_a_time(coder_in):
    coder = coder_in("optional")
    first = coder.text

    coder.press("3")
    assert coder.text == first
    coder.press("2", "ArrowLeft", "1", "ArrowRight")
    coder.press("2", "Enter")
    coder.press("3", "1", "ArrowLeft", "ArrowDown", "x")

    assert coder.answers() == [{"tone": "neg", "topic": "war"}, {"tone": "neu"}, {"tone": "pos"}]


def test_a_half_typed_answer_survives_a_reload_and_a_change_is_saved_on_leaving(coder_in):
    coder = coder_in("mixed")
    coder.press("2", "1", "Enter", "1", "Enter", "Enter")
    coder.press("2", "2", "Enter", "2", "Enter")
    coder.write("half")

    coder.press("Escape", "ArrowLeft", "ArrowDown", "3", "ArrowRight")
    coder.page.reload()
    expect(coder.page.get_by_role("textbox", name="Anything else?")).to_have_value("half")
    coder.button("Save and next").click()

    assert coder.answers() == [
        {"relevant": "no", "actors": ["firm", "gov"], "sure": 1},
        {"relevant": "no", "actors": ["court"], "sure": 2, "remark": "half"},
    ]


def test_one_of_200_codes_is_found_by_name_code_or_parent(coder_in):
    coder = coder_in("policy")
    expect(coder.page.get_by_role("option")).to_have_count(200)

    coder.write("ECONOMIE regional")
    expect(coder.page.get_by_role("option")).to_have_count(10)
    coder.press("ArrowDown", "Enter")
    coder.write("100\n")
    coder.write("housing nat fraud\n")
    coder.write("no such thing\n")
    coder.sees("None of 200 found")

    assert coder.answers() == [{"policy": "111"}, {"policy": "100"}, {"policy": "909"}]


def test_several_of_200_codes_are_ticked_one_search_after_another(coder_in):
    coder = coder_in("policies", has_touch=True)
    coder.page.get_by_role("combobox").tap()

    coder.write("203\n415\n301\n415\n")
    coder.sees("Chosen: National safety (Heal), National budget (Farm)")
    coder.press("Enter")

    assert coder.answers() == [{"policy": ["203", "301"]}]


def test_a_skip_and_a_flag_reach_the_inbox_and_a_skipped_unit_can_still_be_answered(coder_in, lab):
    coder = coder_in("tone")
    first = coder.text

    coder.press("s", "Enter")
    coder.write("Not English 1\n")
    second = coder.text
    coder.press("f")
    coder.write("Sarcasm?\n")
    assert first != second == coder.text
    coder.press("1")

    assert coder.answers() == [None, {"tone": "neg"}]
    notes = [note for note in lab.json("inbox", "tone") if note["coder"] == coder.name]
    assert {(note["kind"], note["text"], note["comment"]) for note in notes} == {
        ("skip", first, "Not English 1"),
        ("flag", second, "Sarcasm?"),
    }
    coder.press("ArrowLeft", "ArrowLeft", "3")
    assert coder.answers() == [{"tone": "pos"}, {"tone": "neg"}]


def test_time_on_a_unit_leaves_out_idle_time(coder_in):
    coder = coder_in("tone", with_clock=True)
    coder.page.clock.fast_forward("00:20")
    coder.page.mouse.move(50, 200)
    coder.page.clock.fast_forward("15:00")

    with coder.page.expect_request("**/submit/") as sent:
        coder.press("1")

    assert 80 <= sent.value.post_data_json["seconds"] < 90


def test_training_explains_each_answer_and_leads_to_the_real_round(coder_in):
    coder = coder_in("training", "practice")
    first = coder.text

    coder.press("3")
    coder.sees("✗ Not right")
    coder.sees("The right answer: Negative")
    coder.sees("are bad news.")
    coder.press("1")
    assert coder.text == first
    coder.press("Enter", "1")
    coder.sees("✓ Right")
    coder.button("Continue").click()

    expect(coder.page.locator("#message-reason")).to_contain_text("You have passed.")
    assert coder.answers() == [{"tone": "pos"}, {"tone": "neg"}]
    follow(coder.page, "Go to main")
    assert coder.text.startswith("<i>text")


def test_training_feedback_reaches_the_tab_that_did_not_send_the_answer(coder_in):
    coder = coder_in("training", "practice", with_clock=True, with_faults=True)
    coder.page.route("**/submit/", lambda route: route.abort())
    coder.press("1")
    coder.sees("Checking your answer…")

    coder.page.context.new_page().goto(coder.url)
    expect_saved(coder.page)
    coder.page.clock.fast_forward("00:03")

    coder.sees("✓ Right")


def test_a_coder_hears_of_a_new_wording_a_pause_and_the_close(coder_in, lab):
    coder = coder_in("steered", with_clock=True)
    coder.press("1")
    lab.run("codebook", "steered", lab.write("new.yaml", TONE.replace("bad", "grim")))
    coder.press("2")
    coder.button("Reload").click()
    expect(coder.page.get_by_role("dialog", name="codebook has changed")).to_contain_text("grim")
    coder.press("Escape")

    lab.run("round", "steered", "main", "--pause")
    coder.press("3")
    coder.sees("This round is paused.")
    lab.run("round", "steered", "main", "--resume")
    coder.page.clock.fast_forward("00:20")
    unit_text(coder.page)

    lab.run("round", "steered", "main", "--close")
    coder.page.reload()
    coder.sees("This round is closed.")
    coder.press("ArrowLeft", "1")
    coder.sees("answers cannot be changed")
    assert coder.labels() == ["neg", "neu", "pos"]


def test_a_crowd_worker_gets_the_completion_code_once_all_is_saved(lab, new_page):
    page = new_page()
    page.goto(lab.url + re.search(r"https?://[^/]+(\S+)", lab.printed)[1] + "?id=W1")
    page.get_by_role("button", name="I agree").click()
    page.route("**/flag/", lambda route: route.abort())
    follow(page, "Start coding")
    unit_text(page)

    page.keyboard.type("fOdd.\n12")
    expect(page.locator("#message-reason")).not_to_be_empty()
    expect(page.locator("#completion-code")).to_be_hidden()
    page.unroute_all(behavior="wait")

    expect(page.locator("#completion-code")).to_have_text(re.compile(r"\w{6}"))
    expect_saved(page)
