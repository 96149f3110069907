"""Cuts a speech into sentences or paragraphs."""

import re

from annotate.corpus.models import Cut

_BLANK_LINE = re.compile(r"\n\s*\n")


def cut_text(text: str, cut: str, language: str) -> list[str]:
    if cut == Cut.PARAGRAPHS:
        # Where no blank line separates paragraphs, every line break does.
        pieces = _BLANK_LINE.split(text) if _BLANK_LINE.search(text) else text.split("\n")
    elif cut == Cut.SENTENCES:
        import sentencex

        pieces = sentencex.segment(language, text)
    else:
        return [text]
    return [stripped for piece in pieces if (stripped := piece.strip())]
