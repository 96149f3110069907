"""The report as the API and `--json` give it."""

from dataclasses import asdict
from typing import Any

import scoring
from annotate.agreement.findings import findings, reading
from annotate.agreement.report import Report


def report_json(report: Report) -> dict[str, Any]:
    source, ratings = report.source, report.ratings
    return {
        "question": source.question,
        "rounds": source.origin,
        "notes": list(source.notes),
        "level": report.level,
        "n_units": len(ratings.units),
        "n_pairable_units": report.alpha.n,
        "n_coders": len(ratings.coders),
        "n_labels": len(ratings.label),
        "categories": source.scale.codes,
        "coincidence": report.coincidence.tolist(),
        **{name: estimate.as_json() for name, estimate in report.coefficients.items()},
        "n_off_scale": report.n_off_scale,
        "alpha_variants": {v.key: v.alpha.as_json() for v in report.variants},
        "checks": {name: {"n": e.n, "right": e.as_json()} for name, e in report.checks.items()},
        "reading": asdict(reading(report)),
        "findings": [asdict(finding) for finding in findings(report)],
        "probability_above": {str(limit): chance for limit, chance in report.chances.items()},
        "units_needed": {"width": report.width, "units": report.units_needed},
        "pairs": [_pair(pair) for pair in report.pairs_with_intervals],
        "by_category": {
            report.code_of(found.category): {
                "n_labels": found.n_labels,
                "alpha": found.alpha.as_json(),
                "specific_agreement": found.specific_agreement.as_json(),
            }
            for found in report.categories
        },
        "confused": [
            {
                "categories": list(map(report.code_of, pair.categories)),
                "n_units": pair.n_units,
                "share": pair.share,
                "alpha_if_merged": pair.alpha_if_merged.as_json(),
            }
            for pair in report.confused
        ],
        "by_coder": {
            profile.coder: {
                "n_labels": profile.n_labels,
                "median_seconds": pace.median,
                "shares": profile.shares,
                "others_shares": profile.others_shares,
                "agreement": profile.agreement.as_json(),
                "alpha_without": profile.alpha_without.as_json(),
            }
            for profile, pace in zip(report.coders, report.paces, strict=False)
        },
        "with_themselves": [
            {"round": name, **_pair(pair)} for name, pair in report.with_themselves
        ],
        **{
            name: {
                group: {"n": alpha.n, "alpha": alpha.as_json()} for group, alpha in groups.items()
            }
            for name, groups in (
                ("over_time", report.over_time),
                ("across_rounds", report.across_rounds),
                ("by_group", report.by_group),
            )
        },
    }


def _pair(pair: scoring.CoderPair) -> dict[str, Any]:
    return {
        "coders": list(pair.coders),
        "n": pair.n,
        "cohen_kappa": pair.cohen_kappa.as_json(),
        "alpha": pair.alpha.as_json(),
    }


def reports_json(reports: list[Report]) -> dict[str, Any]:
    """A sheet with several columns of labels has a report for each."""
    if len(reports) == 1:
        return report_json(reports[0])
    return {"questions": {report.source.question: report_json(report) for report in reports}}
