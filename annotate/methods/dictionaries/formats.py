"""The dictionary files of LIWC, WordStat, Yoshikoder and Lexicoder."""

import re
from typing import Any

from annotate.base.errors import Refusal, located
from annotate.base.wording import counted, listed, quoted
from annotate.files.text import MAX_NESTING
from annotate.methods.dictionaries.pasting import COMMENT, NUMBER
from annotate.methods.dictionaries.words import NESTING, Collector, read_weight, tidy

# LIWC 2007 has codes that depend on a neighbour: "like (02 134)125/464", "kind <of>131/125".
_LIWC_CONDITION = re.compile(r"(?:\([\d\s]+\)|<[^>]+>)\s*\d+(?:/(\d+))?")
_LIWC_NEIGHBOUR = re.compile(r"\(\w[^()]*\) | \(\w[^()]*\)")  # LIWC 2015: "(to) like"


def _lines(text: str) -> list[tuple[str, str]]:
    """Those that are not empty, each with its place."""
    return [(f"line {n}", line) for n, line in enumerate(text.splitlines(), 1) if line.strip()]


def read_liwc(into: Collector, text: str) -> None:
    lines = _lines(text)
    marks = [at for at, (_, line) in enumerate(lines) if line.strip() == "%"]
    if len(marks) < 2:
        raise Refusal("A LIWC file starts with its categories, between two lines with only a %.")
    names: dict[int, str] = {}
    for place, line in lines[marks[0] + 1 : marks[1]]:
        if found := re.fullmatch(r"\s*(\d{1,9})\s+(\S.*)", line):
            if int(found[1]) in names:
                raise Refusal(f"{place}: Two categories have the number {found[1]}.")
            names[int(found[1])] = tidy(found[2])
            into.begin(tidy(found[2]))
        elif not COMMENT.match(line):
            raise Refusal(f"{place}: {quoted(line.strip())} is not a number and a category.")
    conditional = []
    for place, line in lines[marks[1] + 1 :]:
        plain_line = _LIWC_CONDITION.sub(r" \1", line)
        entry, numbers = _liwc_entry(plain_line)
        if plain_line != line or _LIWC_NEIGHBOUR.search(entry):
            conditional.append(entry)
        elif not numbers and not COMMENT.match(line):
            raise Refusal(f"{place}: {quoted(entry)} has no category number after it.")
        with located(place):
            for number in [] if _LIWC_NEIGHBOUR.search(entry) else numbers:
                if number not in names:
                    raise Refusal(f"The category {number} of {quoted(entry)} is not declared.")
                into.add(names[number], entry)
    if conditional:
        into.notes.append(
            f"Codes that depend on a nearby word are left out: {listed(conditional)}."
        )


def _liwc_entry(line: str) -> tuple[str, list[int]]:
    """A tab ends the entry, so that "catch 22" can be one. Without any, its numbers end it."""
    entry, tab, codes = line.strip().partition("\t")
    if tab and re.fullmatch(r"[\d\s,]+", codes):
        return entry.strip(), [int(code) for code in re.findall(r"\d{1,9}", codes)]
    parts, numbers = line.split(), list[int]()
    while len(parts) > 1 and re.fullmatch(r"\d{1,9}", parts[-1]):
        numbers.insert(0, int(parts.pop()))
    return " ".join(parts), numbers


def read_wordstat(into: Collector, text: str) -> None:
    lines = [(place, line.expandtabs()) for place, line in _lines(text) if not COMMENT.match(line)]
    indents = [len(line) - len(line.lstrip()) for _, line in lines]
    path: list[tuple[int, str]] = []
    rules, bare, n_weighted = 0, [], 0
    for (place, line), indent, next_indent in zip(lines, indents, [*indents[1:], 0], strict=False):
        path = [step for step in path if step[0] < indent]
        found = re.fullmatch(rf"(.*\S)\s*\(({NUMBER})\)", line.strip())
        if next_indent > indent or not (found or path):
            path.append((indent, tidy(line)))
        elif re.match(r"\s*@.*\[", line):
            rules += 1
        elif not path:
            raise Refusal(f"{place}: {quoted(line.strip())} is not indented under a category.")
        else:
            entry = (found[1] if found else line.strip()).replace("_", " ")
            n_weighted += bool(found)
            bare += [] if found else [entry]
            with located(place):
                weight = read_weight(found[2], entry) if found else None
                into.add(NESTING.join(name for _, name in path), entry, weight)
    if rules:
        into.notes.append(f"Left out: {counted(rules, 'proximity rule')}.")
    if bare and n_weighted:
        into.notes.append(f"Read as entries, though they have no “(1)”: {listed(bare)}.")


def read_lexicoder(into: Collector, text: str) -> None:
    name = None
    for place, line in _lines(text):
        if re.match(r"\+\s*\w", line.strip()):
            name = tidy(re.sub(r"#[0-9A-Fa-f]{6}$", "", line.strip()[1:]))  # its colour
        elif not COMMENT.match(line):
            with located(place):
                if name is None:
                    raise Refusal("A Lexicoder file starts with a category, as in “+positive”.")
                into.add(name, line)


def read_xml(into: Collector, text: str) -> None:
    """Yoshikoder's, which Lexicoder took over."""
    from defusedxml import DefusedXmlException, ElementTree

    def walk(node: Any, path: tuple[str, ...], depth: int) -> None:
        if depth > MAX_NESTING:
            raise Refusal(f"The categories are nested more than {MAX_NESTING} levels deep.")
        tag, name, score = node.tag.rpartition("}")[2], node.get("name", ""), node.get("score")
        if tag in ("cnode", "pnode") and "name" not in node.attrib:
            raise Refusal(f"A <{tag}> has no name.")
        if tag == "pnode":
            into.add(NESTING.join(path), name, read_weight(score, name) if score else None)
        for child in node:
            walk(child, (*path, tidy(name)) if tag == "cnode" else path, depth + 1)

    try:
        walk(ElementTree.fromstring(text.lstrip()), (), 0)
    except ElementTree.ParseError as error:
        raise Refusal(f"This is not valid XML ({error}).") from error
    except DefusedXmlException as error:
        raise Refusal("XML that declares entities of its own is not read.") from error
