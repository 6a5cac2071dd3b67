"""The queue of analyses, and the page on which one is reviewed."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.html import format_html

from analyses.admin.base import Desk
from analyses.admin.decisions import DECISIONS, NoteForm, bulk_action
from analyses.admin.filters import AttentionFilter, LatestFilter
from analyses.fitting.evidence import Verdict
from analyses.fitting.inference import DEFAULT_CONFIDENCE
from analyses.models import Analysis
from analyses.report.charts import chart
from analyses.services.data import room_to_load
from analyses.services.loading import PREVIEW_ROWS, load_fit, text_rows
from analyses.services.review import copies_of
from analyses.services.sharing import shared_rows_only
from analyses.services.verification import verify
from analyses.text.digits import share
from analyses.text.notices import Refusal


class ReviewDesk(Desk):
    list_display = ("title", "equation", "rows", "r2", "cross_check", "warnings", "saved", "status")
    list_filter = (AttentionFilter, "review_status", LatestFilter, ("created_at", admin.DateFieldListFilter))
    search_help_text = "Words from the title or the equation, or an analysis’s link."
    # Each of these would count the whole table again.
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    actions = [bulk_action(decision) for decision in DECISIONS.values()]

    class Media:
        css = {"all": ["css/admin.css"]}

    @admin.display(description="n", ordering="n")
    def rows(self, analysis: Analysis) -> str:
        return f"{analysis.n:,}"

    @admin.display(description="R²", ordering="r_squared")
    def r2(self, analysis: Analysis) -> str:
        return share(analysis.r_squared)

    @admin.display(description="cross-check", ordering="cross_check_agrees")
    def cross_check(self, analysis: Analysis) -> str:
        return "Agrees" if analysis.cross_check_agrees else _badge("disagrees", "Disagrees")

    @admin.display(ordering="warning_count")
    def warnings(self, analysis: Analysis) -> int:
        return analysis.warning_count

    @admin.display(description="saved (UTC)", ordering="created_at")
    def saved(self, analysis: Analysis) -> str:
        return f"{analysis.created_at:%Y-%m-%d %H:%M}"

    @admin.display(ordering="review_status")
    def status(self, analysis: Analysis) -> str:
        return _badge(analysis.review_status, analysis.get_review_status_display())

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        """Only the decisions. Django's own delete action would leave the data behind, and no tombstone."""
        return {name: action for name, action in super().get_actions(request).items() if name in DECISIONS}

    def get_urls(self) -> list[URLPattern]:
        """Only the queue and the review page: Django's forms to add, edit and delete are not served."""
        guard = self.admin_site.admin_view
        return [
            path("", guard(self.queue), name="analyses_analysis_changelist"),
            path("<slug:object_id>/change/", guard(self.review_page), name="analyses_analysis_change"),
        ]

    def queue(self, request: HttpRequest) -> HttpResponse:
        return self.changelist_view(request, {"title": "Analyses to review"})

    def review_page(self, request: HttpRequest, object_id: str) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        analysis = get_object_or_404(Analysis, pk=object_id)
        form, differences = NoteForm(), None
        if request.method == "POST":
            if not self.has_review_permission(request):
                raise PermissionDenied
            name = request.POST.get("decision", "")
            if name == "verify":
                form = NoteForm(request.POST)  # What was typed stays, for the decision that follows.
                try:
                    differences = verify(analysis=analysis)
                except Refusal as refusal:
                    messages.error(request, f"It could not be fitted again. {refusal.message}")
            elif name in DECISIONS and DECISIONS[name].permission == "review":
                form = NoteForm(request.POST, DECISIONS[name])
                if form.is_valid():
                    DECISIONS[name].carry_out(request, Analysis.objects.filter(pk=object_id), form.cleaned_data["note"])
                    return redirect(request.get_full_path())
            else:
                raise Http404
        context = self.admin_site.each_context(request) | _evidence(analysis)
        context |= {
            "title": analysis.title,
            "opts": self.opts,
            "preserved_filters": self.get_preserved_filters(request),
            "status": self.status(analysis),
            "form": form,
            "differences": differences,
        }
        return TemplateResponse(request, "admin/analyses/analysis/review.html", context)


def _evidence(analysis: Analysis) -> dict[str, Any]:
    """What the review page shows, which is no more of the data than anyone with the link gets."""
    fit = load_fit(analysis)
    with room_to_load(analysis.dataset):
        preview = shared_rows_only(analysis, fit)
    warnings = [note.message for note in fit.notes if note.warning]
    return {
        "analysis": analysis,
        "fit": fit,
        "charts": [chart(fit, name, DEFAULT_CONFIDENCE) for name in ("scatter", "residuals")],
        "warnings": warnings + [check.message for check in fit.checks if check.verdict is Verdict.PROBLEM],
        "columns": [column.info.name for column in preview.columns],
        "rows": text_rows(preview, PREVIEW_ROWS),
        "row_count": preview.row_count,
        "copies": copies_of(Analysis.objects.filter(pk=analysis.pk)),
        "others": Analysis.objects.filter(source=analysis.source_id).count() - 1,
        "reviews": analysis.reviews.order_by("-pk"),
    }


def _badge(kind: str, text: str) -> str:
    return format_html('<span class="badge {}">{}</span>', kind, text)
