"""A whole run's page. Only its owner gets here, and its address holds all that was chosen."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from analyses.calibration import curve_choices
from analyses.calibration.criteria import Criteria
from analyses.calibration.run_columns import SampleKind, kind_of
from analyses.calibration.unknowns import Measured, measure
from analyses.model.expressions.writing import typed_among
from analyses.options import Fields, pairs_of, several
from analyses.services.access import Opened, browser_digest, open_owned
from analyses.services.batches import list_own_batches
from analyses.services.loading import load_outline
from analyses.services.run_plan import NO_COLUMN, RunPlan
from analyses.services.runs import AnalyteCurve, curves_of, run_plan, save_run
from analyses.tables.table import Kind
from analyses.text.notices import Denied, Refusal
from analyses.views.calibration_report import criteria_context, curve_report, particulars_sent, results_download
from analyses.web.looking import CalibrationForm

_NOT_CHOICES = ("csrfmiddlewaretoken", "action")
_MOST_BLANK_PAIRS = 4


@require_http_methods(["GET", "HEAD", "POST"])
def run(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened, form = open_owned(request, analysis_id), CalibrationForm(request.POST or request.GET)
    asked = _asked(dict((request.POST or request.GET).lists()))
    address, action = reverse("run", args=[analysis_id], query=_shortest(opened, asked)), request.POST.get("action")
    if request.method == "POST" and action not in ("save", "download"):
        return redirect(address)
    context: dict[str, Any] = {}
    plan, curves, results = None, [], []
    try:
        plan = run_plan(opened, asked)
        curves = curves_of(opened, plan, asked)
        results = [
            measure(each.calibration, each.samples, form.criteria) if each.calibration else [] for each in curves
        ]
        if action == "download" and form.is_valid():
            found = {each.name: (each.fit, some) for each, some in zip(curves, results, strict=True) if each.fit}
            return results_download(dict(found), form.criteria)
        if action == "save" and form.is_valid():
            who, owner = particulars_sent(request), browser_digest(request)
            saved = save_run(opened=opened, curves=curves, particulars=who, criteria=form.criteria, owner_digest=owner)
            return redirect("batch", saved[0].analysis_id, saved[0].pk)
    except Denied:
        raise
    except Refusal as refusal:
        context["save_error" if curves else "refusal"] = refusal
    context |= criteria_context(form) | _columns_context(opened, plan, asked)
    context |= {
        "analysis": opened.analysis,
        "reports": [_report(at + 1, curve, results[at], form.criteria) for at, curve in enumerate(curves)],
        "kept": [] if curves else [pair for pair in pairs_of(asked) if _is_of_a_curve(pair[0])],
        "particulars": asdict(particulars_sent(request)),
        "batches": list_own_batches(opened.analysis, browser_digest(request)),
        "can_change": True,
        "is_owner": True,
    }
    response = render(request, "calibration/run.html", context, status=422 if request.method == "POST" else 200)
    if request.method == "POST":
        response["HX-Replace-Url"] = address
    return response


def _is_of_a_curve(field: str) -> bool:
    return field.partition(".")[0] in ("curve", "weights", "exclude", "exclude_reason")


def _asked(sent: dict[str, list[str]]) -> dict[str, list[str]]:
    """The form's fields, with the button that was pressed worked in. A button comes after the field that it changes."""
    asked = {name: values for name, values in sent.items() if name not in _NOT_CHOICES}
    for name, values in list(asked.items()):
        field, _, analyte = name.partition(".")
        if field in ("curve", "weights", "exclude_reason"):
            asked[name] = several(asked, name)[-1:]
        elif field == "include":
            key = f"exclude.{analyte}"
            asked[key] = [row for row in asked.get(key, [""]) if row not in asked.get(name, values)]
            del asked[name]
    return asked


def _shortest(opened: Opened, asked: Fields) -> list[tuple[str, str]]:
    """The fields without those at their usual values, so that the address of a run with many analytes stays short."""
    fit = opened.fit
    usual = {"curve": curve_choices.curve_of(fit), "weights": curve_choices.weights_of(fit)}

    def is_usual(name: str, value: str) -> bool:
        field, dot, rest = name.partition(".")
        if not value:
            return name not in ("x", "y") and not (field == "exclude" and fit.spec.exclude)
        if field == "is":
            return value == kind_of(rest)
        return bool(dot) and field not in asked and value == usual.get(field)

    return [(name, value) for name, value in pairs_of(asked) if not is_usual(name, value)]


def _report(place: int, curve: AnalyteCurve, results: list[Measured], criteria: Criteria) -> dict[str, Any]:
    report = curve_report(curve.fit, curve.calibration, criteria, results, in_run=True) if curve.fit else {}
    return report | {
        "name": curve.name,
        "id": f"-{place}",
        "key": f".{curve.name}",
        "refusal": curve.refusal,
        "curve": curve.curve,
        "curves": curve_choices.curves_offered(curve.curve),
        "weights": curve.weights,
        "weights_offered": curve_choices.weights_offered(curve.fit),
        "excluded": curve.excluded,
        "reason": "".join(curve.fields["exclude_reason"]),
        "can_put_back": curve.excluded,
    }


def _columns_context(opened: Opened, plan: RunPlan | None, asked: Fields) -> dict[str, Any]:
    """The use of each column, as it was taken; or as it was asked for, where that was refused."""
    infos = load_outline(opened.analysis.dataset).columns
    chosen = {name: "".join(asked.get(name, ())[:1]) for name in ("kind", "analyte", "sample", "dilution")}
    pairs = [(x, y) for x, y in zip(asked.get("x", ()), asked.get("y", ()), strict=False) if y]
    kinds = {name.removeprefix("is."): values[-1] for name, values in asked.items() if name.startswith("is.")}
    if plan:
        columns = plan.columns
        taken = (columns.kind, columns.analyte, columns.name, columns.dilution)
        chosen = {name: column or NO_COLUMN for name, column in zip(chosen, taken, strict=True)}
        pairs, kinds = [(str(x), typed_among(infos, y)) for x, y in columns.pairs], dict(plan.kinds)
    numbers = [info.name for info in infos if info.kind is Kind.NUMBER]
    spare = [(pairs[-1][0], "")] if pairs else [("", "")] * min(max(len(numbers) - 1, 1), _MOST_BLANK_PAIRS)
    return {
        "plan": plan,
        "chosen": chosen,
        "pairs": [*pairs, *spare],
        "marks": list(kinds.items()),
        "sample_kinds": {kind: "Not used" if kind is SampleKind.UNUSED else kind.capitalize() for kind in SampleKind},
        "names": [info.name for info in infos],
        "texts": [info.name for info in infos if info.kind is Kind.TEXT],
        "numbers": numbers,
        "no_column": NO_COLUMN,
    }
