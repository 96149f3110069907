import csv
import json
import re
import shlex

import pytest
from django.core.management import call_command
from sklearn.metrics import accuracy_score
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from annotate.corpus.models import Document
from tests.annotate.study import Study, csv_text
from tests.installation import ROOT

TEXTS = ["It FAILED badly but well done", "Not good at all", "bad and good", "plain"]
TONE_WORDS = "neg: [fail*, bad*]\nPositive: [good, well done]"


def question(categories, type="nominal"):
    return f"questions: [{{code: q, prompt: Which, type: {type}, categories: [{categories}]}}]"


@pytest.fixture
def run(db, tmp_path):
    def run(words, *options, categories="neg, neu, pos", type="ordinal", texts=TEXTS):
        named = {"neg": "{code: neg, name: Negative}", "pos": "{code: pos, name: Positive}"}
        categories = ", ".join(named.get(code, code) for code in categories.split(", "))
        run.study = study = Study(yaml=question(categories, type))
        study.load("units", csv_text("id,text", enumerate(texts)))
        (tmp_path / "words.yaml").write_text(words or "")
        method = ["dictionary", tmp_path / "words.yaml"] if words else ["vader"]
        study.command("run", *method, "--name", "m", *options)
        return " ".join(row["label"] or "_" for row in study.export("predictions"))

    return run


@pytest.mark.parametrize(
    ("words", "options", "labels"),
    [
        (TONE_WORDS, [], "neg pos neu neu"),
        (TONE_WORDS, ["--otherwise", "Positive"], "neg pos pos pos"),
        (TONE_WORDS, ["--otherwise", ""], "neg pos _ _"),
        (TONE_WORDS, ["--rule", "any"], "neu pos neu neu"),
        (TONE_WORDS, ["--negation"], "neg neg neu neu"),
        (TONE_WORDS, ["--score", "net-tone"], "neg pos neu neu"),
        (TONE_WORDS, ["--cuts", "-0.2,0.2"], "neu pos neu neu"),
        ("{bad: -3, badly: -1, good: 2, well: 2, plain: 0}", [], "pos pos neg neu"),
        ("hope: [good]\nfear: [fail*]", [], "neg pos pos neu"),
        ("posemo: [good]\nnegemo: [fail*]\nfear: [plain]", [], "neg pos pos neu"),
        ("[good]", ["--category", "pos"], "neu pos pos neu"),
        (
            "[fail*, bad*]",
            ["--category", "neg", "--score", "count", "--cuts", "1,1"],
            "neg pos neu pos",
        ),
        (
            "a: {x: [bad], y: [bad*], z: [plain]}\nb: [good]",
            ["--counts-as", "a > z=", "--counts-as", "a=negative", "--counts-as", "B=pos"],
            "neg pos neu neu",
        ),
    ],
)
def test_a_rule_turns_scores_into_categories(run, words, options, labels):
    assert run(words, *options) == labels


@pytest.mark.parametrize(
    ("categories", "type", "labels"),
    [
        ("pos, neg, other", "nominal", "neg pos other other"),
        ("pos, neu, neg", "ordinal", "neg pos neu neu"),
        ("-1, 0, 1", "ordinal", "-1 1 0 0"),
        ("pos, neg", "nominal", "neg pos _ _"),
    ],
)
def test_net_tone_finds_the_ends_of_any_scale(run, categories, type, labels):
    words = "negative: [fail*, bad*]\npositive: [good, well done]"

    assert run(words, "--score", "net-tone", categories=categories, type=type) == labels
    assert [p.score for p in run.study.project.runs.get().predictions.order_by("unit")] == [
        -1 / 6,
        1 / 4,
        0,
        0,
    ]


def test_one_list_answers_a_question_of_yes_or_no(run):
    assert run("[bad*]", categories="yes, no", type="nominal") == "yes no yes no"


@pytest.mark.parametrize(
    ("words", "options", "categories", "cause"),
    [
        ("harm: [x]\ncare: [y]", [], "neg, neu, pos", '--counts-as "harm=pos"'),
        ("neg: [x]\npos: [y]\nnetural: [z]", [], "neg, neutral, pos", "“netural”"),
        (TONE_WORDS, ["--counts-as", "joy=pos"], "neg, pos", "no list “joy”"),
        (TONE_WORDS, ["--cuts", "0,5"], "neg, pos", "need 1 cut point"),
        (TONE_WORDS, ["--cuts", "1,0"], "neg, neu, pos", "from low to high"),
        (TONE_WORDS, ["--rule", "any", "--tune"], "neg, pos", "need the rule"),
        (TONE_WORDS, ["--tune"], "neg, pos", "no gold"),
        ("tax: [x]", ["--cuts", "1,2"], "tax, war, jobs", "in an order"),
        (None, [], "tax, war", "mean tax or war"),
    ],
)
def test_settings_that_do_not_fit_are_refused(run, words, options, categories, cause):
    with pytest.raises(SystemExit, match=cause):
        run(words, *options, categories=categories, type="nominal")


def test_vader_gives_its_packages_scores(run):
    assert run(None, texts=["What a great day!", "Not good", "A table"]) == "pos neg neu"

    stored = run.study.project.runs.get().predictions.order_by("unit").first().score
    assert stored == SentimentIntensityAnalyzer().polarity_scores("What a great day!")["compound"]
    assert "Cut points of its compound score" in run.study.command("methods", "m")


