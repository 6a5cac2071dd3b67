"""The permalink, and the refits that start from it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from analyses.fitting.result import Fit
from analyses.report.charts import chart, chart_names
from analyses.services.access import browser_digest, not_found, open_analysis
from analyses.services.revision import revise
from analyses.text.notices import Denied, Refusal
from analyses.views.common import answers_to, asked_fields, open_new, render_in_place
from analyses.views.results_page import results_context
from analyses.views.worksheet import worksheet
from analyses.web.fields import fields_of_spec, several
from analyses.web.looking import ViewForm


@require_safe
def permalink(request: HttpRequest, analysis_id: str) -> HttpResponse:
    if request.GET.get("practice"):
        return worksheet(request, analysis_id)
    opened = open_analysis(request, analysis_id)
    return render(request, "results/page.html", results_context(request, opened, opened.fit))


@require_safe
def one_chart(request: HttpRequest, analysis_id: str, name: str) -> HttpResponse:
    """A folded chart, which a script fetches when it is unfolded, and a browser without scripts links to."""
    opened = open_analysis(request, analysis_id)
    if name not in chart_names(opened.fit):
        raise not_found()
    drawn = chart(opened.fit, name, ViewForm(request.GET).view().confidence)
    return render(request, "charts/page.html", {"analysis": opened.analysis, "chart": drawn})


@require_http_methods(["GET", "HEAD", "POST"])
def refit(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    if request.method != "POST":
        return redirect(opened.analysis)
    changes = asked_fields(request) | _composed_fields(request, opened.fit)
    try:
        return open_new(request, revise(opened=opened, changes=changes, owner_digest=browser_digest(request)))
    except Denied:
        raise
    except Refusal as refusal:
        problem = {"refusal": refusal, "answers": answers_to(refusal, changes), "next": request.POST.get("next")}
        context = results_context(request, opened, opened.fit) | problem
        return render_in_place(request, "results/page.html", context, refusal.status)


def _composed_fields(request: HttpRequest, fit: Fit) -> dict[str, list[str]]:
    """Fields that a form without a script cannot put together itself."""
    posted = dict(request.POST.lists())
    if put_back := several(posted, "include"):
        return {"exclude": ["", *(row for row in fields_of_spec(fit.spec)["exclude"] if row not in put_back)]}
    if "excluded_rows" in posted:
        return {"exclude": ["", *request.POST["excluded_rows"].replace(",", " ").split()]}
    if column := request.POST.get("range_of"):
        ends = "..".join(request.POST.get(end, "") for end in ("low", "high"))
        return {"filter": [*posted.get("filter", ()), f"{column}={ends}"]}
    return {}
