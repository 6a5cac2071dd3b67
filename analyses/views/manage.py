"""What an owner does with their analyses: list, rename, delete, erase, and take them to another browser."""

from itertools import groupby

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analyses.models import Analysis
from analyses.options import title_from
from analyses.report.prose.sentences import default_title
from analyses.services import access, deletion, ownership
from analyses.services.differences import with_differences
from analyses.services.homework.access import homeworks_of
from analyses.services.loading import columns_used_by
from analyses.text.searching import folded
from analyses.views.common import render_in_place

DATASETS_A_PAGE = 20


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").replace("\0", "")
    owned = Analysis.objects.filter(keys__digest=access.browser_digest(request))
    searched = folded(words).split()[:10]
    for word in searched:
        owned = owned.filter(Q(search_text__contains=word) | Q(source__search_text__contains=word))
    latest_first = owned.values("source").annotate(latest=Max("created_at")).order_by("-latest")
    page = Paginator(latest_first, DATASETS_A_PAGE).get_page(request.GET.get("page"))
    order = [row["source"] for row in page]
    analyses = owned.filter(source__in=order).select_related("source").order_by("-created_at")
    by_dataset = sorted(analyses, key=lambda analysis: order.index(analysis.source_id))
    datasets = [
        (source, list(with_differences(list(group))))
        for source, group in groupby(by_dataset, lambda analysis: analysis.source)
    ]
    homeworks = {} if page.has_previous() else homeworks_of(access.browser_digest(request), searched)
    response = render(request, "manage/mine.html", {"datasets": datasets, "page": page, "words": words, **homeworks})
    return access.remember_browser(request, response) if datasets or any(homeworks.values()) else response


@require_POST
def rename(request: HttpRequest, analysis_id: str) -> HttpResponse:
    opened = access.open_owned(request, analysis_id)
    title = title_from(dict(request.POST.lists())) or default_title(opened.fit)
    ownership.rename(analysis=opened.analysis, title=title)
    messages.info(request, f"Renamed to “{title}”.")
    return redirect("mine") if request.POST.get("from_list") else redirect(opened.analysis)


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, analysis_id: str) -> HttpResponse:
    analysis = access.open_owned(request, analysis_id, even_withdrawn=True).analysis
    of_the_data = analysis.source.analyses.all()
    # Those of a forgotten browser count as this one's, or nobody could ever remove their data.
    siblings = of_the_data.filter(Q(keys__digest=access.browser_digest(request)) | Q(keys=None))
    if request.method != "POST":
        counts = {"sibling_count": siblings.count(), "other_count": of_the_data.count() - 1}
        return render(request, "manage/delete.html", {"analysis": analysis, **counts})
    deletion.delete_analyses(analyses=siblings if request.POST.get("all") else siblings.filter(pk=analysis.pk))
    data_stays = of_the_data.exists()
    messages.info(
        request, "Deleted. Another analysis still uses its data." if data_stays else "Deleted, with its data."
    )
    return redirect("mine")


@require_http_methods(["GET", "HEAD", "POST"])
def erase(request: HttpRequest, analysis_id: str) -> HttpResponse:
    analysis = access.open_owned(request, analysis_id).analysis
    if request.method != "POST":
        of_the_data = analysis.source.analyses.all()
        context = {"analysis": analysis, "kept": columns_used_by(of_the_data), "other_count": of_the_data.count() - 1}
        return render(request, "manage/erase.html", context)
    deletion.erase_unused(source=analysis.source)
    messages.info(request, "The original file and the unused columns are erased.")
    return redirect(analysis)


@require_http_methods(["GET", "HEAD", "POST"])
def edit_link(request: HttpRequest, analysis_id: str) -> HttpResponse:
    analysis = access.open_owned(request, analysis_id).analysis
    if request.method != "POST":
        return redirect(analysis)
    token = ownership.issue_edit_token(analysis=analysis, digest=access.browser_digest(request))
    path = reverse("claim", args=[analysis.pk, token])
    context = {"analysis": analysis, "edit_url": request.build_absolute_uri(path)}
    return render_in_place(request, "manage/edit_link.html", context, 200)


@require_http_methods(["GET", "HEAD", "POST"])
def revoke(request: HttpRequest, analysis_id: str) -> HttpResponse:
    analysis, digest = access.open_owned(request, analysis_id).analysis, access.browser_digest(request)
    if request.method != "POST":
        context = {"analysis": analysis, "any_to_revoke": ownership.revocable_keys(analysis, digest).exists()}
        return render(request, "manage/revoke.html", context)
    ownership.revoke_edit_links(analysis=analysis, digest=digest)
    messages.info(request, "The edit links are revoked.")
    return redirect(analysis)


@require_safe
def claim(request: HttpRequest, analysis_id: str, token: str) -> HttpResponse:
    """Redirects at once, so that the token is not left in the address bar to be copied as the permalink."""
    opened = access.open_with_secret(analysis_id, token)
    if not opened.is_owner:
        raise access.not_found()
    ownership.claim(analysis=opened.analysis, token=token, digest=access.browser_digest(request))
    messages.info(request, "This browser now owns this analysis.")
    return access.remember_browser(request, redirect(opened.analysis))


@require_http_methods(["GET", "HEAD", "POST"])
def forget(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "manage/forget.html", homeworks_of(access.browser_digest(request)))
    ownership.forget(digest=access.browser_digest(request))
    response = render(request, "manage/forget.html", {"forgotten": True})
    del request.COOKIES[access.OWNER_COOKIE]  # A new secret, for the forms that are open in other tabs.
    return access.remember_browser(request, response)
