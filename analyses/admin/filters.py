"""The queue's own filters."""

from django.contrib import admin
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from analyses.models import Analysis, ReviewStatus

_DISAGREES = Q(cross_check_agrees=False)
_WARNED = Q(warning_count__gt=0)
_WAITING = Q(review_status=ReviewStatus.FLAGGED) | Q(review_status=ReviewStatus.UNREVIEWED) & (_DISAGREES | _WARNED)
_LATER = Analysis.objects.filter(
    Q(created_at__gt=OuterRef("created_at")) | Q(pk__gt=OuterRef("pk")),
    source=OuterRef("source"),
    created_at__gte=OuterRef("created_at"),
)


class ConditionFilter(admin.SimpleListFilter):
    conditions: dict[str, tuple[str, Q]]  # the value in the address -> (label, condition)

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [(value, label) for value, (label, _) in self.conditions.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Analysis]) -> QuerySet[Analysis]:
        value = self.value()
        if value is None:
            return queryset
        return queryset.filter(self.conditions[value][1]) if value in self.conditions else queryset.none()


class AttentionFilter(ConditionFilter):
    title = parameter_name = "attention"
    conditions = {
        "needed": ("Needs attention", _WAITING),
        "disagrees": ("Cross-check disagrees", _DISAGREES),
        "warnings": ("Has warnings", _WARNED),
    }


class LatestFilter(ConditionFilter):
    title = "dataset"
    parameter_name = "fold"
    conditions = {"latest": ("Latest analysis of each", Q(~Exists(_LATER)))}
