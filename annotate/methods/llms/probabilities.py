"""Each category's probability, from the log-probabilities of a reply's tokens."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from annotate.methods.llms.client import Token


def by_category(
    tokens: Sequence[Token], answer: str, names: Mapping[str, str]
) -> dict[str, float] | None:
    """The chance that the model would have written each name where it wrote that of `answer`.

    It follows the written name token by token until no other name begins in the same way. Each
    alternative token on the way counts for the one category that it leads to. What the server
    does not list counts for none, so the sum can be below 1.
    """
    texts = [text.casefold() for text, _, _ in tokens]
    reply = "".join(texts)
    for spelt in (names, {code: code for code in names}):
        spellings = {code: name.casefold() for code, name in spelt.items()}
        written = re.compile(rf"(?<![\w-]){re.escape(spellings[answer])}(?!\w)")
        if found := written.search(reply, reply.rfind("</think") + 1):
            break
    else:
        return None

    def candidates(text: str) -> list[str]:
        start = text.lstrip(" \n\"'*`:")
        return [code for code, name in spellings.items() if start and name.startswith(start)]

    first = next(at for at, end in enumerate(accumulate(map(len, texts))) if end > found.start())
    chances, so_far, chance = dict.fromkeys(names, 0.0), "", 1.0
    for text, logprob, alternatives in tokens[first:]:
        for other, other_logprob in alternatives:
            if other != text and len(codes := candidates(so_far + other.casefold())) == 1:
                chances[codes[0]] += chance * math.exp(other_logprob)
        so_far, chance = so_far + text.casefold(), chance * math.exp(logprob)
        if len(candidates(so_far)) < 2:
            break
    chances[answer] += chance
    return {code: round(min(value, 1), 6) for code, value in chances.items()}
