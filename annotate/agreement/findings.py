"""The report in plain words: can these labels be trusted and, if not, what should change?"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

import scoring
from annotate.agreement.report import Report
from annotate.base.figures import decimal
from annotate.base.wording import counted, listed, quoted

TENTATIVE, RELIABLE = 0.667, 0.8  # Krippendorff's thresholds
WEAK_ON_CHECKS = 0.8  # a coder is pointed out when their whole interval is below this
_ONE_DOCUMENT = "Whole documents were drawn, and an interval needs more than one of them."
_BANDS = ("too low", "tentative", "reliable")
_ADVICE = (
    "Revise the codebook or train the coders, and measure again in a new round.",
    "These labels support tentative conclusions only.",
    "These labels can be relied on.",
)
# Landis and Koch's words for kappa, and the value up to which each applies.
_KAPPA_LIMITS = (-1e-12, 0.2, 0.4, 0.6, 0.8)
_KAPPA_WORDS = ("poor", "slight", "fair", "moderate", "substantial", "almost perfect")


@dataclass(frozen=True)
class Reading:
    band: str | None  # of alpha itself
    is_certain: bool  # its whole interval lies in that band
    headline: str
    explanation: str


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    coders: tuple[str, ...] = ()


def reading(report: Report) -> Reading:
    alpha = report.alpha
    if alpha.value is None or alpha.low is None or alpha.high is None:
        return Reading(None, False, "No verdict yet", alpha.reason or _ONE_DOCUMENT)
    # Judged as printed: an α shown as 0.667 is not below 0.667.
    band, lowest, highest = (
        bisect_right((TENTATIVE, RELIABLE), round(value, 3))
        for value in (alpha.value, alpha.low, alpha.high)
    )
    stated = f"α is {decimal(alpha.value)} ({decimal(alpha.low, 2)} to {decimal(alpha.high, 2)})."
    if lowest == highest:
        return Reading(_BANDS[band], True, _BANDS[band].capitalize(), f"{stated} {_ADVICE[band]}")
    doubt = f"It could be anywhere from {_BANDS[lowest]} to {_BANDS[highest]}."
    advice = _ADVICE[0] if band == 0 else "Report the interval, or have more units coded twice."
    headline = f"{_BANDS[band].capitalize()}, but not for certain"
    return Reading(_BANDS[band], False, headline, f"{stated} {doubt} {advice}")


def outlook(report: Report) -> str:
    if report.units_needed is None:
        return ""
    # The resamples cannot tell 99.9% from certainty.
    tentative, reliable = (
        "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
        for chance in (report.chances[limit] or 0 for limit in (TENTATIVE, RELIABLE))
    )
    text = (
        f"The probability that α exceeds {TENTATIVE} is {tentative}; "
        f"that it exceeds {RELIABLE}, {reliable}."
    )
    if report.units_needed:
        more = counted(report.units_needed, "more doubly coded unit")
        return f"{text} About {more} would narrow its interval to a width of {report.width:g}."
    return f"{text} Its interval is no wider than {report.width:g}."


def kappa_word(kappa: scoring.Estimate) -> str:
    """One word or, where the interval spans several, the two ends."""
    limits = [value for value in (kappa.low, kappa.high) if value is not None]
    return " to ".join(dict.fromkeys(_KAPPA_WORDS[bisect_left(_KAPPA_LIMITS, v)] for v in limits))


def findings(report: Report) -> list[Finding]:
    parts = (_about_changes, _about_coders, _about_categories, _about_drift)
    return [finding for part in parts for finding in part(report)]


def _about_changes(report: Report) -> Iterator[Finding]:
    for variant in report.variants:
        if variant.change:
            yield Finding(variant.key.replace("_", " "), variant.advice(report.alpha))
    if report.n_off_scale:
        names = listed(quoted(c.name) for c in report.source.scale.categories if c.off_scale)
        text = (
            f"Off the scale: {counted(report.n_off_scale, 'label')} of {names}. These count in "
            f"nominal figures, and are set aside for {report.level} α and weighted coefficients."
        )
        yield Finding("off scale", text)


def _about_categories(report: Report) -> Iterator[Finding]:
    alpha, figures = report.alpha.value, report.coefficients
    agreement, kappa = figures["percent_agreement"].value or 0, figures["alpha_nominal"].value
    if alpha is None or kappa is None or not report.categories:
        return
    used = sorted((c for c in report.categories if c.n_labels), key=lambda c: c.n_labels)
    total = sum(category.n_labels for category in used)
    is_lopsided = (
        used and used[-1].n_labels >= 0.75 * total and report.level not in scoring.SET_LEVELS
    )
    if agreement >= 0.8 and kappa < TENTATIVE and is_lopsided:
        rare = listed(quoted(report.name_of(category.category)) for category in used[:-1])
        yield Finding(
            "rare category",
            f"Coders agree {agreement:.0%} of the time, yet α and κ are low, because {rare} "
            f"{'is' if len(used) == 2 else 'are'} rare ({1 - used[-1].n_labels / total:.0%} of "
            "labels), and most of that agreement would come by chance. It is on the rare cases "
            "that they differ: define those more sharply, and code a sample with more of them.",
        )
    if alpha < RELIABLE and len(used) > 2 and report.confused:
        pair = report.confused[0]
        first, second = (quoted(report.name_of(category)) for category in pair.categories)
        merged = pair.alpha_if_merged.value
        gain = f" Merged, they would give α {decimal(merged)}." if merged and merged > alpha else ""
        yield Finding(
            "confused categories",
            f"{first} and {second} are confused most: on {counted(pair.n_units, 'unit')}, "
            f"{pair.share:.0%} of all disagreement. Sharpen the line between them.{gain}",
        )


def _about_coders(report: Report) -> Iterator[Finding]:
    for name, pace in zip(map(str, report.ratings.coders), report.paces, strict=True):
        if pace.is_too_fast:
            others = f", and the others {pace.of_others:.1f}" if pace.of_others else ""
            text = f"{name} is far too fast: a median of {pace.median:.1f} seconds a unit{others}."
            yield Finding("too fast", text, (name,))
    for name, share in report.checks.items():
        if (share.high or 1) < WEAK_ON_CHECKS:
            text = f"{name} got {share.value:.0%} of {counted(share.n, 'hidden check')} right."
            yield Finding("fails checks", text, (name,))
    for profile in report.coders:
        name = str(profile.coder)
        if profile.is_constant:
            favourite = report.source.scale.categories[profile.shares.index(max(profile.shares))]
            text = f"{name} answers {quoted(favourite.name)} {max(profile.shares):.0%} of the time."
            yield Finding("always the same", f"{text} The others on those units do not.", (name,))
        elif profile.differs:
            text = f"{name} agrees with the others less than they do, by more than chance explains."
            yield Finding("differs", f"{text} Go through some of their units with them.", (name,))
    for pair in scoring.identical_pairs(report.pairs):
        first, second = map(str, pair.coders)
        text = f"{first} and {second} gave the same label on all of {counted(pair.n, 'unit')}."
        yield Finding("identical", f"{text} Check that they work apart.", (first, second))


def _about_drift(report: Report) -> Iterator[Finding]:
    periods = list(report.over_time.values())
    if periods and (periods[-1].high or 1) < (periods[0].low or -1):
        yield Finding(
            "drift", "Agreement has fallen since coding began. Go over the codebook again."
        )
