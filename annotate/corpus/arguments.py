"""Filters and samples as command-line options."""

from collections import defaultdict
from typing import Any

from django.core.management.base import CommandParser

from annotate.base.pairs import split_pair
from annotate.corpus.filters import UnitFilter


def add_filter_arguments(parser: CommandParser) -> None:
    group = parser.add_argument_group("choosing units")
    group.add_argument("--search", default="", metavar="TEXT", help="the text contains this")
    group.add_argument(
        "--where", action="append", default=[], metavar="COLUMN=VALUE", help="repeatable"
    )
    group.add_argument("--min-words", type=int, metavar="N")
    group.add_argument("--max-words", type=int, metavar="N")


def add_sample_arguments(parser: CommandParser) -> None:
    parser.add_argument("--size", type=int, metavar="N", help="units to draw (default: all)")
    parser.add_argument("--seed", type=int, help="default: 1 for the first sample, then 2 ...")
    add_filter_arguments(parser)


def filter_from(options: dict[str, Any]) -> UnitFilter:
    metadata = defaultdict(list)
    for condition in options["where"]:
        column, value = split_pair(condition, "party=Green")
        metadata[column].append(value)
    return UnitFilter(options["search"], dict(metadata), options["min_words"], options["max_words"])
