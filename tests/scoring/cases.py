"""Reference cases. Each names the implementations that gave and confirmed its values."""

import json
from pathlib import Path


def load(name):
    path = Path(__file__).parent / "oracles" / f"{name}.json"
    return json.loads(path.read_text(encoding="utf-8"))["cases"]
