"""Reads a dictionary from a file in any of the formats."""

import json
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from django.core.files.uploadedfile import UploadedFile

from annotate.base.errors import Refusal, located
from annotate.files.reading import read_table
from annotate.files.tables import folded
from annotate.files.text import decode, read_yaml
from annotate.methods.dictionaries import formats
from annotate.methods.dictionaries.nested import add_nested
from annotate.methods.dictionaries.pasting import NUMBER, add_pasted, content_lines
from annotate.methods.dictionaries.sheets import WORD_COLUMNS, read_sheet
from annotate.methods.dictionaries.words import Collector, Words, list_name

MAX_BYTES = 50 * 2**20

_PROGRAMS: dict[str, Callable[[Collector, str], None]] = {
    ".dic": formats.read_liwc,
    ".cat": formats.read_wordstat,
    ".lc3": formats.read_lexicoder,
    **dict.fromkeys((".ykd", ".lcd", ".xml"), formats.read_xml),
}
_NESTED, _SHEETS = (".yml", ".yaml", ".json"), (".csv", ".tsv", ".xlsx", ".xls", ".ods")
EXTENSIONS = [*_PROGRAMS, *_NESTED, *_SHEETS, ".txt"]


class DictionaryFile(NamedTuple):
    words: Words
    notes: list[str]  # what the reader decided, for the user to check


def read_dictionary(path: Path) -> DictionaryFile:
    name, suffix, into = path.name, path.suffix.lower() or ".txt", Collector()
    if suffix not in EXTENSIONS:
        raise Refusal(f"{name} is not a kind of dictionary that is read: {', '.join(EXTENSIONS)}.")
    _require_small(name, path.stat().st_size)
    is_text = suffix not in _SHEETS[2:]
    text, encoding = _text_of(path) if is_text else ("", "")
    if suffix in _NESTED:
        data = _read_json(text, name) if suffix == ".json" else read_yaml(text, name)
        with located(name):
            add_nested(into, data)
    elif not is_text or (suffix in (".txt", *_SHEETS) and _is_table(text, suffix)):
        table, text = read_table(path), ""  # which notes the encoding itself
        with located(name):
            read_sheet(into, table)
    else:
        with located(name):
            (_PROGRAMS.get(suffix) or _text_reader(text))(into, text)
    if not text.isascii() and not encoding.startswith("utf"):
        into.notes.append(f"It was read as {encoding}. If letters look wrong, save it as UTF-8.")
    if not (words := into.words(list_name(path.stem))):
        raise Refusal(f"{name} has no entries.")
    return DictionaryFile(words, [f"{name}: {note}" for note in into.notes])


def read_upload(file: "UploadedFile[Any]") -> DictionaryFile:
    name = Path(file.name or "words").name[-60:]
    _require_small(name, file.size or 0)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(file.read())
        return read_dictionary(path)


def _require_small(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES >> 20} MiB, too large for a dictionary.")


def _text_of(path: Path) -> tuple[str, str]:
    content = path.read_bytes() or b" "
    text, encoding = decode(content, path.name)
    # WordStat runs on Windows alone, and a few accented capitals pass for almost any encoding.
    if path.suffix.lower() == ".cat" and not encoding.startswith(("utf", "cp125")):
        with suppress(UnicodeError):
            return content.decode("cp1252"), "cp1252"
    return text, encoding


def _read_json(text: str, name: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{name} is not valid JSON ({error}).") from error


def _is_table(text: str, suffix: str) -> bool:
    lines = content_lines(text)[:200]
    if len(lines) < 2:  # a header alone, or entries with commas between
        return bool(lines) and folded(re.split(r"[\t,;]", lines[0])[0]) in WORD_COLUMNS
    if suffix != ".txt":
        return True
    if lines[0] == "%":
        return False
    cells = [re.split(r"\t|[;|]|,(?!\d{3}\b)", line) for line in lines]
    has_header = WORD_COLUMNS & {folded(cell.strip('" ')) for cell in cells[0]}
    has_weights = sum(bool(re.search(rf"[\t,;|] *{NUMBER}$", line)) for line in lines)
    with_tabs = sum("\t" in line for line in lines)
    is_pairs = all(len(row) == 2 and row[1] for row in cells)
    repeats = is_pairs and len({row[1] for row in cells}) <= len(cells) / 2
    return bool(has_header) or repeats or 2 * max(has_weights, with_tabs) > len(lines)


def _text_reader(text: str) -> Callable[[Collector, str], None]:
    """Other programs' files are often passed around as .txt."""
    first = next(iter(content_lines(text)), "")
    if first == "%":
        return formats.read_liwc
    if first.startswith(("<?xml", "<dictionary")):
        return formats.read_xml
    if re.match(r"\+[^\W\d]", first):
        return formats.read_lexicoder
    return lambda into, pasted: add_pasted(into, "", pasted)
