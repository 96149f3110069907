"""A pretrained model's files: fetching them, and what they say. Nothing here needs torch."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, Self

# No code and no pickles. Weights in subfolders are copies in other formats.
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors"]
# These make transformers fetch kernels, or open weights that it was not asked for.
_UNSAFE_SETTINGS = ("quantization_config", "transformers_weights")


class UnusableModel(ValueError):
    """Its message completes the sentence "The model ..."."""


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    commit: str = ""

    @classmethod
    def from_hub(cls, name: str, revision: str | None = None, *, weights: bool = True) -> Self:
        """Through the hub's own client: transformers would take the name for a local path first."""
        hub = import_module("huggingface_hub")  # by name, as type checks run without the extra
        import_module("huggingface_hub.utils").disable_progress_bars()
        wanted = _WANTED if weights else ["config.json"]
        try:
            folder = Path(hub.snapshot_download(name, revision=revision, allow_patterns=wanted))
        except Exception as error:  # the client's errors have no common base
            responses = (getattr(each, "response", None) for each in (error, error.__cause__))
            if any(getattr(each, "status_code", None) in (401, 403, 404) for each in responses):
                problem = "is not on Hugging Face, or is not public. Check its name and revision."
            else:
                problem = f"could not be fetched from Hugging Face ({first_line(error)})."
            raise UnusableModel(problem) from error
        return cls(folder, folder.name)

    def read(self, name: str) -> dict[str, Any]:
        """A JSON file's content; nothing if there is no such file."""
        path = self.folder / name
        try:
            return dict(json.loads(path.read_bytes())) if path.is_file() else {}
        except (ValueError, TypeError) as error:
            raise UnusableModel(f"has a damaged {name}.") from error

    @cached_property
    def config(self) -> dict[str, Any]:
        if not (config := self.read("config.json")):
            raise UnusableModel("has no config.json, so it is not in the format of transformers.")
        if any(config.get(key) for key in _UNSAFE_SETTINGS) or self.read("adapter_config.json"):
            raise UnusableModel("is quantised, an adapter, or otherwise not a plain model.")
        return config

    @property
    def labels(self) -> list[str]:
        """Those of a trained classifier, in the order of its outputs."""
        names = self.config.get("architectures") or []
        if not any(name.endswith("ForSequenceClassification") for name in names):
            raise UnusableModel("was not trained to classify texts.")
        if self.config.get("problem_type") == "regression":
            raise UnusableModel("gives a number, and not categories.")
        named = self.config.get("id2label") or {}
        size = len(named) or self.config.get("num_labels", 2)
        return [str(named.get(str(at), f"LABEL_{at}")) for at in range(size)]

    @property
    def has_exclusive_labels(self) -> bool:
        """If not, each label has a probability of its own."""
        is_multi_label = self.config.get("problem_type") == "multi_label_classification"
        return len(self.labels) > 1 and not is_multi_label

    @property
    def entailment(self) -> int:
        for at, label in enumerate(self.labels):
            if label.lower().startswith("entail"):
                return at
        raise UnusableModel("has no label “entailment”. Such models have NLI in their names.")

    @property
    def weights(self) -> list[Path]:
        shards = self.read("model.safetensors.index.json").get("weight_map", {}).values()
        paths = [self.folder / name for name in sorted({*shards} or {"model.safetensors"})]
        if not all(path.suffix == ".safetensors" and path.is_file() for path in paths):
            raise UnusableModel("has no weights as safetensors. Other formats can contain code.")
        return paths

    @property
    def revision(self) -> str:
        """The hub's commit, or for a folder a hash of the weights."""
        if self.commit:
            return self.commit
        digest = hashlib.sha256()
        for path in self.weights:
            with path.open("rb") as file:
                while block := file.read(1 << 24):
                    digest.update(block)
        return f"sha256:{digest.hexdigest()}"


def first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
