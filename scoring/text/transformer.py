"""Loads a transformer, and reads texts of any length with it. Needs the extra `models`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from scoring.arrays import Floats
from scoring.text.classifier import Report, no_report, step
from scoring.text.transformer_files import ModelFiles, UnusableModel, first_line

_TOKENS_AT_ONCE = {"cpu": 1024, "mps": 4096, "cuda": 16_384}
_TEXTS_AT_ONCE = 250
_USUAL_WINDOW, _LARGEST_WINDOW = 512, 2048  # memory grows with the square of the window
_RESERVED_POSITIONS = 2  # RoBERTa and its kin cannot use the first two

Inputs = dict[str, Any]  # a padded batch, on the device


class Piece(NamedTuple):
    """A text, or as much of it as the model can read at once."""

    text: int
    share: float  # of that text's tokens
    inputs: dict[str, list[int]]

    @property
    def length(self) -> int:
        return len(self.inputs["input_ids"])


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


class Transformer:
    """No text is cut: one that is too long is read in pieces, whose results are averaged."""

    def __init__(self, files: ModelFiles, *, classifies: bool) -> None:
        self.files, self.device = files, best_device()
        self.tokenizer, network = _load(files, classifies)
        self.network = network.to(self.device).eval()
        self.window = _window(files, self.tokenizer, network.config)
        self.long_texts: set[str] = set()

    def pieces(self, texts: Sequence[str], second: str | None = None) -> list[Piece]:
        """`second` follows each piece in full, as a hypothesis follows its premise."""
        encoded = self.tokenizer(
            list(texts),
            None if second is None else [second] * len(texts),
            truncation="only_first",
            max_length=self.window,
            return_overflowing_tokens=True,
            return_attention_mask=True,
            split_special_tokens=True,  # a "</s>" in a text is text; BART would fail on the token
        )
        text = np.array(encoded.pop("overflow_to_sample_mapping"))
        self.long_texts.update(texts[at] for at in np.flatnonzero(np.bincount(text) > 1).tolist())
        sizes = np.array([max(encoded.sequence_ids(at).count(0), 1) for at in range(len(text))])
        shares = sizes / np.bincount(text, sizes)[text]
        return [
            Piece(int(text[at]), float(shares[at]), {key: encoded[key][at] for key in encoded})
            for at in range(len(text))
        ]

    def batches(self, pieces: Sequence[Piece]) -> Iterator[tuple[list[Piece], Inputs]]:
        """Pieces of like length go together, so that little time is spent on padding."""
        waiting = sorted(pieces, key=lambda piece: -piece.length)
        while waiting:
            size = max(_TOKENS_AT_ONCE[self.device] // max(waiting[0].length, 1), 1)
            batch, waiting = waiting[:size], waiting[size:]
            padded = self.tokenizer.pad([piece.inputs for piece in batch], return_tensors="pt")
            yield batch, dict(padded.to(self.device))

    def read(
        self,
        texts: Sequence[str],
        forward: Callable[[Inputs], Any],
        report: Report = no_report,
        second: str | None = None,
    ) -> Floats:
        """For each text the mean of `forward` over its pieces, weighted by their lengths."""
        starts, blocks = range(0, len(texts), _TEXTS_AT_ONCE), []
        for number, start in enumerate(starts):
            block, part = texts[start : start + _TEXTS_AT_ONCE], step(report, number, len(starts))
            pieces, done = self.pieces(block, second), 0
            sums: list[Any] = [0] * len(block)
            for batch, inputs in self.batches(pieces):
                part(done / len(pieces))
                with torch.inference_mode():
                    outputs = forward(inputs).cpu().numpy().astype(float)
                for piece, output in zip(batch, outputs, strict=True):
                    sums[piece.text] += piece.share * output
                done += len(batch)
            blocks.append(np.array(sums))
        return np.vstack(blocks)


def _load(files: ModelFiles, classifies: bool) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if files.config.get("model_type") not in transformers.CONFIG_MAPPING:
        raise UnusableModel(
            "needs code of its own, which is never run here, or a newer version of transformers."
        )
    folder = files.weights[0].parent
    auto = transformers.AutoModelForSequenceClassification if classifies else transformers.AutoModel
    safely = {"trust_remote_code": False, "local_files_only": True}

    def network_with(attention: str) -> Any:
        # Named here, since a model's own settings could name a kernel to be fetched and run.
        return auto.from_pretrained(
            folder,
            attn_implementation=attention,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
            **safely,
        )

    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        try:
            network, loading = network_with("sdpa")
        except ValueError:  # this architecture has only the slower kind
            network, loading = network_with("eager")
    except Exception as error:  # a model's files can be wrong in any way
        raise UnusableModel(f"could not be loaded ({first_line(error)}).") from error
    # transformers fills what is missing with random numbers, and makes up an empty tokenizer.
    if any(classifies or "pooler" not in key for key in loading["missing_keys"]):
        raise UnusableModel("lacks some of its weights.")
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise UnusableModel("has no tokenizer that can be used here, such as a tokenizer.json.")
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    tokenizer.padding_side = tokenizer.truncation_side = "right"
    network.config.pad_token_id = tokenizer.pad_token_id
    has_decoder = network.config.is_encoder_decoder and not classifies
    return tokenizer, network.get_encoder() if has_decoder else network


def _window(files: ModelFiles, tokenizer: Any, config: Any) -> int:
    positions = getattr(config, "max_position_embeddings", None) or _USUAL_WINDOW
    stated = tokenizer.model_max_length
    window = stated if stated <= positions else positions - _RESERVED_POSITIONS
    trained_on = files.read("sentence_bert_config.json").get("max_seq_length") or window
    return int(min(window, trained_on, _LARGEST_WINDOW))
