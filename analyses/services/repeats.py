"""Finding the analysis that a request would only repeat. Its owner is sent there, and nothing is saved."""

from collections.abc import Mapping
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from analyses.fitting.result import Fit
from analyses.models import Analysis, OwnerKey
from analyses.services.data import Data
from analyses.services.loading import load_fit, load_outline

# The same file within this time is a double click. Later it is a new upload, with links of its own.
DOUBLE_CLICK = timedelta(minutes=1)


def repeated_analysis(
    new: Analysis, fit: Fit, data: Data, columns: Mapping[str, bytes], *, title: str, owner_digest: str
) -> Analysis | None:
    """The owner's analysis of the same data and model, if any. `columns` are those about to be stored."""
    # Nearly every request stops at this query, which takes a fraction of the time of the next.
    if not OwnerKey.objects.filter(digest=owner_digest, analysis__equation=new.equation).exists():
        return None
    owned = Analysis.objects.filter(_same_origin(new, data), keys__digest=owner_digest, source__withdrawn=False)
    alike = owned.filter(equation=new.equation, n=new.n).select_related("source", "dataset").order_by("created_at")
    # A title that one of them has was only carried along. Any other is a wish for a new analysis.
    if title and not owned.filter(title=title).exists():
        return None
    return next(
        (each for each in alike if _has_the_data(each, data, columns) and load_fit(each).spec == fit.spec), None
    )


def _same_origin(new: Analysis, data: Data) -> Q:
    source = data.source
    if not source._state.adding:
        return Q(source=source)
    if source.copied_from:
        return Q(source__copied_from=source.copied_from)
    recent = timezone.now() - DOUBLE_CLICK
    untouched = ~Exists(Analysis.objects.filter(source=OuterRef("source")).exclude(pk=OuterRef("pk")))
    same_file = Q(source__name=source.name, source__created_at__gte=recent, source__original__isnull=False)
    return same_file & Q(untouched, title=new.title)


def _has_the_data(analysis: Analysis, data: Data, columns: Mapping[str, bytes]) -> bool:
    if data.dataset:
        return analysis.dataset_id == data.dataset.pk
    stored = analysis.dataset.columns.values_list("name", "content")
    return load_outline(analysis.dataset) == data.outline and all(
        bytes(content) == columns.get(name) for name, content in stored
    )
