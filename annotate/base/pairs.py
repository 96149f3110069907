"""Two values that someone has typed with an equals sign between."""

from annotate.base.errors import Refusal
from annotate.base.wording import quoted


def split_pair(written: str, example: str, *, at_last: bool = False) -> tuple[str, str]:
    """At the first sign, or `at_last` where the left side may have one of its own."""
    left, equals, right = written.rpartition("=") if at_last else written.partition("=")
    if not equals:
        raise Refusal(f"{quoted(written.strip())} needs an equals sign, as in {example}.")
    return left.strip(), right.strip()
