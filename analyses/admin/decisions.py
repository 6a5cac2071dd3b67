"""What can be done to one analysis from its page, or to many from the queue."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from analyses.models import Analysis, ReviewAction
from analyses.services import review

TITLES_SHOWN = 10
NOTE_LENGTH = 2000


@dataclass(frozen=True)
class Decision:
    name: str
    done: str
    service: Callable[..., int]
    if_unchanged: str = "Withdrawn analyses must be restored first."
    confirm: str = ""  # what to explain before doing it from the queue
    needs_note: bool = False
    permission: str = "review"
    can_take_copies: bool = False

    def carry_out(self, request: HttpRequest, analyses: QuerySet[Analysis], note: str) -> None:
        options = {"with_copies": bool(request.POST.get("with_copies"))} if self.can_take_copies else {}
        if changed := self.service(analyses=analyses, reviewer=request.user, note=note, **options):
            messages.success(request, f"{self.done} {_analyses(changed)}.")
        else:
            messages.warning(request, f"Nothing was changed. {self.if_unchanged}")


DECISIONS = {
    decision.name: decision
    for decision in (
        Decision("approve", "Approved", partial(review.decide, ReviewAction.APPROVED)),
        Decision(
            "flag",
            "Flagged",
            partial(review.decide, ReviewAction.FLAGGED),
            confirm="Only reviewers see a flag. The links keep working.",
            needs_note=True,
        ),
        Decision(
            "withdraw",
            "Withdrew",
            partial(review.decide, ReviewAction.WITHDRAWN),
            if_unchanged="The data was already withdrawn.",
            confirm="Every analysis of the same data is withdrawn too. Their links serve nothing until it is restored.",
            can_take_copies=True,
        ),
        Decision(
            "restore",
            "Restored",
            partial(review.decide, ReviewAction.RESTORED),
            if_unchanged="The data was not withdrawn.",
            can_take_copies=True,
        ),
        Decision(
            "delete",
            "Deleted",
            review.delete,
            if_unchanged="They were already deleted.",
            confirm="This cannot be undone. Their reviews go too, as does data that no other analysis uses.",
            permission="delete",
        ),
    )
}


class NoteForm(forms.Form):
    use_required_attribute = False  # Its buttons share it, and only one needs a note.
    note = forms.CharField(
        max_length=NOTE_LENGTH,
        widget=forms.Textarea({"rows": 3}),
        error_messages={"required": "Say why it is flagged, for the next reviewer."},
    )

    def __init__(self, data: Any = None, decision: Decision | None = None) -> None:
        super().__init__(data)
        self.fields["note"].required = bool(decision and decision.needs_note)
        if self.errors.get("note"):
            self.fields["note"].widget.attrs["autofocus"] = True


class ConfirmationForm(NoteForm):
    # "Select all" is a query, run again on confirming. This keeps out what was saved after the count was shown.
    as_of = forms.DateTimeField(widget=forms.HiddenInput, initial=lambda: timezone.now().isoformat())


def bulk_action(decision: Decision) -> Callable[..., HttpResponse | None]:
    @admin.action(description=f"{decision.name.capitalize()} selected analyses", permissions=[decision.permission])
    def act(desk: admin.ModelAdmin, request: HttpRequest, analyses: QuerySet[Analysis]) -> HttpResponse | None:
        if not decision.confirm:
            decision.carry_out(request, analyses, "")
            return None
        form = ConfirmationForm(request.POST if "as_of" in request.POST else None, decision)
        if form.is_valid():
            shown = analyses.filter(created_at__lte=form.cleaned_data["as_of"])
            decision.carry_out(request, shown, form.cleaned_data["note"])
            return None
        total = analyses.count()
        context = desk.admin_site.each_context(request) | {
            "title": f"{decision.name.capitalize()} {_analyses(total)}?",
            "decision": decision,
            "form": form,
            "copies": review.copies_of(analyses) if decision.can_take_copies else None,
            "titles": analyses.values_list("title", flat=True)[:TITLES_SHOWN],
            "more": f"{total - TITLES_SHOWN:,}" if total > TITLES_SHOWN else "",
            "selected": request.POST.getlist("_selected_action"),
        }
        return TemplateResponse(request, "admin/analyses/analysis/confirm.html", context)

    act.__name__ = decision.name
    return act


def _analyses(number: int) -> str:
    return f"{number:,} {'analysis' if number == 1 else 'analyses'}"
