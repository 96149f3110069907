"""Published data sets through the commands, against figures that other programs computed."""

import json

import pandas as pd
import pytest

from tests.annotate.study import Study

SIX_DECIMALS = 1e-6
SCALE = """
questions:
  - code: tone
    prompt: What is the tone of this headline?
    type: ordinal
    categories:
      - {code: -1, name: Negative}
      - {code: 0, name: Neutral}
      - {code: 1, name: Positive}
"""


def begin(installation, folder, codebook=SCALE):
    installation.run("create", "p", "--codebook", installation.write("codebook.yaml", codebook))
    installation.run("import", "p", "units", folder / "units.csv")
    installation.run("import", "p", "labels", folder / "labels.csv")


def expected_in(folder):
    return json.loads((folder / "expected.json").read_text(encoding="utf-8"))


def test_ecosent_gives_its_reliability_and_every_methods_performance(installation, data):
    folder = data / "ecosent"
    expected = expected_in(folder)
    begin(installation, folder)
    installation.run("import", "p", "gold", folder / "gold_labels.csv")
    installation.run("import", "p", "predictions", folder / "predictions.csv")

    ordinal = installation.json("agreement", "p")
    nominal = installation.json("agreement", "p", "--level", "nominal")
    comparison = installation.json("compare", "p")

    assert (round(nominal["alpha"]["value"], 4), round(ordinal["alpha"]["value"], 4)) == (
        0.6563,
        0.8137,
    )
    assert [ordinal[n] for n in ("n_labels", "n_units", "n_coders")] == [835, 280, 25]
    assert comparison["categories"] == ["-1", "0", "1"]
    assert comparison["methods"].keys() == expected["predictions"].keys()
    for name, known in expected["predictions"].items():
        found = comparison["methods"][name]
        assert (found["n"], found["confusion"]) == (known["n"], known["confusion"])
        assert [found[key]["value"] for key in ("accuracy", "macro_f1", "kappa", "alpha")] == (
            pytest.approx(
                [known[key] for key in ("accuracy", "macro_f1", "cohen_kappa", "alpha_ordinal")],
                abs=SIX_DECIMALS,
            )
        )
    assert len(installation.json("errors", "p", "cnn")) == 284 - (59 + 83 + 46)


def test_a_sparse_crowd_in_six_languages_gives_its_reliability(installation, data):
    folder = data / "benoit_coal_debate"
    known = expected_in(folder)["labels"]
    begin(installation, folder)

    report = installation.json("agreement", "p", "--by", "language")

    for language, figures in expected_in(folder)["by_language"].items():
        found = report["by_group"][language]
        assert found["n"] == figures["units_with_2_or_more"]
        assert found["alpha"]["value"] == pytest.approx(figures["alpha_ordinal"], abs=SIX_DECIMALS)
    assert installation.json("corpus", "p")["imports"][0]["n_documents"] == 216
    assert (report["n_labels"], report["n_coders"]) == (known["labels"], known["coders"])
    assert (report["alpha"]["value"], report["alpha_nominal"]["value"]) == pytest.approx(
        (known["alpha_ordinal"], known["alpha_nominal"]), abs=SIX_DECIMALS
    )


def test_the_majority_vote_on_crowd_labels_leaves_the_known_ties(installation, data):
    folder = data / "truth_inference" / "rte"
    begin(installation, folder, "questions: [{code: entails, categories: [0, 1]}]")
    installation.run("import", "p", "predictions", folder / "gold_labels.csv", "--name", "experts")

    release = installation.json("gold", "p")["questions"]["entails"]
    experts = installation.json("compare", "p")["methods"]["experts"]

    assert (release["n_gold"], release["n_unresolved"]) == (735, 65)
    assert experts["accuracy"]["value"] == pytest.approx(685 / 735)
    assert experts["accuracy_with_ties"]["value"] == pytest.approx(0.896875)

    modelled = installation.json("gold", "p", "--rule", "dawid-skene")["questions"]["entails"]
    accuracy = installation.json("compare", "p")["methods"]["experts"]["accuracy"]["value"]

    assert (modelled["n_gold"], accuracy) == (800, pytest.approx(0.9275))
    model = modelled["dawid_skene"]
    assert (model["converged"], model["iterations"], len(model["confusion"])) == (True, 27, 164)


def test_a_crowds_test_questions_serve_as_training_and_checks(db, data):
    folder = data / "benoit_coal_debate"
    study = Study(yaml=SCALE)
    study.join("ann", "coder")
    study.command("import", "units", folder / "units.csv")
    questions = pd.read_csv(folder / "test_questions.csv", dtype=str, keep_default_na=False)
    english = questions[questions["language"] == "en"]
    answer = dict(zip(english["text"].str.strip(), english["label"], strict=True))

    outcome = study.command("import", "known", folder / "test_questions.csv", "--sets", "language")
    study.command("train", "practice", "--units", "en", "--size", 8, "--pass-mark", 100)
    options = ["--where", "language=en", "--size", 36, "--training", "practice", "--checks", "en"]
    study.command("round", "main", "--coders-per-unit", 1, *options)

    def label(text):
        return {"tone": answer.get(text, "0")}

    first = study.held("ann", "practice")[0]
    feedback = study.submit("ann", first, label(first["text"])).json()["feedback"]
    study.code_all("ann", label, "practice")
    coded = study.code_all("ann", label)

    assert "Imported 300 known units" in outcome
    assert feedback["explanation"] in english["reason"].str.strip().tolist()
    assert study.json("corpus")["imports"][0]["n_units"] == 2545
    assert len(study.export("labels")) == 36
    assert len(coded) - 36 == study.json("agreement")["checks"]["ann"]["n"] >= 3
    assert {row["all_right"] for row in study.export("checks")} == {1}


def test_long_speeches_split_into_the_known_paragraphs(installation, data):
    installation.run("create", "p")

    file = data / "us_speeches" / "speeches.csv.gz"
    message = installation.run("import", "p", "units", file, "--split", "paragraphs")

    assert "15,875 units in 126 documents" in message


def test_a_sheet_with_five_variables_gives_the_published_figures(installation, data):
    folder = data / "tidycomm_fbposts"
    known = expected_in(folder)["variables"]

    reports = installation.json("agreement", folder / "fbposts.csv")["questions"]
    pictures = installation.json(
        "agreement", folder / "fbposts.csv", "--question", "n_pictures", "--level", "interval"
    )

    assert reports.keys() == known.keys()
    names = {"unanimity": "all_agree", "percent_agreement": "holsti", "alpha": "alpha_nominal"}
    for variable, report in reports.items():
        figures = known[variable]
        assert {names[key]: round(report[key]["value"], 3) for key in names} == figures["published"]
        fleiss = figures["recomputed"]["fleiss_kappa"]
        assert report["fleiss_kappa"]["value"] == pytest.approx(fleiss, abs=SIX_DECIMALS)
    assert pictures["alpha"]["value"] == pytest.approx(0.76768, abs=SIX_DECIMALS)
    assert reports["pop_people"]["findings"][0]["kind"] == "rare category"


def test_ecosents_crowd_gives_its_figures_without_a_project(installation, data):
    known = expected_in(data / "ecosent")["crowd_labels"]
    file = data / "ecosent" / "crowd_labels.csv"

    report = installation.json("agreement", file, "--level", "ordinal", "--categories", "-1,0,1")

    assert [
        report[key]["value"] for key in ("alpha", "alpha_nominal", "fleiss_kappa")
    ] == pytest.approx(
        [known[key] for key in ("alpha_ordinal", "alpha_nominal", "fleiss_kappa")], abs=SIX_DECIMALS
    )
