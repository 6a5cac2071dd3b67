"""Homework, for reviewers: what the class's link shows to anyone. No student's name or work is here."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from analyses.admin.base import Desk
from analyses.models import Homework
from analyses.services.homework import setting
from analyses.text.digits import count


class HomeworkDesk(Desk):
    list_display = ("title", "context", "columns", "joined", "created_at", "status")
    fields = ("title", "context", "columns", "joined", "created_at", "status")
    list_filter = ("withdrawn", ("created_at", admin.DateFieldListFilter))
    search_help_text = "Words from the title or the context, or a homework’s link."
    actions = ["withdraw", "restore"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Homework]:
        return Homework.objects.annotate(joined=Count("students"))

    def columns(self, homework: Homework) -> str:
        return f"{homework.task.y_name} against {homework.task.x_name}"

    @admin.display(description="students", ordering="joined")
    def joined(self, homework: Any) -> int:
        return homework.joined

    @admin.display(ordering="withdrawn")
    def status(self, homework: Homework) -> str:
        return "Withdrawn" if homework.withdrawn else "Served"

    @admin.action(description="Withdraw selected homework", permissions=["review"])
    def withdraw(self, request: HttpRequest, homeworks: QuerySet[Homework]) -> None:
        self._decide(request, homeworks, withdrawn=True)

    @admin.action(description="Restore selected homework", permissions=["review"])
    def restore(self, request: HttpRequest, homeworks: QuerySet[Homework]) -> None:
        self._decide(request, homeworks, withdrawn=False)

    def _decide(self, request: HttpRequest, homeworks: QuerySet[Homework], *, withdrawn: bool) -> None:
        changed = setting.withdraw(homeworks=homeworks, withdrawn=withdrawn)
        done = "Withdrew" if withdrawn else "Restored"
        for homework in changed:
            self.log_change(request, homework, f"{done} it.")
        messages.success(request, f"{done} {count(len(changed), 'homework')}.")

    def has_view_permission(self, request: HttpRequest, obj: Homework | None = None) -> bool:
        return request.user.has_perm("analyses.view_analysis")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[list, dict, set, list]:
        """Only the titles. Django would list every student and attempt."""
        return [each.title for each in objs], {"Homework, with its students and their work": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Homework) -> None:
        self.delete_queryset(request, Homework.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Homework]) -> None:
        setting.delete_homeworks(homeworks=queryset, deleted_by=request.user.get_username())
