"""Classifiers on words, and all that is checked before a transformer is loaded."""

import json
import random
import re
import shlex

import pytest

from annotate.corpus.models import Unit
from annotate.jobs.models import Job
from annotate.jobs.services import QUEUES
from annotate.methods import running
from annotate.methods.learning import sources
from annotate.methods.learning.labels import read_pairs
from annotate.methods.models import Run
from tests.annotate.study import Study, csv_text
from tests.installation import ROOT
from tests.system.test_real_studies import SCALE

CODES = ["neg", "neu", "pos"]
MANUAL = ROOT / "docs" / "classifiers.md"


def add(study, texts, labels, documents=None):
    rows = [(f"u{i}", text, documents[i] if documents else i) for i, text in enumerate(texts)]
    study.load("units", csv_text("id,text,speech", rows), document="speech")
    study.add_answers("gold", " ".join(labels))


def add_easy(study, n=60):
    words = ["awful", "report", "lovely"]
    add(study, [f"{words[i % 3]} item{i}" for i in range(n)], [CODES[i % 3] for i in range(n)])


def run(study, *options, kind="classifier"):
    study.command("run", kind, "--name", "m", *options)
    return Run.objects.latest("pk")


def refused(study, *options, kind="classifier"):
    return study.refusal("run", kind, "--name", "m", *options)


def scores(found):
    return dict(found.predictions.values_list("unit__key", "scores"))


def accuracy(study, *options):
    return study.json("compare", *options)["methods"]["m"]["accuracy"]["value"]


def ecosent(data, **options):
    study = Study("headlines", SCALE)
    study.load("units", (data / "ecosent" / "units.csv").read_bytes(), **options)
    study.load("gold", (data / "ecosent" / "gold_labels.csv").read_bytes())
    return study


