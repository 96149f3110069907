"""Tables of figures in HTML. The template language would take ten times as long for each cell."""

from collections.abc import Iterable
from html import escape

from django import template
from django.utils.safestring import SafeString

from annotate.base.templatetags.figures import decimal, shade, thousands
from annotate.files.typesetting import Cell, FigureTable
from scoring import Estimate

register = template.Library()


@register.filter
def typeset(cell: Cell) -> SafeString:
    """An estimate has its interval, or its reason, beneath it."""
    if isinstance(cell, str) or cell is None:
        return SafeString(escape(cell or ""))
    if isinstance(cell, int | float):
        return SafeString(thousands(cell) if cell > 1 or cell == round(cell) else decimal(cell))
    if cell.value is None:
        reason = f'<small class="reason">{escape(cell.reason or "")}</small>'
        return SafeString(f'<span class="muted">undefined</span>{reason}')
    if cell.low is None or cell.high is None:
        return SafeString(decimal(cell.value))
    interval = f"{decimal(cell.low, 2)} to {decimal(cell.high, 2)}"
    return SafeString(f"{decimal(cell.value)}<small>{interval}</small>")


@register.filter
def table_rows(table: FigureTable) -> SafeString:
    starts = ['<td class="number">' if numeric else "<td>" for numeric in table.is_numeric]
    rows = (
        "".join(f"{start}{typeset(cell)}</td>" for start, cell in zip(starts, row, strict=True))
        for row in table.rows
    )
    return SafeString("".join(f"<tr>{row}</tr>" for row in rows))


@register.filter
def heat_cells(cells: Iterable[tuple[Estimate | None, str]], link: str) -> SafeString:
    """Tinted estimates. Each links to `link`, followed by its own part of the query."""

    def cell(estimate: Estimate, query: str) -> str:
        title = f' title="{escape(estimate.reason)}"' if estimate.reason else ""
        value = "undefined" if estimate.value is None else decimal(estimate.value)
        content = f"{value}<small>n = {thousands(estimate.n)}</small>"
        anchor = f'<a href="{escape(link + query)}"{title}>{content}</a>'
        return f'<td class="shade-{shade(estimate.value)}">{anchor}</td>'

    return SafeString("".join(cell(e, query) if e else "<td></td>" for e, query in cells))
