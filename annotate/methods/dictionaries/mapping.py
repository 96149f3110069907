"""Which of the question's categories each of a dictionary's lists counts as."""

from collections.abc import Collection, Mapping
from difflib import get_close_matches

from annotate.base.errors import Refusal
from annotate.base.wording import listed, plain, quoted
from annotate.codebook import queries as codebook
from annotate.codebook.domain import Domain
from annotate.codebook.models import Question
from annotate.methods.dictionaries.scale import (
    category_side,
    half_of,
    has_evident_ends,
    tone_scale_of,
)
from annotate.methods.dictionaries.sides import (
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    guess_sides,
    lists_named,
)
from annotate.methods.dictionaries.words import NESTING

UNUSED = ""
_YES = {"yes", "y", "true", "present", "relevant", "1"}


class Categories:
    def __init__(self, question: Question) -> None:
        self.domain, self.spec = Domain(question), codebook.current_spec(question)
        self.tone_scale = scale = tone_scale_of(self.spec)
        self.by_side = (
            {NEGATIVE: scale[0], POSITIVE: scale[-1]}
            if scale and has_evident_ends(self.spec)
            else {}
        )
        if len(scale) % 2:
            self.by_side[NEUTRAL] = scale[len(scale) // 2]

    @property
    def middle(self) -> str | None:
        """Of a scale with ends that are called negative and positive, or numbered -1 and 1."""
        lowest = self.spec.by_code.get(self.by_side.get(NEGATIVE, ""))
        is_bipolar = lowest and (category_side(lowest) == NEGATIVE or lowest.code.startswith("-"))
        return self.by_side.get(NEUTRAL) if is_bipolar else None

    def find(self, name: str) -> str | None:
        """By code or name, as merged now."""
        category = self.domain.matcher.find(name)
        code = str(self.domain.merged(category.code)) if category else None
        return code if code in self.spec.by_code else None

    def code(self, name: str) -> str:
        """Also "positive" and "negative", for the ends of a scale."""
        if code := self.find(name) or self.by_side.get(plain(name)):
            return code
        raise Refusal(f"{quoted(name)} is not one of the categories {listed(self.spec.by_code)}.")

    def guess(self, names: Collection[str]) -> dict[str, str]:
        sides = guess_sides(names)
        found = {n: self._namesake(n) or self.by_side.get(sides.get(n, ""), UNUSED) for n in names}
        if {*found.values()} <= {UNUSED, self.by_side.get(NEUTRAL)} and len(found) > 1:
            return dict.fromkeys(names, UNUSED)  # it is not about tone, whatever "neutral" means
        yes = [c.code for c in self.spec.categories if _YES & {plain(c.code), plain(c.name)}]
        is_yes_or_no = len(self.spec.categories) == 2 and len(yes) == 1
        is_numbered_from_1 = yes == ["1"] and "0" not in self.spec.by_code
        if list(found.values()) == [UNUSED] and is_yes_or_no and not is_numbered_from_1:
            return dict.fromkeys(names, yes[0])
        return found

    def counts_as(self, names: Collection[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """What was chosen, and lists that are named after a category; or else a sure guess."""
        if not chosen:
            found = self.guess(names)
            self._require_sure(found)
            return found
        found = {name: self._namesake(name) or UNUSED for name in names}
        # An outer name comes first, so that a list within it can be an exception.
        for wanted, category in sorted(chosen.items(), key=lambda pair: pair[0].count(">")):
            if not (lists := lists_named(wanted, names)):
                raise Refusal(f"The dictionary has no list {quoted(wanted)}, only {listed(names)}.")
            found |= dict.fromkeys(lists, self.code(category) if category else UNUSED)
        found |= {
            name: self.code(c) if c else UNUSED for name, c in chosen.items() if name in found
        }
        if not any(found.values()):
            raise Refusal("No list counts as a category. Choose one for at least one list.")
        return found

    def _namesake(self, name: str) -> str | None:
        return next(filter(None, map(self.find, [name, *reversed(name.split(NESTING))])), None)

    def _require_sure(self, guess: dict[str, str]) -> None:
        """Beside a positive and a negative list, others are left out, unless they look mistyped."""
        unplaced = [name for name, code in guess.items() if not code]
        if {half_of(code, self.tone_scale) for code in guess.values()} >= {-1, 1}:
            known = [plain(category.name) for category in self.spec.categories]
            unplaced = [
                n for n in unplaced if n.isalpha() and get_close_matches(plain(n), known, 1, 0.8)
            ]
        if unplaced:
            codes = list(self.spec.by_code)
            raise Refusal(
                f"It is not clear which of the categories {listed(codes)} these lists count as: "
                f"{listed(map(quoted, unplaced))}. Say so for those that you want to use; in a "
                f'command, as in --counts-as "{unplaced[0]}={codes[-1]}".'
            )
