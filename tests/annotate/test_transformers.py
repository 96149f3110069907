"""Real models from Hugging Face, and tiny random ones where only the mechanics matter."""

import json
import string

import numpy as np
import pytest

from annotate.corpus.models import Unit
from annotate.methods.learning import sources
from annotate.methods.models import Run
from tests.annotate.study import csv_text
from tests.annotate.test_classifier import (
    accuracy,
    add,
    add_easy,
    assert_no_label_reaches_its_own_document_or_text,
    commands_under,
    ecosent,
    refused,
    run,
    scores,
)

pytestmark = pytest.mark.models

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ENTAILMENT = "facebook/bart-large-mnli"
TEXTS = ["What a wonderful, happy day.", "The economy has collapsed and all is lost.", "a </s> b"]
WINDOW = 32


@pytest.fixture
def tiny(settings, tmp_path):
    """Saves a model that reads a character a token, as the folder "tiny" of the server."""
    import torch
    import transformers

    settings.HOME = tmp_path

    def tiny(*labels, folder=tmp_path / "models" / "tiny", **options):
        signs = string.ascii_lowercase + string.digits
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *signs, *(f"##{s}" for s in signs)]
        vocabulary = {token: at for at, token in enumerate(tokens)}
        config = transformers.BertConfig(
            vocab_size=len(tokens),
            hidden_size=16,
            intermediate_size=16,
            num_hidden_layers=1,
            num_attention_heads=1,
            max_position_embeddings=WINDOW,
            initializer_range=0.5,
            id2label=dict(enumerate(labels or ("negative", "positive"))),
            **options,
        )
        torch.manual_seed(0)
        transformers.BertForSequenceClassification(config).save_pretrained(folder)
        tokenizer = transformers.BertTokenizer(vocab=vocabulary, model_max_length=WINDOW)
        tokenizer.save_pretrained(folder)
        return folder

    return tiny


def add_texts(study, texts):
    study.load("units", csv_text("id,text", [(f"u{i}", f'"{t}"') for i, t in enumerate(texts)]))


def change_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def pipeline(task, name):
    import transformers

    with sources.model_files(name, weights=True) as files:
        return transformers.pipeline(task, str(files.folder), device="cpu")


def test_on_ecosent_the_manuals_transformers_stand_beside_naive_bayes(db, data):
    study = ecosent(data, text="text_en")
    study.command("run", "classifier", "--name", "nb")

    for line in commands_under("Transformers") + commands_under("Ready-made classifiers"):
        study.command(*line)

    methods = study.json("compare")["methods"]
    assert methods.keys() == {"nb", "embedded", "tuned", "sst"}
    for figures in methods.values():
        assert (figures["n"], figures["has_seen_reference"]) == (284, False)
        assert figures["kappa"]["low"] > 0
    details = study.json("methods", "tuned")["details"]
    assert len(details["model_revision"]) == 40
    assert "transformers 5." in details["libraries"]


@pytest.mark.parametrize("algorithm", ["embeddings", "fine-tune"])
def test_no_unit_is_scored_by_a_transformer_that_saw_it(study, tiny, algorithm):
    tiny()
    options = ["--algorithm", algorithm, "--model", "tiny", "--epochs", "2", "--no-curve"]

    assert_no_label_reaches_its_own_document_or_text(study, *options)


def test_fine_tuning_on_splits_keeps_the_epoch_that_dev_prefers(study, tiny):
    tiny()
    add_easy(study, 120)
    options = ["--algorithm", "fine-tune", "--model", "tiny", "--validation", "splits"]
    options += ["--epochs", "12", "--learning-rate", "0.01"]
    run(study, *options)
    assert accuracy(study) > 0.9
    units = Unit.objects.order_by("pk").values_list("document__split", flat=True)
    codes = ["neg", "neu", "pos"]
    study.add_answers("gold", " ".join(codes[i % 3 - (s == "dev")] for i, s in enumerate(units)))

    [model] = run(study, *options).details["models"]

    assert model["epochs"] < 4
    assert accuracy(study) < 0.9


def test_fine_tuning_never_gives_a_category_that_it_has_not_seen(study, tiny):
    tiny()
    add(study, [f"{'long ' * 20}text {i}" for i in range(20)], ["neg", "pos"] * 10)

    found = run(study, "--algorithm", "fine-tune", "--model", "tiny", "--epochs", "1")

    assert {each["neu"] for each in scores(found).values()} == {0}
    assert found.details["units_longer_than_the_window"] == 20


def test_a_ready_made_classifier_gives_what_transformers_own_pipeline_gives(study):
    add_texts(study, TEXTS)

    found = run(study, "--model", SENTIMENT, kind="readymade")

    theirs = pipeline("text-classification", SENTIMENT)(TEXTS, top_k=None)
    for at, labels in enumerate(theirs):
        expected = {"neu": 0} | {each["label"][:3].lower(): each["score"] for each in labels}
        assert scores(found)[f"u{at}"] == pytest.approx(expected, abs=1e-4)
    pinned = f"{SENTIMENT}@{found.details['model_revision']}"
    assert scores(run(study, "--model", pinned, kind="readymade")) == scores(found)
    assert "is not on Hugging Face" in refused(
        study, "--model", f"{SENTIMENT}@no-such-revision", kind="readymade"
    )


