"""Finds the one category that a reply gives.

A sentence counts only if every word around the name is known to be harmless. No list of
negations and hedges could be complete, in English or in any other language.
"""

import json
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from annotate.base.wording import plain
from annotate.codebook.matching import meaning
from annotate.codebook.spec import QuestionSpec
from annotate.methods.llms.prompts import answer_names

ANSWER_KEY = "category"
_NAME = "\ue000"  # stands for the category, once that has been found in a reply

_HARMLESS = """a an the this that it it's its i i'd my is was has be would will say think as of in
    to for falls into under belongs based on given provided marked here written text sentence
    statement passage paragraph speech message post tweet headline article review comment response
    answer reply category label code class classification classify classified coded labelled
    labeled categorized categorised rate tone sentiment stance topic emotion one final correct
    best most appropriate overall clearly therefore so thus expresses conveys expressed"""
_EVERYDAY = {"no", "yes", "none", "other", "not", "all", "some", "both", "for", "in", "on"}
_NEGATED = re.compile(
    rf"(?:\b(?:not|no|never|neither|nor|cannot|hardly)\b|n't\b)[^.!?\n,;]{{0,80}}{_NAME}"
    rf"|{_NAME}\W*(?:\?|(?:is|was|would be|does)(?: not|n't)\b|(?:is|would be) (?:wrong|incorrect))"
)
_SECOND_THOUGHTS = re.compile(
    r"\b(?:hm+|wait|actually|on (?:reflection|second thoughts?)|(?:maybe|perhaps) not|correction"
    r"|the opposite)\b[^\ue000]*$"
)
_GAP = r"""[ "'*`_()\[\]:=]"""
_REASON = r" because\b| since\b|(?:[,:;]| [-–—]) (?:the|this|it|as|because|since)\b"


def without_reasoning(reply: str) -> str:
    """Some chat templates open the tag themselves, so a closing one is enough."""
    tag = r"(?:think|thinking|reasoning)>"
    after = re.split(f"</{tag}", reply, flags=re.IGNORECASE)[-1]
    return re.split(f"<{tag}", after, flags=re.IGNORECASE)[0].strip()


class Parser:
    def __init__(self, spec: QuestionSpec) -> None:
        self.names = answer_names(spec)
        spellings = [plain(_normal(code)) for code in self.names]
        codes = {s: c for s, c in zip(spellings, self.names, strict=True) if spellings.count(s) < 2}
        names = {plain(_normal(name)): code for code, name in self.names.items()}
        self._terms = codes | names  # a name wins, since the prompt shows names
        self._meanings = {meaning(term): code for term, code in self._terms.items()}
        self._keys = {ANSWER_KEY, "label", "answer", "code", "sentiment", plain(spec.code)}
        harmless = set(_HARMLESS.split())
        patterns = (
            _pattern(term, is_everyday=term not in names or term in harmless | _EVERYDAY)
            for term in sorted(self._terms, key=len, reverse=True)  # "very bad" before "bad"
        )
        self._mention = re.compile(rf"(?<![\w+-])(?<!\d[.,/])(?:{'|'.join(patterns)})")
        word = rf"(?:(?:{'|'.join(sorted(harmless, key=len, reverse=True))})\b|{_NAME})"
        self._declaration = re.compile(
            rf"(?:^|[.!]\s+|(?<!:)\n\n)(?:[-#]+ (?!\d))?{_GAP}*+"
            rf"(?:{word}(?:{_GAP}|,|(?<=:)\n+)*){{0,16}}?{_NAME}"
            rf"(?:{_GAP}*{word}){{0,4}}{_GAP}*?(?:$|\n|[.!](?:{_GAP}|\s|$)|{_REASON})"
        )

    def code(self, reply: str, unit_text: str = "") -> str | None:
        answer = re.sub(r"```(?:\w*\n|json)?|</?answer>", "", without_reasoning(reply)).strip()
        if answer.startswith(("{", "[")):
            try:
                return self._from_json(json.loads(answer, object_pairs_hook=_without_repeats))
            except (ValueError, RecursionError):
                pass
        if code := self._exactly(answer):
            return code
        # Where it repeats the unit, the words are the unit's and no answer.
        echo, answer = _normal(unit_text).rstrip(".!?"), _normal(answer)
        if len(echo.split()) > 2:
            answer = re.sub(rf'{re.escape(echo)}(?:[.!?]+(?="))?', "text", answer)
        return self._from_sentences(answer)

    def _from_json(self, found: Any) -> str | None:
        if isinstance(found, Mapping):
            found = [value for key, value in found.items() if plain(key) in self._keys]
        if isinstance(found, list):
            codes = set(map(self._from_json, found))
            return codes.pop() if len(codes) == 1 else None
        return None if found is None else self._exactly(str(found))

    def _exactly(self, answer: str) -> str | None:
        if answer in self.names and plain(_normal(answer)) not in self._terms:
            return answer  # one of two codes that differ only in letter case
        whole = plain(_normal(answer))
        bare = whole.strip("\"'*`_ ").rstrip(".!。\"'*`_ ")
        return self._terms.get(whole) or self._terms.get(bare) or self._meanings.get(meaning(bare))

    def _from_sentences(self, answer: str) -> str | None:
        named = {self._terms[term] for term in self._mention.findall(answer)}
        if len(named) != 1 or _NAME in answer:
            return None
        masked = self._mention.sub(_NAME, answer)
        is_declared = self._declaration.search(masked) and not _NEGATED.search(masked)
        return named.pop() if is_declared and not _SECOND_THOUGHTS.search(masked) else None


def _normal(text: str) -> str:
    """As `plain`, but with its lines."""
    signs = str.maketrans("−‐‑’‘“”", "---''\"\"")
    lines = unicodedata.normalize("NFKC", text).translate(signs).splitlines()
    return "\n".join(map(plain, lines))


def _pattern(term: str, *, is_everyday: bool) -> str:
    """A code, a number or a word such as “no” is no mention in the middle of a phrase."""
    pattern = rf"{re.escape(term)}(?![\w-]|[.,/]\d)"
    if is_number := not any(map(str.isalpha, term)):
        pattern = rf"(?!(?<![^\n])\d+\. \w)(?<!- )(?<!–){pattern}"  # not a list's "1.", nor "- 1"
    if is_number or is_everyday or len(term) == 1:
        pattern += r"(?! (?!because\b|since\b)\w)"
    return pattern


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return dict(pairs) if len(dict(pairs)) == len(pairs) else {}
