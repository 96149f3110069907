"""Texts as sequences of tokens, in the form that dictionary entries are matched in."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import Self

import numpy as np
import regex

from scoring.arrays import Booleans, Integers, expand_ranges

# Curly apostrophes, Unicode hyphens and the final sigma are the plain character; soft hyphens,
# zero-width spaces and NUL, which come along when text is copied or exported, are nothing.
_SAME = str.maketrans("’ʼ‐‑ς", "''--σ", "\u00ad\u200b\ufeff\0")


def _grammar(wildcards: str) -> "regex.Pattern[str]":
    # Scripts written without spaces get a token a character, so that a word in them is a phrase.
    unspaced = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
    run = rf"[[\p{{L}}\p{{M}}\p{{N}}_\u200c{wildcards}]--{unspaced}]+"
    return regex.compile(
        rf"""
        (?:https?://|www\.)\S*[\w/{wildcards}]
        | [#@]?{run}(?:(?:[-'.@]|(?<=\d),(?=\d)){run})*
        | \X
        """,
        regex.VERBOSE | regex.V1,
    )


_TEXT, _ENTRY = _grammar(""), _grammar("*?")
_NOT_A_WORD = regex.compile(r"[\p{P}\p{C}\p{M}]+")
_LETTER = regex.compile(r"\X")


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower().translate(_SAME))


def _analyse(piece: str, grammar: "regex.Pattern[str]") -> list[str]:
    if piece.isascii() and piece.isalnum():  # most are, and need no grammar
        return [piece.lower()]
    return grammar.findall(_normalise(piece))


@lru_cache(maxsize=20_000)  # one version of a dictionary has nearly the entries of the last
def entry_tokens(entry: str) -> tuple[str, ...]:
    return tuple(token for piece in entry.split() for token in _analyse(piece, _ENTRY))


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each of a text's tokens, punctuation included, starts and ends in it as written."""
    spans: list[tuple[int, int]] = []
    for piece in re.finditer(r"\S+", text):
        if piece[0].isascii() and piece[0].isalnum():
            spans.append(piece.span())
            continue
        normal, written = _normalise(piece[0]), piece.span()
        # Normalising can change a letter's length, so each character is traced to its letter.
        letters = _LETTER.finditer(text, *written)
        origins = [letter.span() for letter in letters for _ in _normalise(letter[0])]
        if len(origins) != len(normal):
            origins = [written] * len(normal)
        spans += [(origins[t.start()][0], origins[t.end() - 1][1]) for t in _TEXT.finditer(normal)]
    return spans


@dataclass(frozen=True, eq=False)
class Tokens:
    """All tokens of some texts, end to end. Punctuation is kept, since it breaks phrases."""

    vocabulary: list[str]  # sorted
    is_word: Booleans  # by vocabulary entry
    ids: Integers
    text: Integers  # which text each token is in
    n_texts: int

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        # What lies between spaces repeats so often that each distinct piece is analysed only once.
        piece_ids: defaultdict[str, int] = defaultdict(count().__next__)
        n_pieces: list[int] = []

        def split(text: str) -> list[str]:
            found = text.split()
            n_pieces.append(len(found))
            return found

        every_piece = chain.from_iterable(map(split, texts))
        pieces = np.fromiter(map(piece_ids.__getitem__, every_piece), dtype=np.int64)
        piece_text = np.repeat(np.arange(len(n_pieces)), n_pieces)

        analysed = [_analyse(piece, _TEXT) for piece in piece_ids]
        vocabulary = sorted(set(chain.from_iterable(analysed)))
        position = {token: at for at, token in enumerate(vocabulary)}
        flat = np.fromiter(map(position.__getitem__, chain.from_iterable(analysed)), np.int64)
        lengths = np.array([len(tokens) for tokens in analysed], dtype=np.int64)
        starts = np.cumsum(lengths) - lengths
        return cls(
            vocabulary,
            np.array([t.isalnum() or not _NOT_A_WORD.fullmatch(t) for t in vocabulary], dtype=bool),
            flat[expand_ranges(starts[pieces], lengths[pieces])],
            np.repeat(piece_text, lengths[pieces]),
            len(n_pieces),
        )

    @cached_property
    def n_words(self) -> Integers:
        """By text: its tokens other than punctuation."""
        return np.bincount(self.text[self.is_word[self.ids]], minlength=self.n_texts)

    @cached_property
    def frequencies(self) -> Integers:
        """By vocabulary entry."""
        return np.bincount(self.ids, minlength=len(self.vocabulary))
