from typing import Any

from django import forms
from django.http import QueryDict

import scoring
from annotate.agreement.report import DEFAULT_WIDTH, Request
from annotate.agreement.sheet_layouts import LAYOUTS, SheetOptions
from annotate.base.errors import Refusal
from annotate.base.wording import quoted


def request_from(query: QueryDict) -> Request:
    try:
        width = float(query.get("width") or DEFAULT_WIDTH)
    except ValueError:
        raise Refusal(f"The width must be a number, not {quoted(query['width'])}.") from None
    return Request(query.get("level") or None, query.get("by") or None, width)


def sheet_options(values: Any) -> SheetOptions:
    """From a query string or a command's options. Lists are separated by commas."""

    def text(name: str) -> str:
        return str(values.get(name) or "").strip()

    def parts(name: str) -> list[str]:
        return [part.strip() for part in text(name).split(",") if part.strip()]

    return SheetOptions(
        layout=text("layout"),
        unit=text("unit"),
        coder=text("coder"),
        question=text("question"),
        coders=parts("coders"),
        categories=parts("categories"),
        missing=parts("missing"),
        level=text("level") or "nominal",
    )


class SheetForm(forms.Form):
    level = forms.ChoiceField(
        choices=[(level, level.capitalize()) for level in scoring.LEVELS],
        required=False,
        help_text="Jaccard and Masi take several labels a cell, separated by semicolons.",
    )
    categories = forms.CharField(required=False, help_text="In order, separated by commas.")
    missing = forms.CharField(
        label="Codes for a missing label", required=False, help_text="Such as -99."
    )
    layout = forms.ChoiceField(choices=[("", "Recognise it"), *LAYOUTS.items()], required=False)
    question = forms.CharField(label="Column of labels", required=False)
    unit = forms.CharField(label="Column of units", required=False)
    coder = forms.CharField(label="Column of coders", required=False)
    coders = forms.CharField(
        label="Or: the coders' columns", required=False, help_text="Separated by commas."
    )
