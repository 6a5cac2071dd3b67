"""Downloads: the data, the rows left out, the scripts and each chart's figure."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_safe

from analyses.report.charts import chart, chart_names
from analyses.report.exports import downloads
from analyses.report.families import report_of
from analyses.services.access import not_found, open_analysis
from analyses.web.chart_looks import ChartForm
from analyses.web.downloads import data_download, download, download_in_parts, full_download, used_table
from analyses.web.looking import ViewForm


@require_safe
def data_csv(request: HttpRequest, analysis_id: str) -> HttpResponseBase:
    opened = open_analysis(request, analysis_id)
    if request.GET.get("columns") == "all":
        return full_download(opened, ViewForm(request.GET).view_or_refusal().confidence)
    return data_download(opened)


@require_safe
def left_out_csv(request: HttpRequest, analysis_id: str) -> HttpResponseBase:
    opened = open_analysis(request, analysis_id)
    with used_table(opened) as table:
        return download_in_parts(downloads.left_out_csv(table, opened.fit, with_cells=opened.is_owner), "left-out.csv")


@require_safe
def script(request: HttpRequest, analysis_id: str, name: str) -> HttpResponse:
    opened, view = open_analysis(request, analysis_id), ViewForm(request.GET).view_or_refusal()
    report = report_of(opened.fit)
    write = {"regression.py": report.python_script, "regression.R": report.r_script}[name]
    with used_table(opened) as table:
        return download(write(table, view.confidence), name)


@require_safe
def chart_json(request: HttpRequest, analysis_id: str, name: str) -> HttpResponse:
    fit = open_analysis(request, analysis_id).fit
    if name not in chart_names(fit):
        raise not_found()
    confidence, look = ViewForm(request.GET).view_or_refusal().confidence, ChartForm(request.GET).look_or_refusal()
    return JsonResponse(vars(chart(fit, name, confidence, look)))
