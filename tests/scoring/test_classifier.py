import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from scoring import Estimate
from scoring.text.classifier import TIE, Lesson, winners
from scoring.text.classifier_algorithms import Forest, Logistic, NaiveBayes
from scoring.text.classifier_counts import WordCounts
from scoring.text.classifier_curve import Curve, Trend, learning_curve
from scoring.text.classifier_features import FeatureLearner
from scoring.text.classifier_folds import Folds, Unit
from tests.installation import ROOT

CHINA = ["Chinese Beijing Chinese", "Chinese Chinese Shanghai", "Chinese Macao"]
JAPAN = ["Tokyo Japan Chinese"]


def learner(texts, labels, algorithm=NaiveBayes, n_categories=2, pairs=False, **options):
    counts = WordCounts(texts, pairs=pairs)
    return FeatureLearner(
        counts, counts(texts), np.array(labels), n_categories, algorithm(), **options
    )


def trained(texts, labels, *arguments, **options):
    return learner(texts, labels, *arguments, **options).learn(Lesson(np.arange(len(texts))))


def test_naive_bayes_gives_a_case_worked_by_hand():
    # Six distinct words; China's texts have eight tokens, and Japan's has three.
    china = 3 / 4 * ((5 + 1) / (8 + 6)) ** 3 * ((0 + 1) / (8 + 6)) ** 2
    japan = 1 / 4 * ((1 + 1) / (3 + 6)) ** 5

    model = trained(CHINA + JAPAN, [0, 0, 0, 1])
    [scores] = model.scores(["Chinese, chinese CHINESE Tokyo Japan unheard!"])

    assert scores == pytest.approx([china / (china + japan), japan / (china + japan)])
    assert scores[0] == pytest.approx(0.68976, abs=1e-5)


@pytest.mark.parametrize("algorithm", [NaiveBayes, Logistic])
def test_vocabulary_and_idf_come_from_the_training_units_alone(algorithm):
    texts, labels = CHINA + JAPAN, [0, 0, 0, 1]
    others = learner([*texts, "Tokyo Tokyo Osaka Kyoto"], [*labels, 1], algorithm, tf_idf=True)

    beside_others = others.learn(Lesson(np.arange(4))).scores(["Tokyo Osaka Macao"])

    alone = trained(texts, labels, algorithm, tf_idf=True).scores(["Tokyo Osaka Macao"])
    assert beside_others.tolist() == alone.tolist()


def test_logistic_regression_on_tf_idf_is_that_of_scikit_learns_own_pipeline():
    texts, labels, new = CHINA + JAPAN, [0, 0, 1, 2], ["Macao Macao Tokyo Osaka"]
    weights = TfidfVectorizer().fit(texts)
    theirs = LogisticRegression(C=10).fit(weights.transform(texts), labels)

    ours = trained(texts, labels, Logistic, n_categories=3, tf_idf=True)

    assert ours.scores(new) == pytest.approx(theirs.predict_proba(weights.transform(new)))


@pytest.mark.parametrize(("checked_labels", "chosen"), [([0, 1], 100), ([1, 0], 0.1)])
def test_tuning_trusts_the_words_as_far_as_the_trials_bear_them_out(checked_labels, chosen):
    lesson = Lesson(np.arange(2), [(np.arange(2), np.arange(2, 4))])

    model = learner(["up", "down"] * 2, [0, 1, *checked_labels], Logistic).learn(lesson)

    assert model.tuned == {"C": chosen}


@pytest.mark.parametrize("algorithm", [NaiveBayes, Logistic, Forest])
def test_a_category_absent_from_training_scores_0_and_shifts_no_other(algorithm):
    texts = ["bad day", "bad news", "good day", "good news"]
    model = trained(texts, [0, 0, 2, 2], algorithm, n_categories=3)

    scores = model.scores(["good", "bad"])

    assert winners(scores).tolist() == [2, 0]
    assert scores[:, 1].tolist() == [0, 0]
    assert model.telling_terms(WordCounts(texts).terms, 5) == [["bad"], [], ["good"]]


def test_equal_evidence_is_a_tie_and_no_evidence_is_counted():
    model = trained(["good", "bad"], [0, 1])

    assert winners(model.scores(["bad good", "other", "bad"])).tolist() == [TIE, TIE, 1]
    assert model.n_without_known_term == 1


def test_texts_without_any_word_teach_only_how_common_each_category_is():
    model = trained(["...", "?", "!", "--"], [0, 1, 1, 1], Logistic, tf_idf=True, pairs=True)

    assert model.scores(["word"]).tolist() == [[0.25, 0.75]]


def test_chinese_and_thai_are_learnt_without_spaces():
    model = trained(["经济很好", "经济很差", "เศรษฐกิจดี", "เศรษฐกิจแย่"], [0, 1, 0, 1], pairs=True)

    assert winners(model.scores(["天气很差", "天气很好", "อากาศแย่"])).tolist() == [1, 0, 1]


def test_pairs_cross_neither_punctuation_nor_texts():
    counts = WordCounts(["not good, not", "bad"], pairs=True)

    assert counts.terms == ["bad", "good", "not", "not good"]
    assert counts(["not good not good", ""]).toarray().tolist() == [[0, 2, 2, 2], [0, 0, 0, 0]]


UNITS = st.builds(Unit, st.integers(0, 12), st.sampled_from("abcdefghijklmnop"))


@given(st.lists(UNITS, min_size=1, max_size=25), st.lists(UNITS, max_size=25), st.integers(2, 6))
def test_no_unit_meets_a_model_that_saw_its_document_or_its_text(labelled, others, n):
    folds = Folds(labelled, n, seed=0, neighbours=others)

    for unit in labelled + others:
        lesson = folds.lesson(folds.fold_of(unit))
        used = {*lesson.training, *(row for trial in lesson.trials for row in np.hstack(trial))}
        assert unit.document not in {labelled[row].document for row in used}
        assert unit.text not in {labelled[row].text for row in used}


def test_a_sentence_that_every_speech_has_costs_only_that_sentence():
    labelled = [Unit(d, text) for d in range(10) for text in (f"A point of {d}.", "Thanks.")]

    folds = Folds(labelled, 5, seed=0)

    assert [len(folds.training(fold)) for fold in range(5)] == [8] * 5


@pytest.mark.parametrize(
    ("n_words", "is_noise", "trend"),
    [(200, False, Trend.RISING), (2, False, Trend.FLAT), (200, True, Trend.NOTHING_LEARNT)],
)
def test_the_curve_tells_whether_more_units_would_help(n_words, is_noise, trend):
    random = np.random.default_rng(0)
    words = random.integers(n_words, size=400)
    texts = [f"w{word} u{at}" for at, word in enumerate(words)]
    labels = random.integers(2, size=400) if is_noise else words % 2

    units = [Unit(at, text) for at, text in enumerate(texts)]
    curve = learning_curve(learner(texts, labels), units, np.arange(400))

    assert (curve.sizes, curve.trend) == ([40, 80, 160, 320], trend)


def test_a_gain_that_could_be_nothing_or_much_is_unclear():
    curve = Curve([1], [Estimate(0.7, 0.6, 0.8)], Estimate(0.02, -0.03, 0.07), baseline=0.5)

    assert curve.trend == Trend.UNCLEAR


def test_pages_and_commands_load_neither_scikit_learn_nor_torch():
    code = (
        "import sys, django, scoring; django.setup()\n"
        "from annotate.methods.kinds import classifier, readymade, zeroshot\n"
        "print(*{'sklearn', 'torch', 'transformers', 'huggingface_hub'} & sys.modules.keys())"
    )

    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b""