def test_zero_shot_gives_what_transformers_own_pipeline_gives(study):
    add_texts(study, TEXTS)
    [line] = commands_under("Zero-shot")

    study.command(*line)

    ours = scores(Run.objects.get())
    theirs = pipeline("zero-shot-classification", ENTAILMENT)(
        TEXTS[:2], ["Negative", "Neutral", "Positive"], hypothesis_template="The tone is {}."
    )
    for at, each in enumerate(theirs):
        expected = dict(zip((n[:3].lower() for n in each["labels"]), each["scores"], strict=True))
        assert ours[f"u{at}"] == pytest.approx(expected, abs=1e-4)
    assert (ours["u0"]["pos"] > 0.5, ours["u1"]["neg"] > 0.5) == (True, True)
    assert "The tone is Neutral." in study.get("run", method="nli").text


def test_a_long_unit_is_read_to_its_end_and_counted(study, tiny):
    tiny()
    start, end = "a " * (WINDOW - 2), "x y z " * 5
    add_texts(study, [start, end, start + end])

    found = run(study, "--model", "tiny", kind="readymade")

    first, second, both = (np.log(s["pos"] / s["neg"]) for _, s in sorted(scores(found).items()))
    assert first != pytest.approx(second, abs=0.01)
    assert both == pytest.approx((2 * first + second) / 3, abs=1e-4)
    assert found.details["units_longer_than_the_window"] == 1
    assert "read in pieces" in study.get("run", method="m").text


def test_every_piece_of_a_long_premise_is_followed_by_the_whole_statement(study, tiny):
    tiny("contradiction", "entailment")
    transformer = sources.load("tiny", classifies=True)

    pieces = transformer.pieces(["a " * 60, "b"], "x y")

    read = [transformer.tokenizer.decode(piece.inputs["input_ids"]) for piece in pieces]
    assert all(text.endswith("[SEP] x y [SEP]") for text in read)
    assert ([piece.text for piece in pieces], "".join(read).count("a")) == ([0, 0, 0, 1], 60)
    add_texts(study, ["a"])
    options = ["--model", "tiny", "--statement", "long " * 9 + "{}"]
    assert "no room for a text" in refused(study, *options, kind="zeroshot")


def test_labels_are_summed_if_they_exclude_each_other_and_else_the_highest_counts(study, tiny):
    add_texts(study, ["some text"])

    def scored(mapping):
        return scores(run(study, "--model", "tiny", "--mapping", mapping, kind="readymade"))["u0"]

    tiny("toxic", "insult", "other")
    apart = scored("toxic=neg, insult=neu, other=Positive")
    assert scored("other=pos, *=neg") == pytest.approx(
        {"neg": apart["neg"] + apart["neu"], "neu": 0, "pos": apart["pos"]}
    )
    tiny("toxic", "insult", "other", problem_type="multi_label_classification")
    apart = scored("toxic=neg, insult=neu")
    highest = max(apart.values())
    assert scored("toxic=neg, insult=neg, *=pos") == pytest.approx(
        {"neg": highest, "neu": 0, "pos": 1 - highest}
    )


def test_the_command_takes_any_folder_and_records_a_hash_of_its_weights(study, tiny, tmp_path):
    add_texts(study, ["some text"])

    found = run(study, "--model", tiny(folder=tmp_path / "elsewhere"), kind="readymade")

    assert found.details["model_revision"].startswith("sha256:")


def test_a_models_own_code_is_never_run(study, tiny, tmp_path):
    add_texts(study, ["some text"])
    folder, trace = tiny(), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w')")
    own = dict.fromkeys(["AutoConfig", "AutoModelForSequenceClassification"], "own.Own")

    change_config(folder, auto_map=own, attn_implementation="no such kernel")
    run(study, "--model", "tiny", kind="readymade")
    change_config(folder, model_type="own")

    assert "never run here" in refused(study, "--model", "tiny", kind="readymade")
    assert not trace.exists()


def test_pickled_or_incomplete_models_are_refused(study, tiny):
    from safetensors.torch import load_file, save_file

    def cause():
        return refused(study, "--model", "tiny", kind="readymade")

    add_texts(study, ["some text"])
    weights = tiny() / "model.safetensors"
    weights.rename(weights.with_name("pytorch_model.bin"))
    assert "no weights as safetensors" in cause()
    weights.write_text("not weights")
    assert "could not be loaded" in cause()
    tiny()
    save_file(
        {k: v.clone() for k, v in load_file(weights).items() if "classifier" not in k}, weights
    )
    assert "lacks some of its weights" in cause()
    tiny()
    save_file({name: values * np.nan for name, values in load_file(weights).items()}, weights)
    assert "not numbers" in cause()
    (tiny() / "tokenizer.json").unlink()
    assert "tokenizer" in cause()
