"""The page on which a model is used: predictions for a list, a file or its own blank rows."""

from typing import Any
from urllib.parse import parse_qsl, urlencode

import numpy as np
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from analyses.fitting.default_row import default_values
from analyses.fitting.result import Fit
from analyses.fitting.using.many import asked_for
from analyses.options import READING_FIELDS, Fields, grouped, merged, one, pairs_of
from analyses.report.exports.predictions import predictions_csv
from analyses.services.access import Opened, open_analysis
from analyses.services.data import Upload
from analyses.services.using import Predicted, for_blank_rows, for_rows_sent, has_blank_rows
from analyses.tables import cell_texts
from analyses.text.digits import digits_to_tell_apart, figure, interval_text
from analyses.text.notices import Denied, Refusal
from analyses.text.wording import listed, shortened
from analyses.web.downloads import download_in_parts
from analyses.web.looking import View, ViewForm

ROWS_SHOWN = 100
_COLUMNS_SHOWN = 12


@require_http_methods(["GET", "HEAD", "POST"])
def predictions(request: HttpRequest, analysis_id: str) -> HttpResponseBase:
    """Shows the form, or predicts for the rows that it sends.

    Nothing is kept between requests, so each button's `do` holds the rows' source and every answer so far.
    """
    opened, form = open_analysis(request, analysis_id), ViewForm(request.GET.dict() | request.POST.dict())
    context = _form_context(request, opened, form)
    asked = grouped(parse_qsl(request.POST.get("do") or request.GET.get("do", ""), keep_blank_values=True))
    if not asked:
        return render(request, "using/predictions.html", context)
    try:
        view = form.view_or_refusal()
        done = _predicted(request, opened, asked, view)
    except Denied:
        raise
    except Refusal as refusal:
        answers = [(each.label, _action(merged(asked, grouped(each.fields)))) for each in refusal.options]
        context |= {"refusal": refusal, "answers": answers, "source": asked.get("source", [""])[0]}
        return render(request, "using/predictions.html", context, status=refusal.status)
    if "download" in asked:
        parts = predictions_csv(done.table, opened.fit, done.predictions, view.confidence)
        return download_in_parts(parts, "predictions.csv")
    context |= {"download": _action({**asked, "download": ["csv"]}), "source": one(asked, "source")}
    return render(request, "using/predictions.html", context | _listing(opened.fit, done))


def _action(fields: Fields) -> str:
    return urlencode(pairs_of(fields))


def _predicted(request: HttpRequest, opened: Opened, asked: Fields, view: View) -> Predicted:
    source = one(asked, "source")
    if source == "blank":
        return for_blank_rows(opened, view.confidence, view.weight, every_column="download" in asked)
    file = request.FILES.get("file")
    content = (file and file.read()) if source == "file" else request.POST.get("text", "").strip("\r\n")
    if not content:
        raise Refusal("no_data", "Choose a file with rows in it." if source == "file" else "Paste some rows first.")
    reading = {name: values for name, values in asked.items() if name in READING_FIELDS}
    return for_rows_sent(opened.fit, Upload("", content), reading, view.confidence, view.weight)


def _form_context(request: HttpRequest, opened: Opened, form: ViewForm) -> dict[str, Any]:
    fit = opened.fit
    names = [variable.name for variable in asked_for(fit)]
    return {
        "analysis": opened.analysis,
        "fit": fit,
        "form": form,
        "view": form.view(),
        "needed": listed([f"“{shortened(name)}”" for name in names]),
        "example": "\n".join(", ".join(line) for line in (names, default_values(fit)[: len(names)])),
        "text": request.POST.get("text", ""),
        "has_blank_rows": has_blank_rows(fit),
    }


def _listing(fit: Fit, done: Predicted) -> dict[str, Any]:
    found = done.predictions
    positions = found.positions[:ROWS_SHOWN].tolist()
    names = [variable.name for variable in asked_for(fit)[:_COLUMNS_SHOWN]]
    cells = zip(*(cell_texts(done.table[name], positions) for name in names), strict=True)
    rows = []
    for place, (position, own) in enumerate(zip(positions, cells, strict=True)):
        figures = (None if np.isnan(each) else each for each in found.figures[:, place].tolist())
        estimate, ci_low, ci_high, pi_low, pi_high = figures
        digits = digits_to_tell_apart(ci_low, ci_high)
        rows.append(
            {
                "number": position + 1,
                "cells": list(zip(names, own, strict=True)),
                "y": fit.groups[found.groups[place]].name if fit.spec.also_y else "",
                "estimate": figure(estimate, digits),
                "mean": interval_text(ci_low, ci_high, digits),
                "single": interval_text(pi_low, pi_high, digits),
                "flag": "extrapolated" if found.extrapolated[place] else "unusual" if found.unusual[place] else "",
                "remark": found.remarks[place].as_py(),
            }
        )
    return {
        "shown_names": names,
        "rows": rows,
        "has_remarks": any(row["remark"] for row in rows),
        "total": len(found.positions),
        "without": int(np.isnan(found.figures[0]).sum()),
        "extrapolated": int(found.extrapolated.sum()),
        "unusual": int(found.unusual.sum()),
        "notes": done.notes,
    }