def commands_under(heading):
    section = MANUAL.read_text(encoding="utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    lines = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)).replace("\\\n", "")
    return [(name, *arguments) for _, name, _, *arguments in map(shlex.split, lines.splitlines())]


def add_traps(study):
    """Random labels, which only a model that saw a unit, its document or its copy can know."""
    chance, texts, documents, labels = random.Random(1), [], [], []
    for speech in range(45):
        label = chance.choice(CODES)
        texts += [f"speech{speech} first{speech}", f"speech{speech} second{speech}"]
        # The copies: with gold, in another speech without gold, and far from all gold.
        texts += [f"quote{speech}", f"QUOTE{speech}", f"quote{speech}", f"quote{speech}"]
        documents += [speech] * 3 + [100 + speech, (speech + 1) % 45, 200 + speech]
        labels += [label, label, label, label, ".", "."]
    add(study, texts, labels, documents)
    return labels


def assert_no_label_reaches_its_own_document_or_text(study, *options):
    labels = add_traps(study)
    before = scores(run(study, *options))
    labels[2] = CODES[CODES.index(labels[2]) - 1]
    study.add_answers("gold", " ".join(labels))

    after = scores(run(study, *options))

    changed = {key for key in before if before[key] != after[key]}
    assert not changed & {f"u{at}" for at in [*range(6), 44 * 6 + 4]}
    assert len(changed) > 50  # the other folds did learn from it


def test_naive_bayes_on_ecosent_is_judged_on_all_gold_and_the_manual_runs(db, data):
    study = ecosent(data)
    run(study)

    figures = study.json("compare")["methods"]
    assert (figures["m"]["n"], figures["m"]["has_seen_reference"]) == (284, False)
    assert round(figures["m"]["accuracy"]["value"], 3) == 0.479
    output = "".join(study.command(*line) for line in commands_under("Learning from gold"))
    assert "Would more coding help: Probably yes" in output


def test_random_labels_cannot_be_predicted_though_each_unit_has_its_own_words(study):
    labels = add_traps(study)

    answers = dict(run(study, "--no-curve").predictions.values_list("unit__key", "category__code"))

    for place in range(6):
        right = [answers[f"u{at + place}"] == labels[at] for at in range(0, len(labels), 6)]
        assert sum(right) / len(right) < 0.55
    run(study, "--no-curve", "--validation", "splits")
    assert accuracy(study, "--split", "train") == 1  # the traps do work on a model that saw them


def test_no_unit_is_scored_by_a_model_that_saw_it_even_in_tuning(study):
    options = ["--algorithm", "logistic", "--folds", "4", "--no-curve"]
    assert_no_label_reaches_its_own_document_or_text(study, *options)


def test_words_and_curve_show_nothing_of_the_test_split(study):
    add_easy(study)
    before = run(study).details
    tested = set(Unit.objects.filter(document__split="test").values_list("key", flat=True))
    study.add_answers("gold", " ".join(CODES[i % 3 - (f"u{i}" in tested)] for i in range(60)))

    after = run(study).details

    assert accuracy(study) < 0.9
    assert [row["words"] for row in after["telling_words"]] == [["awful"], ["report"], ["lovely"]]
    for shown in ("telling_words", "learning_curve", "would_more_coding_help"):
        assert after[shown] == before[shown]


def test_on_splits_it_learns_from_train_and_is_judged_on_test(study):
    add_easy(study)
    size = {s: Unit.objects.filter(document__split=s).count() for s in ("train", "test")}

    found = run(study, "--validation", "splits", "--algorithm", "logistic", "--no-curve")

    assert found.seen_splits == ["dev", "train"]
    assert [model["learnt_from"] for model in found.details["models"]] == [size["train"]]
    assert study.json("compare")["methods"]["m"]["n"] == size["test"]


def test_a_unit_has_the_same_scores_whatever_the_run_is_on_and_others_under_another_seed(study):
    add_traps(study)

    on_gold = scores(run(study, "--no-curve", "--on", "gold"))

    everywhere = scores(run(study, "--no-curve"))
    assert on_gold.items() < everywhere.items()
    assert everywhere != scores(run(study, "--no-curve", "--seed", "1"))
    assert all(list(each) == CODES for each in everywhere.values())


def test_a_tie_is_no_answer_and_a_category_without_gold_is_pointed_out(study):
    texts = [f"{word} item{i}" for i in range(12) for word in ("bad", "good")]
    add(study, [*texts, "good bad"], ["neg", "pos"] * 12, [i // 2 for i in range(25)])

    tied = run(study).predictions.get(unit__key="u24")

    assert (tied.status, tied.category, tied.scores["neu"]) == ("tie", None, 0)
    page = study.get("run", method="m").text
    assert "no unit of “Neutral” never gives that answer" in page
    assert "a learning curve needs at least 30" in page


@pytest.mark.parametrize(
    ("labels", "documents", "options", "cause"),
    [
        ("neg pos " * 4, None, [], "has 8 units with a category"),
        ("neg " * 12, None, [], "only the category “Negative”"),
        ("neg " * 11 + "pos", None, [], "too uniform to cross-validate"),
        ("neg pos " * 6, [1] * 12, [], "from one document"),
        ("neg pos " * 5, None, ["--validation", "splits"], "The train split of the gold has"),
        ("neg pos " * 6, None, ["--model", "some/name"], "Naive Bayes uses no pretrained model"),
        ("neg pos " * 6, None, ["--folds", "1"], "folds: Ensure this value is greater"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused(study, labels, documents, options, cause):
    add(study, [f"text {i}" for i in range(len(labels.split()))], labels.split(), documents)

    assert cause in refused(study, *options)
    assert not Run.objects.exists()


def test_training_can_be_cancelled_and_its_progress_never_goes_back(study):
    add_easy(study)
    shares = []

    def progress(done, total):
        shares.append(done / total)
        if shares[-1] > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        running.run_method(
            project=study.project,
            kind="classifier",
            name="m",
            settings={},
            by=None,
            progress=progress,
        )

    assert len(shares) > 50
    assert shares == sorted(shares)
    assert not Run.objects.exists()


def test_the_page_runs_it_and_an_edit_keeps_no_default_of_the_old_algorithm(study, settings):
    settings.TASKS = {"default": {**settings.TASKS["default"], "QUEUES": QUEUES}}
    add_easy(study)
    fields = study.get("run-method", "classifier").context["settings"]
    sent = {field.name: field.initial for field in fields if field.initial is not None}

    study.clients["lead"].post(
        study.url("run-method", "classifier"), {"name": "m", "on": "gold", **sent}
    )

    assert (Job.objects.get().status, Job.objects.get().is_slow) == ("done", True)
    page = study.get("run", method="m").text
    assert all(part in page for part in ("Would more coding help?", "awful", "scikit-learn 1."))
    edited = study.get("run-method", "classifier", method="m").context["settings"]
    assert not edited["weighting"].initial


def test_without_the_extra_pages_and_commands_say_how_to_install_it(study, monkeypatch):
    monkeypatch.setattr(sources, "find_spec", lambda name: None)

    for kind in ("classifier", "readymade", "zeroshot"):
        assert "pip install" in study.get("run-method", kind).text
    assert "pip install" in refused(study, "--algorithm", "fine-tune")
    assert "pip install" in refused(study, kind="zeroshot")


@pytest.fixture
def describe(settings, tmp_path, monkeypatch):
    """Puts a model's description, which is all that a form reads, in the server's folder."""
    monkeypatch.setattr(sources, "find_spec", lambda name: True)
    settings.HOME = tmp_path

    def describe(*labels, folder="models/own", **config):
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        config = {
            "architectures": ["BertForSequenceClassification"],
            "id2label": dict(enumerate(labels)),
            **config,
        }
        (tmp_path / folder / "config.json").write_text(json.dumps(config))
        return tmp_path / folder

    return describe


def test_a_lead_can_name_no_folder_outside_the_servers_own(six, describe):
    outside = describe("NEGATIVE", "POSITIVE", folder="private")
    describe("NEGATIVE", "POSITIVE")

    for name in (str(outside), "../private", "own/../../private", "..", "~", r"C:\private", "C:x"):
        answer = six.post("api-run", "readymade", name="m", model=name)
        assert answer.status_code == 400
        assert "This is no model's name" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("labels", "config", "mapping", "cause"),
    [
        (["LABEL_0", "LABEL_1"], {}, "", "model's “LABEL_0”, “LABEL_1”. The categories are -1 ("),
        (["0", "1"], {}, "", "No category has the name"),
        (["positive", "other"], {}, "", "as in: other=-1, *=1"),
        (["a", "b"], {}, "c=1", "has no label “c”, only a, b"),
        (["a", "b"], {}, "a=7", "“7” is not one of the categories"),
        (["a", "b"], {}, "a", "needs an equals sign"),
        (["a", "b"], {}, "a=1, A=0", "given twice"),
        (["toxic"], {}, "toxic=-1", "Every unit would get the same category"),
        (["a"], {"problem_type": "regression"}, "", "gives a number"),
        (["a", "b"], {"architectures": ["BertModel"]}, "", "was not trained to classify"),
        (["a", "b"], {"transformers_weights": "adapter_model.bin"}, "", "not a plain model"),
    ],
)
def test_labels_that_do_not_fit_are_explained(db, describe, labels, config, mapping, cause):
    describe(*labels, **config)
    options = ["--model", "own", "--mapping", mapping]

    assert cause in refused(Study("numbered", SCALE), *options, kind="readymade")


def test_zero_shot_needs_an_entailment_model_and_a_statement_a_category(study, describe):
    describe("NEGATIVE", "POSITIVE")

    assert "no label “entailment”" in refused(study, "--model", "own", kind="zeroshot")
    assert "the same statement" in refused(study, "--statement", "It is.", kind="zeroshot")
    assert read_pairs("neg=Bad, or worse; pos = Good\r\nneu=So-so") == [
        ("neg", "Bad, or worse"),
        ("pos", "Good"),
        ("neu", "So-so"),
    ]


def test_the_learning_curve_is_drawn_on_the_runs_page(study):
    add(
        study,
        [f"{word} item{i}" for i in range(40) for word in ("bad", "good")],
        ["neg", "pos"] * 40,
    )
    run(study)

    chart = study.get("run", method="m", curve="svg")

    assert "curve=svg" in study.get("run", method="m").text
    assert chart["Content-Type"] == "image/svg+xml"
    assert "Units learnt from" in chart.text
