"""Matches a ready-made classifier's own labels to a question's categories."""

import re
from typing import NamedTuple

from annotate.base.errors import Refusal
from annotate.base.pairs import split_pair
from annotate.base.wording import listed, plain, quoted
from annotate.codebook.domain import Domain
from annotate.codebook.matching import as_number
from annotate.codebook.spec import QuestionSpec
from scoring.text.transformer_files import ModelFiles

REST = "*"


class Matching(NamedTuple):
    by_label: list[str | None]  # a category's code for each of the model's labels
    otherwise: str | None


def read_pairs(text: str) -> list[tuple[str, str]]:
    """From "a=b, c=d". A comma or semicolon ends a pair only if another pair follows."""
    pairs: list[tuple[str, str]] = []
    for entry in filter(str.strip, re.split(r"\n|[,;](?=[^,;=\n]*=)", text)):
        left, right = split_pair(entry, "LABEL_0=neg")
        if not left or not right:
            raise Refusal(f"{quoted(entry.strip())} needs an = with something on each side.")
        if plain(left) in (plain(earlier) for earlier, _ in pairs):
            raise Refusal(f"{quoted(left)} is given twice.")
        pairs.append((left, right))
    return pairs


def current_code(domain: Domain, spec: QuestionSpec, name: str) -> str:
    return spec.category(str(domain.merged(domain.read(name)))).code


def match_labels(files: ModelFiles, mapping: str, domain: Domain, spec: QuestionSpec) -> Matching:
    labels, given = files.labels, {}
    for label, name in read_pairs(mapping):
        if plain(label) not in (REST, *map(plain, labels)):
            raise Refusal(f"The model has no label {quoted(label)}, only {listed(labels, 40)}.")
        given[plain(label)] = current_code(domain, spec, name.rstrip(",;"))
    codes = [given.get(plain(label)) or _namesake(label, domain, spec) for label in labels]
    otherwise = given.get(REST)
    unmatched = [label for label, code in zip(labels, codes, strict=True) if code is None]
    categories = listed((f"{c.code} ({c.name})" for c in spec.categories), 40)
    if unmatched and (not any(codes) or (files.has_exclusive_labels and not otherwise)):
        raise Refusal(
            f"No category has the name of the model's {listed(map(quoted, unmatched), 40)}. "
            f"The categories are {categories}. In the mapping, say which category each label "
            f"means, as in: {unmatched[0]}={spec.categories[0].code}, "
            f"{REST}={spec.categories[-1].code}. The {REST} stands for everything else. "
            "The model's own page says what its labels mean."
        )
    if len({*codes, otherwise} - {None}) < 2:
        raise Refusal(
            "Every unit would get the same category. In the mapping, give the labels different "
            f"categories, or name one for everything else with {REST}=CODE. "
            f"The categories are {categories}."
        )
    return Matching(codes, otherwise)


def _namesake(label: str, domain: Domain, spec: QuestionSpec) -> str | None:
    # A number says nothing: a model's 0 is as likely negative as the codebook's 0 is neutral.
    category = domain.matcher.find(label) if as_number(label) is None else None
    code = category and str(domain.merged(category.code))
    return code if code in spec.by_code else None