@pytest.mark.parametrize("kind", ["dictionary", "vader"])
def test_tuning_ignores_the_test_split_and_is_judged_on_it(study, kind):
    texts = ["bad x x x", "good x x x", "good good good x"] * 20
    study.load("units", csv_text("id,text", [(f"u{i}", f"{t} {i}") for i, t in enumerate(texts)]))
    is_test = [
        split == "test" for split in Document.objects.order_by("pk").values_list("split", flat=True)
    ]
    gold = ["pos" if test else ("neg", "neu", "pos")[i % 3] for i, test in enumerate(is_test)]
    study.add_answers("gold", " ".join(gold))
    words = {"words": {"neg": ["bad"], "pos": ["good"]}} if kind == "dictionary" else {}

    study.post("api-run", kind, name="m", tune=True, **words)

    assert [row["label"] for row in study.export("predictions")] == ["neg", "neu", "pos"] * 20
    assert study.json("compare")["methods"]["m"]["n"] == sum(is_test)


@pytest.mark.parametrize(
    "settings",
    [{}, {"words": {"neg": [True]}}, {"words": 3}, {"words": {"neg": ["x"]}, "counts_as": ["neg"]}],
)
def test_the_api_refuses_what_is_no_dictionary(six, settings):
    assert six.post("api-run", "dictionary", name="m", **settings).status_code == 400


def test_on_ecosent_a_dictionary_appears_in_the_comparison(db, data):
    folder, study = data / "ecosent", Study(yaml=question("-1, 0, 1", "ordinal"))
    study.command("import", "units", folder / "units.csv", "--text", "lemmas")
    study.command("import", "gold", folder / "gold_labels.csv")
    muddiman = data / "dictionaries" / "dictionary_muddiman_combined.csv"
    study.command("run", "dictionary", muddiman, "--name", "muddiman")
    study.command("run", "dictionary", data / "dictionaries" / "db_nl.yml", "--name", "db")

    methods = study.json("compare")["methods"]

    def rows(path):
        return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))

    def tone(row):
        votes = [sum(v == "1" for k, v in row.items() if side in k) for side in ("posi", "nega")]
        return (votes[0] >= 2) - (votes[1] >= 2)

    tones = {row["words"]: tone(row) for row in rows(muddiman)}
    net = {
        unit["id"]: sum(
            tones.get(word, 0) for word in re.findall(r"\w+(?:-\w+)*", unit["lemmas"].lower())
        )
        for unit in rows(folder / "units.csv")
    }
    gold = {row["unit"]: int(row["label"]) for row in rows(folder / "gold_labels.csv")}
    by_plain_search = accuracy_score([*gold.values()], [(net[u] > 0) - (net[u] < 0) for u in gold])
    published = json.loads((folder / "expected.json").read_text())["predictions"]
    assert methods["db"]["accuracy"]["value"] == pytest.approx(
        published["db_nl"]["accuracy"], abs=1e-6
    )
    assert (methods["muddiman"]["n"], methods["db"]["n"]) == (284, 284)
    assert methods["muddiman"]["accuracy"]["value"] == pytest.approx(by_plain_search)


def test_the_manuals_commands_run(db, tmp_path, monkeypatch, capsys):
    manual, study = (
        (ROOT / "docs" / "dictionaries.md").read_text(encoding="utf-8"),
        Study("debates"),
    )
    study.add_units(30)
    study.add_answers("gold", "neg neu pos " * 10)
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", manual, re.DOTALL):
        (tmp_path / name).write_text(content, encoding="utf-8")

    for line in "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)).splitlines():
        call_command(*shlex.split(line, comments=True)[1:])

    [shown] = re.findall(r"```text\n(.*?)```", manual, re.DOTALL)
    assert shown in capsys.readouterr().out


BEST_FIRST = "questions: [{code: tone, type: ordinal, categories: [better, same, worse]}]"


def labels_of(study):
    return [row["label"] for row in study.export("predictions")]


def test_tone_is_not_guessed_onto_a_scale_whose_ends_do_not_say_which_is_positive(db, tmp_path):
    study = Study(yaml=BEST_FIRST)
    study.load("units", "id,text\na,A wonderful year\nb,A terrible crisis\n")
    (tmp_path / "w.yaml").write_text("positive: [wonderful]\nnegative: [crisis]")

    assert "better or worse" in study.refusal("run", "vader", "--name", "v")
    assert "--counts-as" in study.refusal("run", "dictionary", tmp_path / "w.yaml", "--name", "d")
    study.command("run", "vader", "--name", "v", "--high", "better")

    assert labels_of(study) == ["better", "worse"]


@pytest.mark.parametrize("codes", ["[-1, 0, 1]", "[1, 0, -1]"])
def test_signed_codes_say_which_end_is_positive(db, codes):
    study = Study(yaml=f"questions: [{{code: tone, type: ordinal, categories: {codes}}}]")
    study.load("units", "id,text\na,A wonderful year\nb,A terrible crisis\n")

    study.command("run", "vader", "--name", "v")

    assert labels_of(study) == ["1", "-1"]


def test_units_without_a_match_stay_neutral_once_neutral_has_words(six, tmp_path):
    (tmp_path / "w.yaml").write_text("neg: ['0']\nneu: ['1']\npos: ['2']")

    six.command("run", "dictionary", tmp_path / "w.yaml", "--name", "d")

    assert labels_of(six) == ["neg", "neu", "pos", "neu", "neu", "neu"]
    assert "Answer without a match: Neutral" in six.command("methods", "d")


def test_the_export_has_a_score_for_each_category(six, tmp_path):
    (tmp_path / "w.yaml").write_text("neg: ['0', text]\npos: ['1']")
    six.command("run", "dictionary", tmp_path / "w.yaml", "--name", "d")

    rows = six.export("predictions")

    assert [(row["score_neg"], row["score_pos"]) for row in rows[:2]] == [(2, 0), (1, 1)]
