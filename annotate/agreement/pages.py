"""The tabs of the monitor, which are the same for a project's rounds and for an uploaded sheet."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import content_disposition_header, urlencode

import scoring
from annotate.agreement import charts, tables, units
from annotate.agreement.findings import findings, kappa_word, outlook, reading
from annotate.agreement.forms import request_from
from annotate.agreement.report import Report
from annotate.agreement.sources import Source
from annotate.base.errors import NotFound
from annotate.base.pages import page_of
from annotate.files import writing
from annotate.files.drawing import CONTENT_TYPES
from annotate.files.typesetting import FigureTable

UNITS_PER_MATRIX = 25
_EXAMPLES = 2
_OF_ONE_TAB = ("page", "between", "pair", "table", "format")

Context = dict[str, Any]


def respond(
    request: HttpRequest, source: Source, tab: str, base: str, context: Context
) -> HttpResponseBase:
    """`base` is the path of the first tab, under which the others lie."""
    if tab not in _TABS:
        raise NotFound("There is no such page.")
    report = Report(source, request_from(request.GET))
    if key := request.GET.get("table"):
        return _download(request, report, key)
    kept = {name: values for name, values in request.GET.lists() if name not in _OF_ONE_TAB}
    selection = urlencode(kept, doseq=True)
    common = {
        "tab": tab,
        "base": base,
        "selection": selection,
        "kept": kept,
        "source": source,
        "report": report,
    }
    return render(request, f"agreement/{tab}.html", context | common | _TABS[tab](request, report))


def _download(request: HttpRequest, report: Report, key: str) -> HttpResponseBase:
    extension = request.GET.get("format", "csv")
    if extension in CONTENT_TYPES and key in charts.HEAT_MAPS:
        table = tables.pair_matrix(report, key, tables.MAX_SIDE_ON_PAGE)
    else:
        table = _cross_table(request, report) if key == "cross" else tables.table_of(report, key)
    if extension not in CONTENT_TYPES:
        return writing.download(table.sheet(), f"agreement-{key}", extension)
    disposition = content_disposition_header(True, f"agreement-{key}.{extension}")
    return HttpResponse(
        charts.draw(table, extension),
        CONTENT_TYPES[extension],
        headers={"Content-Disposition": disposition},
    )


def _overview(request: HttpRequest, report: Report) -> Context:
    context: Context = {
        "reading": reading(report),
        "outlook": outlook(report),
        "fleiss_word": kappa_word(report.coefficients["fleiss_kappa"]),
    }
    if not report.coefficients["percent_agreement"].n:
        return context
    keys = (
        "coefficients",
        "categories",
        "confused",
        "coders",
        "use",
        "time",
        "rounds",
        "groups",
        "themselves",
        "variants",
        "checks",
    )
    shown = {key: tables.table_of(report, key) for key in keys}
    is_small = len(report.ratings.categories) <= tables.MAX_SIDE_ON_PAGE
    is_small &= report.level not in scoring.SET_LEVELS  # combinations of labels make a maze
    return context | {
        "findings": findings(report),
        "tables": shown,
        "examples": _examples(report),
        "coincidence": _cells(report, tables.table_of(report, "coincidence")) if is_small else None,
        "heat_maps": [_heat_map(report, key) for key in charts.HEAT_MAPS] if report.pairs else [],
    }


def _heat_map(report: Report, key: str) -> Context:
    table = tables.pair_matrix(report, key, tables.MAX_SIDE_ON_PAGE)
    asked = [urlencode({"pair": str(row[0])}) for row in table.rows]
    rows = [
        (row[0], [(cell, f"&{own}&{other}") for cell, other in zip(row[1:], asked, strict=True)])
        for row, own in zip(table.rows, asked, strict=True)
    ]
    return {"table": table, "rows": rows}


def _cells(report: Report, table: FigureTable) -> Context:
    """A square table of counts, each with its share of the row and the query for its units."""
    asked = [urlencode({"between": code}) for code in report.source.scale.codes]
    rows = []
    for own, row in zip(asked, table.rows, strict=True):
        name, *counts, total = list[Any](row)
        cells = [
            (round(count, 2), count / (total or 1), f"{own}&{other}", own != other)
            for count, other in zip(counts, asked, strict=True)
        ]
        rows.append((name, cells, total))
    return {"table": table, "rows": rows}


def _examples(report: Report) -> list[Context]:
    source, found = report.source, []
    for pair in report.confused[:3]:
        codes = list(map(report.code_of, pair.categories))
        shown = units.examples(source, codes, _EXAMPLES) if source.may_show_examples() else []
        found.append(
            {
                "title": " and ".join(map(report.name_of, pair.categories)),
                "n_units": pair.n_units,
                "query": urlencode({"between": codes}, doseq=True),
                "units": shown,
            }
        )
    return found


def _cross_table(request: HttpRequest, report: Report) -> FigureTable:
    names = request.GET.getlist("pair")
    counts = report.ratings.cross_table(*units.two_coders(report.source, names))
    return tables.square(report, "cross", " and ".join(names), names[0], counts.tolist())


def _pair(request: HttpRequest, report: Report) -> Context:
    names = request.GET.getlist("pair")
    cross = _cells(report, _cross_table(request, report))
    return {"cross": cross, "names": names, "pair_query": urlencode({"pair": names}, doseq=True)}


def _pairs(request: HttpRequest, report: Report) -> Context:
    return {"table": tables.table_of(report, "pairs")}


def _matrix(request: HttpRequest, report: Report) -> Context:
    source = report.source
    source.before_showing_labels()
    page = page_of(request, range(len(source.ratings.units)), UNITS_PER_MATRIX)
    coded = units.coded_units(source, list(page.object_list))
    rows = [
        (coder, [(unit.labels[at], len(unit.votes) > 1) for unit in coded])
        for at, coder in enumerate(source.ratings.coders)
        if any(unit.labels[at] for unit in coded)
    ]
    return {"page": page, "units": coded, "rows": rows}


def _disagreements(request: HttpRequest, report: Report) -> Context:
    source, between, names = (
        report.source,
        request.GET.getlist("between"),
        request.GET.getlist("pair"),
    )
    source.before_showing_labels()
    page = page_of(request, units.disputed(source, between, names))
    return {
        "page": page,
        "units": units.coded_units(source, list(page.object_list)),
        "between": [source.scale.categories[source.scale.position(code)] for code in between],
        "names": names,
    }


_TABS: dict[str, Callable[[HttpRequest, Report], Context]] = {
    "overview": _overview,
    "disagreements": _disagreements,
    "matrix": _matrix,
    "pairs": _pairs,
    "pair": _pair,
}
