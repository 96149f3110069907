"""The invented debate, and three simulated coders who label it."""

import random
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
METADATA = ["speaker", "party", "gender", "year", "debate type"]
_CODES = {"-": "neg", "0": "neu", "+": "pos"}

# Each one's chance of a slip, on a plain sentence and on a hard one.
SIMULATED_CODERS = {
    "simulated A": (0.02, 0.15),
    "simulated B": (0.04, 0.25),
    "simulated C": (0.08, 0.35),
}


@dataclass(frozen=True)
class Sentence:
    key: str
    speech: str
    text: str
    metadata: list[str]
    intended: str
    model_label: str
    is_hard: bool


def sentences() -> list[Sentence]:
    found = []
    _, *speeches = (FOLDER / "debate.txt").read_text(encoding="utf-8").split("\n= ")
    for number, speech in enumerate(speeches, start=1):
        heading, *lines = speech.strip().splitlines()
        for position, line in enumerate(lines, start=1):
            intended, model_label, hard, text = line[0], line[1], line[2], line[4:]
            found.append(
                Sentence(
                    key=f"s{number:02}_{position}",
                    speech=f"s{number:02}",
                    text=text,
                    metadata=heading.split(" | "),
                    intended=_CODES[intended],
                    model_label=_CODES[model_label],
                    is_hard=hard == "?",
                )
            )
    return found


def simulated_label(coder: str, sentence: Sentence) -> str:
    """A slip is to a neighbouring category; only a hard sentence can be read as its opposite."""
    dice = random.Random(f"{coder} {sentence.key}")
    if dice.random() >= SIMULATED_CODERS[coder][sentence.is_hard]:
        return sentence.intended
    if sentence.intended != "neu" and not sentence.is_hard:
        return "neu"
    return dice.choice([code for code in _CODES.values() if code != sentence.intended])
