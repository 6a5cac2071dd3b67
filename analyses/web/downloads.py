"""Files to download, for pages and API alike."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from analyses.report import downloads
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work
from analyses.services.loading import load_table
from analyses.tables.table import Table


def download(content: bytes | str, filename: str) -> HttpResponse:
    kind = "text/csv" if filename.endswith(".csv") else "text/plain"
    disposition = content_disposition_header(as_attachment=True, filename=filename)
    return HttpResponse(content, content_type=f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition})


@contextmanager
def used_table(opened: Opened) -> Iterator[Table]:
    """Only the used columns are loaded, so no export can hold another."""
    dataset, fit = opened.analysis.dataset, opened.fit
    with heavy_work(cells=dataset.row_count * max(len(fit.terms), len(fit.spec.columns))):
        yield load_table(dataset, fit.spec.columns)


def data_download(opened: Opened) -> HttpResponse:
    with used_table(opened) as table:
        return download(downloads.data_csv(table, opened.fit), "data.csv")
