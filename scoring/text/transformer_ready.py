"""Transformers that need no training: ready-made classifiers, and zero-shot by entailment."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, softmax

from scoring.arrays import Floats
from scoring.text.classifier import Report, no_report, step
from scoring.text.transformer import Transformer
from scoring.text.transformer_files import UnusableModel


def ready_made_scores(
    transformer: Transformer,
    texts: Sequence[str],
    category_of: Sequence[int | None],
    n_categories: int,
    *,
    otherwise: int | None = None,
    report: Report = no_report,
) -> Floats:
    """`category_of` has an entry for each of the model's labels.

    Where labels exclude each other, a category has the sum of its labels' probabilities. Where they
    do not it has the highest, and `otherwise` has what the highest of all leaves to 1.
    """
    logits = _logits(transformer, texts, report)
    is_exclusive = transformer.files.has_exclusive_labels
    probabilities = softmax(logits, axis=1) if is_exclusive else expit(logits)
    combine = np.add if is_exclusive else np.maximum
    scores = np.zeros((len(texts), n_categories))
    for label, category in enumerate(category_of):
        if category is not None:
            scores[:, category] = combine(scores[:, category], probabilities[:, label])
    if otherwise is not None:
        scores[:, otherwise] = combine(scores[:, otherwise], 1 - combine.reduce(scores, axis=1))
    return scores


def zero_shot_scores(
    transformer: Transformer,
    texts: Sequence[str],
    hypotheses: Sequence[str],
    report: Report = no_report,
) -> Floats:
    """The softmax, over the hypotheses, of the logit that the text entails each."""
    if max(map(len, transformer.tokenizer(list(hypotheses)).input_ids)) > transformer.window / 2:
        raise UnusableModel("has no room for a text beside so long a statement. Shorten it.")
    entailment = transformer.files.entailment
    logits = [
        _logits(transformer, texts, step(report, at, len(hypotheses)), hypothesis)[:, entailment]
        for at, hypothesis in enumerate(hypotheses)
    ]
    return np.asarray(softmax(np.column_stack(logits), axis=1))


def _logits(
    transformer: Transformer, texts: Sequence[str], report: Report, second: str | None = None
) -> Floats:
    return transformer.read(
        texts, lambda inputs: transformer.network(**inputs).logits, report, second
    )
