"""Where a pretrained model may come from, and how a run loads and records it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django import forms
from django.conf import settings

from annotate.base.errors import Refusal
from annotate.base.wording import quoted
from annotate.codebook.models import Question
from annotate.methods.kind import Settings, SettingsForm
from annotate.methods.learning.rows import versions
from scoring.text.transformer_files import ModelFiles, UnusableModel

if TYPE_CHECKING:
    from scoring.text.transformer import Transformer

WHERE_FROM = "A name on Hugging Face, or of a folder in “models” in the server's data folder."
_PART = r"\w[\w.-]{0,95}"  # never "..", and no drive or root
_NAME = re.compile(rf"{_PART}(/{_PART})?(@{_PART})?", re.ASCII)


def missing_extra() -> str:
    if find_spec("torch") and find_spec("transformers"):
        return ""
    return (
        "Transformers need the extra “models”, which this server lacks. Its operator runs this in "
        "Intercoder's source folder, with the Python that runs Intercoder, and then restarts it:\n"
        'python -m pip install ".[models]"'
    )


class ModelField(forms.CharField):
    """Only a command line can give a `Path`, and so a folder anywhere on the server."""

    def clean(self, value: Any) -> str:
        name: str = super().clean(value)
        if name and not isinstance(value, Path) and not _NAME.fullmatch(name):
            raise forms.ValidationError(f"This is no model's name. {WHERE_FROM}")
        return name


class ModelSettings(SettingsForm):
    """For a kind with a `ModelField` called `model`."""

    @classmethod
    def from_options(cls, options: dict[str, Any], question: Question) -> Settings:
        given = super().from_options(options, question)
        name = given.get("model")
        if name and not _own_folder(name) and Path(name).is_dir():
            given["model"] = Path(name).resolve()
        return given


@contextmanager
def about_model(name: str) -> Iterator[None]:
    try:
        yield
    except UnusableModel as problem:
        raise Refusal(f"The model {quoted(name)} {problem}") from problem


@contextmanager
def model_files(name: str, *, weights: bool = False) -> Iterator[ModelFiles]:
    """Without the weights it is quick enough for checking a form."""
    with about_model(name):
        if folder := Path(name) if Path(name).is_absolute() else _own_folder(name):
            yield ModelFiles(folder)
        else:
            repository, _, revision = name.partition("@")
            yield ModelFiles.from_hub(repository, revision or None, weights=weights)


def load(name: str, *, classifies: bool) -> "Transformer":
    from scoring.text.transformer import Transformer

    with model_files(name, weights=True) as files:
        return Transformer(files, classifies=classifies)


def model_details(transformer: "Transformer", scored: Iterable[str]) -> dict[str, Any]:
    return {
        "model_revision": transformer.files.revision,
        "device": transformer.device,
        "libraries": versions("scikit-learn", "torch", "transformers", "tokenizers"),
        "window_in_tokens": transformer.window,
        "units_longer_than_the_window": sum(text in transformer.long_texts for text in scored),
    }


def _own_folder(name: str) -> Path | None:
    folder = Path(settings.HOME, "models", name)
    return folder if _NAME.fullmatch(name) and folder.is_dir() else None
