"""The page on which a curve is chosen by sight, or an equation written."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analyses.model.expressions.functions import NAMED_FUNCTIONS
from analyses.options import Fields, fields_of_choices, one
from analyses.report.curves.gallery import gallery_of
from analyses.services.access import open_analysis
from analyses.services.sharing import visible_columns


@require_safe
def choose_curve(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    fields = fields_of_choices(opened.fit.choices, visible_columns(opened))
    context = {
        "analysis": opened.analysis,
        "fit": opened.fit,
        "gallery": gallery_of(opened.fit),
        "functions": list(NAMED_FUNCTIONS),
        "typed_equation": one(fields, "equation") or "",
        "typed_starts": ", ".join(fields.get("start", ())),
    }
    return render(request, "curves/page.html", context)


def start_fields(posted: Fields) -> dict[str, list[str]]:
    """The request fields for a box of several starting values; none if no such box was sent."""
    if "starts" not in posted:
        return {}
    pieces = re.split(r"[,;\s]+(?=[^\W\d]\w*\s*=)", one(posted, "starts") or "")
    return {"start": [piece.strip(" ,;") for piece in pieces]}
