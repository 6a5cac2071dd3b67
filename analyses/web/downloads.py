"""Files to download, for pages and API alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from analyses.report.exports import downloads
from analyses.report.exports.predictions import full_csv
from analyses.services.access import Opened
from analyses.services.capacity import heavy_work
from analyses.services.loading import load_table
from analyses.services.using import visible_table
from analyses.tables.table import Table


def download(content: bytes | str, filename: str) -> HttpResponse:
    return HttpResponse(content, headers=_headers(filename))


def download_in_parts(parts: Iterator[bytes], filename: str) -> HttpResponseBase:
    return in_parts(parts, _headers(filename))


def in_parts(parts: Iterator[bytes], headers: dict[str, str | None]) -> HttpResponseBase:
    """A response of these parts. Several are written while they are sent, so they are never whole in memory."""
    start = list(islice(parts, 2))
    if len(start) == 1:
        return HttpResponse(start[0], headers=headers)
    return StreamingHttpResponse(chain(start, parts), headers=headers)


def _headers(filename: str) -> dict[str, str | None]:
    return {
        "Content-Type": f"{'text/csv' if filename.endswith('.csv') else 'text/plain'}; charset=utf-8",
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=filename),
    }


@contextmanager
def used_table(opened: Opened) -> Iterator[Table]:
    """The used columns, within a turn to work on them. No other is loaded, so no export can hold one."""
    dataset, fit = opened.analysis.dataset, opened.fit
    with heavy_work(cells=dataset.row_count * max(len(fit.terms), len(fit.spec.columns))):
        yield load_table(dataset, fit.spec.columns)


def data_download(opened: Opened) -> HttpResponseBase:
    with used_table(opened) as table:
        return download_in_parts(downloads.data_csv(table, opened.fit), "data.csv")


def full_download(opened: Opened, confidence: float) -> HttpResponseBase:
    """The data with intervals and influence, and for the owner with the columns that the model does not use."""
    with visible_table(opened) as table:
        return download_in_parts(
            full_csv(table, opened.fit, confidence, only_kept=not opened.is_owner), "data-in-full.csv"
        )
