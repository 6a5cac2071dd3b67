"""Who deleted what in the admin, and when."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from analyses.models import Tombstone


class DeletionLog(admin.ModelAdmin):
    list_display = ("id", "deleted_by", "deleted_at", "note")
    list_display_links = None
    search_fields = ("id", "deleted_by", "note")
    ordering = ("-deleted_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tombstone]:
        return Tombstone.objects.exclude(deleted_by="")

    def has_add_permission(self, request: HttpRequest, obj: Tombstone | None = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
