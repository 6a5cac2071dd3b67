"""Gives rows that were stored earlier their search text, their invited keys and the links from copies to originals."""

from collections import defaultdict
from itertools import islice
from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery

from analyses.text.searching import folded


def fold_for_search(apps: Any, editor: Any) -> None:
    for name, fields in (("Source", ("name",)), ("Analysis", ("title", "equation"))):
        model = apps.get_model("analyses", name)
        rows = iter(list(model.objects.values_list("pk", *fields)))
        with editor.connection.cursor() as cursor:
            while part := [(folded("\n".join(texts)), pk) for pk, *texts in islice(rows, 5000)]:
                cursor.executemany(f"UPDATE {model._meta.db_table} SET search_text = %s WHERE id = %s", part)


def mark_invited(apps: Any, editor: Any) -> None:
    """A source's earliest key is its sender's. Every other came from an edit link."""
    keys = apps.get_model("analyses", "OwnerKey").objects
    analyses = apps.get_model("analyses", "Analysis").objects
    source = Subquery(analyses.filter(pk=OuterRef(OuterRef("analysis_id"))).values("source"))
    first = keys.filter(analysis__source=source).order_by("pk").values("digest")[:1]
    keys.exclude(digest=Subquery(first)).update(invited=True)


def link_copies(apps: Any, editor: Any) -> None:
    """A copy was known only by its name. Its original is the earliest with that title and the same columns."""
    sources, columns = (apps.get_model("analyses", name).objects for name in ("Source", "StoredColumn"))
    copies = list(sources.filter(name__startswith="Copy of ", original=None).values_list("pk", "name", "created_at"))
    titled = defaultdict(list)
    analyses = apps.get_model("analyses", "Analysis").objects.order_by("created_at")
    for title, *rest in analyses.values_list("title", "source", "dataset", "created_at") if copies else ():
        titled[f"Copy of {title}"].append(rest)
    for pk, name, copied_at in copies:
        own = columns.filter(dataset__source=pk)
        earlier = {dataset: source for source, dataset, made_at in titled[name] if made_at < copied_at}
        alike = columns.filter(dataset__in=list(earlier)[-500:], content__in=own.values("content"))
        shared: dict[int, int] = defaultdict(int)
        for dataset in alike.order_by("dataset").values_list("dataset", flat=True):
            shared[dataset] += 1
        # One column alone may be 1, 2, 3.
        if found := [dataset for dataset, count in shared.items() if count > 1]:
            sources.filter(pk=pk).update(copied_from=earlier[found[0]])


class Migration(migrations.Migration):
    dependencies = [("analyses", "0002_copies_links_and_search")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop) for step in (fold_for_search, mark_invited, link_copies)
    ]
