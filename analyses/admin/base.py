"""What the desks for analyses and for homework share."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from analyses.models import ID_PATTERN
from analyses.text.searching import folded


class Desk(admin.ModelAdmin):
    """A list, newest first, that is searched by words or by a pasted link. Nothing in it can be added or edited."""

    search_fields = ("search_text__contains",)
    ordering = ("-created_at",)
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_review_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("analyses.review_analysis")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        if ids := ID_PATTERN.findall(search_term):
            return queryset.filter(pk__in=ids), False
        return super().get_search_results(request, queryset, folded(search_term))
