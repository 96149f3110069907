import pytest
import yaml
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.corpus.models import Unit
from annotate.methods.models import Method
from tests.annotate.study import csv_text

SENTENCES = [
    ("a bad year", "neg"),
    ("a <b>slump</b> again", "neg"),
    ("a good year", "pos"),
    ("a cut in red tape", "pos"),
    ("a year", "neu"),
]
NEW = {"name": "d", "list": ["neg", "pos"], "counts_as": ["neg", "pos"], "otherwise": "(automatic)"}
WORDS = ["bad, cut*\nzebra", "good"]


@pytest.fixture
def golden(study):
    rows = [(f"u{i}", f"{text} n{i}") for i, (text, _) in enumerate(SENTENCES * 8)]
    study.load("units", csv_text("id,text", rows))
    study.add_answers("gold", " ".join(label for _, label in SENTENCES * 8))
    return study


def submit(study, query="", **fields):
    url, form = f"{study.url('dictionary')}?{query}", {**NEW, "words": WORDS, **fields}
    return study.clients["lead"].post(url, form, follow=True)


def keys(word="", test=False):
    units = Unit.objects.filter(text__contains=word)
    units = units.filter(document__split="test") if test else units.exclude(document__split="test")
    return list(units.order_by("pk").values_list("key", flat=True))


def test_the_review_names_what_to_change_from_train_and_dev_alone(golden):
    page = submit(golden, on="gold")

    review = golden.json("dictionary", "d")

    assert review == golden.get("api-dictionary-review", method="d").json()
    assert review["n"] == len(keys()) < 40
    assert review["never_matching"] == {"neg": ["zebra"]}
    assert review["false_positives"] == [
        {"entry": "cut*", "category": "neg", "false_positives": len(keys("cut")), "rightly": 0}
    ]
    slump = {"word": "slump", "missed": len(keys("slump")), "others": 0}
    assert slump in review["missed"][0]["words"]
    assert 'title="cut*">cut <small>Negative</small></mark>' in page.text
    assert "<b>" not in page.text
    shown = [golden.get("dictionary", method="d", show="all", page=n) for n in (1, 2)]
    assert [unit.key for page in shown for unit in page.context["units"]] == keys()


def test_a_click_saves_a_version_with_what_was_typed_and_shows_gains_and_losses(golden):
    submit(golden, on="gold")

    page = submit(golden, "method=d", words=["cut*", "good"], add="neg=slump")

    assert "Added: slump. Removed: bad, zebra." in page.text
    review = golden.json("dictionary", "d")
    assert (review["version"], review["gained"], review["lost"]) == (2, keys("slump"), keys("bad"))
    assert golden.json("compare")["methods"]["d"]["n"] == len(keys(test=True))


def test_running_on_the_corpus_makes_no_version_and_an_old_one_can_be_restored(golden):
    golden.load("units", "id,text\nmore,good\n")
    submit(golden, on="gold")
    submit(golden, "method=d", on="corpus", name="another")
    assert [(v["number"], v["on"]) for v in golden.json("dictionary", "d", "--versions")] == [
        (1, "corpus")
    ]
    assert len(golden.export("predictions")) == 41
    assert golden.json("compare")["methods"]["d"]["n"] == 40

    golden.command("dictionary", "d", "--remove", "neg=CUT*", "--add", "Neutral=year")
    golden.post("api-dictionary-versions", query="method=d&version=1", add={"pos": ["tape"]})

    words = yaml.safe_load(golden.get("dictionary-words", method="d").content)
    assert words == {"neg": ["bad", "cut*", "zebra"], "pos": ["good", "tape"]}
    assert golden.json("dictionary", "d", "--print", "--number", 2)["neu"] == ["year"]
    assert "earlier version" in golden.get("dictionary", method="d", version=2).text


def test_a_loaded_file_fills_the_boxes_and_saves_nothing(golden):
    file = SimpleUploadedFile("a.yml", b"hope: {good: 2}\nfear: [bad]\nother: [x]")

    page = submit(golden, words=["", ""], file=file)

    boxes = [(b["name"], b["text"], b["counts_as"]) for b in page.context["boxes"]]
    assert boxes == [("fear", "bad", "neg"), ("neu", "", "neu"), ("hope", "good = 2", "pos")]
    assert [box["name"] for box in page.context["unused_boxes"]] == ["other"]
    assert not golden.project.runs.exists()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"words": ["", ""]}, "has no words"),
        ({"words": ["keep, 2", ""]}, "Words for “Negative”: “keep, 2”"),
        ({"counts_as": ["", ""]}, "No list counts"),
        ({"cuts": "1"}, "need 2 cut points"),
        ({"cuts": "x"}, "not a list of numbers"),
    ],
)
def test_a_refusal_keeps_what_was_typed(golden, fields, cause):
    page = submit(golden, on="gold", **fields)

    assert cause in page.text
    assert fields.get("words", WORDS)[0] in page.text


def test_a_lead_who_still_codes_can_edit_but_sees_no_gold(six):
    six.open(k=2)
    six.code_all("ann")
    six.command("gold", "--min-votes", 1)
    six.held("lead")

    page = submit(six, on="gold")

    assert "the gold is hidden" in page.text
    assert "text 1" not in page.text
    assert six.get("dictionary", method="d", show="errors").status_code == 409
    assert six.get("api-dictionary-review", method="d").status_code == 409
    assert Method.objects.get().listed_splits == []


@pytest.mark.parametrize("key", ["version", "show", "page", "word", "method", "question"])
def test_a_mistyped_address_is_never_a_server_error(golden, key):
    submit(golden, on="gold")

    assert golden.get("dictionary", **{"method": "d", key: "[x"}).status_code in (200, 400, 404)


def test_a_word_list_revised_after_its_errors_were_listed_is_judged_on_unseen_gold(golden):
    def run(*words):
        golden.post("api-run", "dictionary", name="d", words={"neg": words}, otherwise="pos")
        return golden.json("compare")

    run("1")
    golden.json("errors", "d", "--splits", "train,dev")
    assert run("1")["methods"]["d"]["n"] == 40

    revised = run("1", "2")
    assert revised["reference_name"] == "gold release 1, test split"
    assert revised["methods"]["d"]["n"] == len(keys(test=True))

    golden.json("errors", "d", "--splits", "test")
    assert run("1", "2", "3")["methods"]["d"]["has_seen_reference"]
