"""The report's tables, which the page shows, the command prints and a download holds."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

import scoring
from annotate.agreement.findings import kappa_word
from annotate.agreement.report import MAX_GROUPS, Report
from annotate.base.errors import NotFound
from annotate.base.wording import quoted
from annotate.files.typesetting import Cell, FigureTable

MAX_SIDE_ON_PAGE = 30  # of a matrix; its download is whole
_MAX_CATEGORIES_OF_USE = 12

_COEFFICIENTS = {
    "alpha_nominal": "Krippendorff's α, nominal",
    "fleiss_kappa": "Fleiss' κ",
    "cohen_kappa": "Cohen's κ",
    "cohen_kappa_linear": "Cohen's κ, linear weights",
    "cohen_kappa_quadratic": "Cohen's κ, quadratic weights",
    "scott_pi": "Scott's π",
    "gwet_ac1": "Gwet's AC1",
    "gwet_ac2": "Gwet's AC2, quadratic weights",
    "brennan_prediger": "Brennan-Prediger",
    "percent_agreement": "Percent agreement, as a share",
    "unanimity": "Share of unanimous units",
}


def table_of(report: Report, key: str) -> FigureTable:
    if key not in TABLES:
        raise NotFound(f"There is no table {quoted(key)}.")
    return TABLES[key](report)


def _coefficients(report: Report) -> FigureTable:
    names = {"alpha": f"Krippendorff's α, {report.level}", **_COEFFICIENTS}
    found = {
        name: (key, report.coefficients[key])
        for key, name in names.items()
        if key in report.coefficients
    }
    rows = [(name, e, e.n, _remark(key, e)) for name, (key, e) in found.items()]
    return FigureTable(
        "coefficients", "All coefficients", ["Coefficient", "Value", "Units", "Reading"], rows
    )


def _remark(key: str, estimate: scoring.Estimate) -> str:
    if "kappa" not in key or estimate.reason:
        return estimate.reason or ""
    if isinstance(estimate, scoring.Kappa) and estimate.z is not None:
        return f"{kappa_word(estimate)}; z = {estimate.z:.2f}, p = {estimate.p:.2g}"
    return kappa_word(estimate)


def _categories(report: Report) -> FigureTable:
    return FigureTable(
        "categories",
        "By category",
        ["Category", "Labels", "α against the rest", "Specific agreement"],
        [
            (report.name_of(c.category), c.n_labels, c.alpha, c.specific_agreement)
            for c in report.categories
        ],
        "Specific agreement: when one coder chose the category, how often another did too.",
    )


def _confused(report: Report) -> FigureTable:
    return FigureTable(
        "confused",
        "Most often confused",
        ["Categories", "Units", "Share of disagreement", "α if merged"],
        [
            (" and ".join(map(report.name_of, p.categories)), p.n_units, p.share, p.alpha_if_merged)
            for p in report.confused
        ],
        "A merge chosen from these figures flatters α: confirm it on a fresh sample.",
    )


def _coders(report: Report) -> FigureTable:
    columns = ["Coder", "Labels", "Shared units", "Agreement with the others", "α without them"]
    rows: list[list[Cell]] = [
        [str(c.coder), c.n_labels, c.agreement.n, c.agreement, c.alpha_without]
        for c in report.coders
    ]
    if any(pace.median is not None for pace in report.paces):
        columns.append("Median seconds")
        for row, pace in zip(rows, report.paces, strict=False):
            row.append(pace.median and round(pace.median, 1))
    note = (
        "Dropping the worst coder raises α even among equally good ones, so it is no reason alone."
    )
    return FigureTable("coders", "By coder", columns, rows, note)


def _use(report: Report) -> FigureTable:
    totals = np.bincount(report.ratings.label, minlength=len(report.ratings.categories))
    shown = sorted(np.argsort(-totals, kind="stable")[:_MAX_CATEGORIES_OF_USE].tolist())
    names = [report.source.scale.categories[at].name for at in shown]
    return FigureTable(
        "use",
        "Use of the categories",
        ["Coder", *(column for name in names for column in (name, "others"))],
        [
            [
                str(c.coder),
                *(share for at in shown for share in (c.shares[at], c.others_shares[at])),
            ]
            for c in report.coders
        ],
        "Each coder's share of labels in a category beside the others', on the units they share."
        + (f" These are the {len(shown)} most used." if len(shown) < len(totals) else ""),
    )


def _alphas(
    key: str, title: str, of: str, groups: dict[str, scoring.Estimate], note: str
) -> FigureTable:
    rows = [(name, alpha.n, alpha) for name, alpha in groups.items()]
    return FigureTable(key, title, [of, "Units", "α"], rows, note)


def _over_time(report: Report) -> FigureTable:
    note = "Units in the order in which they got their last label."
    return _alphas("time", "α over coding time", "Units in order", report.over_time, note)


def _across_rounds(report: Report) -> FigureTable:
    note = "Rounds differ in their units and coders, too."
    return _alphas("rounds", "α across rounds", "Round", report.across_rounds, note)


def _by_group(report: Report) -> FigureTable:
    note = "α is lower in a group whose units vary less, even with equally good coding."
    if len(report.by_group) == MAX_GROUPS:
        note += f" These are the {MAX_GROUPS} largest groups."
    return _alphas("groups", f"α by {report.by}", report.by or "", report.by_group, note)


def _variants(report: Report) -> FigureTable:
    others = {variant.name: variant.alpha for variant in report.variants}
    rows = {"As reported": report.alpha, **others} if others else {}
    return _alphas("variants", "α on other terms", "The labels", rows, "")


def _checks(report: Report) -> FigureTable:
    rows = [(name, share.n, share) for name, share in report.checks.items()]
    note = "A check is right when all of its known answers are. Checks make no labels."
    return FigureTable("checks", "Hidden checks", ["Coder", "Checks", "Share right"], rows, note)


def _with_themselves(report: Report) -> FigureTable:
    return FigureTable(
        "themselves",
        "Coders against their own earlier answers",
        ["Coder", "Against", "Units", "Cohen's κ", f"α, {report.level}"],
        [
            (str(p.coders[0]), name, p.n, p.cohen_kappa, p.alpha)
            for name, p in report.with_themselves
        ],
    )


def _pairs(report: Report) -> FigureTable:
    return FigureTable(
        "pairs",
        "Pairs of coders",
        ["Coder", "Other coder", "Units", "Cohen's κ", f"α, {report.level}"],
        [
            (*map(str, p.coders), p.n, p.cohen_kappa, p.alpha)
            for p in report.pairs_with_intervals
            if p.n
        ],
        "Pairs with no unit in common are left out.",
    )


def pair_matrix(report: Report, coefficient: str, most: int | None = None) -> FigureTable:
    """With `most`, of that many coders: those with most labels."""
    ratings = report.ratings
    busiest = np.argsort(-np.bincount(ratings.coder), kind="stable")[:most]
    coders = [str(ratings.coders[at]) for at in sorted(busiest)] if report.pairs else []
    found = {frozenset(p.coders): getattr(p, coefficient) for p in report.pairs if p.n}
    title = "Cohen's κ" if coefficient == "cohen_kappa" else f"α, {report.level},"
    return FigureTable(
        coefficient,
        f"{title} between coders",
        ["Coder", *coders],
        [[a, *(found.get(frozenset((a, b))) for b in coders)] for a in coders],
    )


def square(
    report: Report, key: str, title: str, corner: str, counts: Sequence[Sequence[float]]
) -> FigureTable:
    names = [category.name for category in report.source.scale.categories]
    rows: list[list[Cell]] = [
        [name, *row, round(sum(row))] for name, row in zip(names, counts, strict=True)
    ]
    return FigureTable(key, title, [corner, *names, "Total"], rows)


def _coincidence(report: Report) -> FigureTable:
    return square(
        report, "coincidence", "Coincidence matrix", "Category", report.coincidence.tolist()
    )


TABLES: dict[str, Callable[[Report], FigureTable]] = {
    "coefficients": _coefficients,
    "coincidence": _coincidence,
    "categories": _categories,
    "confused": _confused,
    "coders": _coders,
    "use": _use,
    "time": _over_time,
    "rounds": _across_rounds,
    "groups": _by_group,
    "variants": _variants,
    "checks": _checks,
    "themselves": _with_themselves,
    "pairs": _pairs,
    "cohen_kappa": partial(pair_matrix, coefficient="cohen_kappa"),
    "alpha": partial(pair_matrix, coefficient="alpha"),
}
