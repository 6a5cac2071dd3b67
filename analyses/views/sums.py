"""The calculator for questions that give summary statistics and no rows. Its figures live in its URL."""

import re
from fractions import Fraction
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Notation, Route
from analyses.by_hand.summary_statistics import STARTS
from analyses.report.derivation.from_summary import derive_from_summary
from analyses.report.maths import symbol
from analyses.tables.typed import typed_number
from analyses.text.digits import MINUS, TYPED_DIGITS, as_typed
from analyses.text.notices import Refusal
from analyses.web.looking import ViewForm

_STARTS = {
    Route.SUMS: ("Raw sums", "n=5&sum_x=25&sum_y=420&sum_xy=2150&sum_x2=151&sum_y2=35650"),
    Route.DEVIATIONS: ("Sxx, Sxy and Syy", "n=5&mean_x=5&mean_y=84&sxy=50&sxx=26&syy=370"),
    Route.CORRELATION: ("Means, SDs and r", "n=5&mean_x=5&mean_y=84&sd_x=2.55&sd_y=9.618&r=0.5098"),
}
_ALL_FIGURES = tuple(dict.fromkeys(name for names in STARTS.values() for name in names))
_LONGEST_FIGURE = 60
_is_plain = re.compile(r"-?[0-9]+(\.[0-9]+)?").fullmatch


@require_safe
def sums(request: HttpRequest) -> HttpResponse:
    form, route = ViewForm(request.GET), _route(request)
    view = form.view()
    typed = {name: request.GET.get(name, "").strip() for name in (*STARTS[route], "at")}
    given: dict[str, Fraction] = {}
    errors, summary = {}, None
    for name, text in typed.items():
        try:
            given |= {name: _figure(text, name)} if text else {}
        except Refusal as refusal:
            errors[name] = refusal.message
    if given and not errors:
        try:
            summary = derive_from_summary(given | {"confidence": as_typed(view.confidence)}, route, view.notation)
        except Refusal as refusal:
            errors[str(refusal.field)] = refusal.message
    fields = [
        {
            "name": name,
            "words": QUANTITIES[name].in_words(),
            "symbol": symbol(name, view.notation).inline,
            "text": text,
            "error": errors.get(name),
        }
        for name, text in typed.items()
    ]
    context: dict[str, Any] = {
        "form": form,
        "view": view,
        "route": route,
        "starts": {start: label for start, (label, _) in _STARTS.items()},
        "example": _STARTS[route][1],
        "fields": fields,
        "other_figures": {
            name: request.GET[name] for name in _ALL_FIGURES if name not in typed and request.GET.get(name)
        },
        "notations": list(Notation),
        "summary": summary,
    }
    return render(request, "sums/page.html", context, status=Refusal.status if errors else 200)


def _route(request: HttpRequest) -> Route:
    """The route asked for, or else the one that uses most of the figures in the link."""
    asked = request.GET.get("route")
    return max(STARTS, key=lambda route: (route == asked, sum(bool(request.GET.get(name)) for name in STARTS[route])))


def _figure(text: str, name: str) -> Fraction:
    """A number, or one over another."""
    if len(text) > _LONGEST_FIGURE:
        raise Refusal("not_a_number", f"That is too long for a number. Use at most {_LONGEST_FIGURE} characters.")
    parts = [part.strip() for part in re.split("[/⁄÷]", text)]
    if len(parts) != 2 or not all(parts):
        return _number(text, name)
    top, bottom = (_number(part, name) for part in parts)
    if not bottom:
        raise Refusal("not_a_number", "That fraction divides by zero.")
    return top / bottom


def _number(text: str, name: str) -> Fraction:
    """A number with every typed digit. Sxx is a small difference of large sums, so a float would not do."""
    if _is_plain(plain := text.replace(MINUS, "-")):
        return Fraction(plain)
    number = typed_number(text, QUANTITIES[name].in_words(), name)
    if len(re.sub(r"[eE].*|\D", "", text).strip("0")) > TYPED_DIGITS:
        raise Refusal("not_a_number", "Type a figure as long as this with only its digits and a decimal point.")
    return as_typed(number)
