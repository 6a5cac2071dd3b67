"""Downloads, and the charts that a page fetches on demand. All but the owner's left-out cells is open to a viewer."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from analyses.access import Opened, not_found, open_analysis
from analyses.capacity import heavy_work
from analyses.forms import ViewForm
from analyses.report import downloads, scripts
from analyses.report.charts import chart, chart_names
from analyses.storage import load_table
from analyses.tables.table import Table

_SCRIPTS = {"regression.py": scripts.python_script, "regression.R": scripts.r_script}


def download(content: bytes | str, filename: str) -> HttpResponse:
    kind = "text/csv" if filename.endswith(".csv") else "text/plain"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type=f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})


@contextmanager
def _used_table(opened: Opened) -> Iterator[Table]:
    """Only the used columns are loaded, so no export can hold another."""
    dataset, fit = opened.analysis.dataset, opened.fit
    with heavy_work(cells=dataset.row_count * max(len(fit.terms), len(fit.spec.columns))):
        yield load_table(dataset, fit.spec.columns)


def data_download(opened: Opened) -> HttpResponse:
    with _used_table(opened) as table:
        return download(downloads.data_csv(table, opened.fit), "data.csv")


@require_safe
def data_csv(request: HttpRequest, analysis_id: str) -> HttpResponse:
    return data_download(open_analysis(request, analysis_id))


@require_safe
def left_out_csv(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = open_analysis(request, analysis_id)
    with _used_table(opened) as table:
        return download(downloads.left_out_csv(table, opened.fit, with_cells=opened.is_owner), "left-out.csv")


@require_safe
def script(request: HttpRequest, analysis_id: str, name: str) -> HttpResponse:
    opened, view = open_analysis(request, analysis_id), ViewForm(request.GET).view_or_refusal()
    with _used_table(opened) as table:
        return download(_SCRIPTS[name](scripts.Recipe.of(table, opened.fit, view.confidence)), name)


@require_safe
def chart_json(request: HttpRequest, analysis_id: str, name: str) -> HttpResponse:
    fit = open_analysis(request, analysis_id).fit
    if name not in chart_names(fit):
        raise not_found()
    return JsonResponse(vars(chart(fit, name, ViewForm(request.GET).view_or_refusal().confidence)))
