"""The settings of a classifier that learns from gold."""

from typing import Any

from django import forms
from django.db.models import TextChoices

from annotate.base.errors import Refusal
from annotate.codebook.models import Question
from annotate.methods.kind import Settings
from annotate.methods.learning.sources import (
    WHERE_FROM,
    ModelField,
    ModelSettings,
    missing_extra,
    model_files,
)

# Small enough to fine-tune without a GPU, and it reads some 50 languages.
DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
CROSS_VALIDATION, SPLITS = "cross-validation", "splits"
COUNTS, TF_IDF = "counts", "tf-idf"


class Algorithm(TextChoices):
    NAIVE_BAYES = "naive-bayes", "Naive Bayes"
    LOGISTIC = "logistic", "Logistic regression"
    FOREST = "forest", "Random forest"
    EMBEDDINGS = "embeddings", "Sentence embeddings"
    FINE_TUNE = "fine-tune", "Fine-tuned transformer"


ON_WORDS = (Algorithm.NAIVE_BAYES, Algorithm.LOGISTIC, Algorithm.FOREST)
_ONLY_FOR = {
    "weighting": ON_WORDS,
    "pairs": ON_WORDS,
    "curve": (*ON_WORDS, Algorithm.EMBEDDINGS),
    "model": (Algorithm.EMBEDDINGS, Algorithm.FINE_TUNE),
    "epochs": (Algorithm.FINE_TUNE,),
    "learning_rate": (Algorithm.FINE_TUNE,),
}


class ClassifierSettings(ModelSettings):
    algorithm = forms.ChoiceField(
        label="Algorithm",
        choices=Algorithm.choices,
        initial=Algorithm.NAIVE_BAYES.value,
        help_text="The first three count words. The last two use a pretrained model: they are "
        "slower, and usually better.",
    )
    validation = forms.ChoiceField(
        label="Validation",
        choices=[(CROSS_VALIDATION, "Cross-validation"), (SPLITS, "Train, dev and test splits")],
        initial=CROSS_VALIDATION,
        help_text="Cross-validation judges it on all of the gold, each unit by a model that has "
        "not seen it. With splits, the whole comparison shrinks to the test split.",
    )
    weighting = forms.ChoiceField(
        label="Weights of words",
        choices=[("", "As suits the algorithm"), (COUNTS, "Counts"), (TF_IDF, "Tf-idf")],
        required=False,
        help_text="Counts suit Naive Bayes, and tf-idf the others.",
    )
    folds = forms.IntegerField(
        label="Folds",
        initial=5,
        min_value=2,
        max_value=20,
        help_text="For cross-validation: a model a fold.",
    )
    seed = forms.IntegerField(
        label="Seed",
        initial=0,
        min_value=0,
        max_value=2**31 - 1,
        help_text="The same seed gives the same folds and models.",
    )
    pairs = forms.BooleanField(
        label="Count pairs of words too",
        required=False,
        initial=False,
        help_text="Such as “not good”. Advisable for Chinese, Japanese and Thai.",
    )
    curve = forms.BooleanField(
        label="Make a learning curve",
        required=False,
        initial=True,
        help_text="It tells whether more coding would help. Not for fine-tuning.",
    )
    model = ModelField(
        label="Pretrained model",
        required=False,
        help_text=f"{WHERE_FROM} If empty, a small multilingual one.",
    )
    epochs = forms.IntegerField(
        label="Epochs",
        initial=5,
        min_value=1,
        max_value=100,
        help_text="For fine-tuning: passes through the gold.",
    )
    learning_rate = forms.FloatField(
        label="Learning rate",
        initial=5e-5,
        min_value=0,
        max_value=0.01,
        help_text="For fine-tuning.",
    )
    advanced = ("weighting", "folds", "seed", "pairs", "curve", "model", "epochs", "learning_rate")

    def __init__(self, data: Any, question: Question, initial: Settings | None = None) -> None:
        super().__init__(data, question, initial)
        # What was filled in for one algorithm must not carry over when the lead picks another.
        if self.initial:
            usual = _filled_in(self.initial["algorithm"])
            self.initial = {k: v for k, v in self.initial.items() if usual.get(k) != v}
        if reason := missing_extra():
            self.fields["algorithm"].help_text = f"The last two use transformers. {reason}"

    def check(self, chosen: Settings) -> None:
        algorithm = Algorithm(chosen["algorithm"])
        if algorithm in ON_WORDS and chosen["model"]:
            raise Refusal(
                f"{algorithm.label} uses no pretrained model. Leave the model empty, or choose "
                "embeddings or fine-tune as the algorithm."
            )
        for name, usual in _filled_in(algorithm).items():
            chosen[name] = chosen[name] or usual
        # The record of a run lists only what had an effect.
        for name, algorithms in _ONLY_FOR.items():
            if algorithm not in algorithms:
                del chosen[name]
        if chosen["validation"] == SPLITS:
            del chosen["folds"]
        if algorithm not in ON_WORDS:
            if reason := missing_extra():
                raise Refusal(reason)
            with model_files(chosen["model"]) as files:
                _ = files.config


def _filled_in(algorithm: str) -> Settings:
    weighting = COUNTS if algorithm == Algorithm.NAIVE_BAYES else TF_IDF
    return {"weighting": weighting, "model": DEFAULT_ENCODER}
