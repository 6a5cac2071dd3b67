"""Who may see or change what. An owner is whoever holds a secret whose hash is among an analysis's keys."""

import hashlib
import secrets
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from analyses.fitting.result import Fit
from analyses.models import ID_PATTERN, Analysis, Dataset, Source, Tombstone
from analyses.services.loading import load_fit
from analyses.text.notices import Denied

OWNER_COOKIE = "showfit_owner"
OWNER_COOKIE_DAYS = 400  # the longest that browsers allow; renewed on each use
_OPENED = "SHOWFIT_OPENED"


def not_found() -> Denied:
    return Denied(404, "not_found", "There is nothing at this address. Check that the link was copied whole.")


def deleted() -> Denied:
    return Denied(410, "deleted", "This analysis was deleted.")


def withdrawn() -> Denied:
    return Denied(410, "withdrawn", "This site's reviewers have withdrawn this analysis and its data.")


def erased() -> Denied:
    return Denied(410, "erased", "That data was erased a moment ago, and nothing else was changed. Reload the page.")


@dataclass(frozen=True)
class Opened:
    analysis: Analysis
    is_owner: bool

    @cached_property
    def fit(self) -> Fit:
        return load_fit(self.analysis)


def new_secret() -> str:
    return secrets.token_hex(24)


def digest_of(secret: str) -> str:
    """The hash that is stored for a secret. A plain one is enough, since the secrets are random and long."""
    return hashlib.sha256(secret.encode()).hexdigest()


def browser_secret(request: HttpRequest) -> str:
    """This browser's secret, or a new one that `remember_browser` will hand to it."""
    if not request.COOKIES.get(OWNER_COOKIE):
        request.COOKIES[OWNER_COOKIE] = new_secret()
    return request.COOKIES[OWNER_COOKIE]


def browser_digest(request: HttpRequest) -> str:
    return digest_of(browser_secret(request))


def remember_browser(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    response.set_cookie(
        OWNER_COOKIE,
        browser_secret(request),
        max_age=OWNER_COOKIE_DAYS * 24 * 3600,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def open_with_secret(analysis_id: str, secret: str | None, *, even_withdrawn: bool = False) -> Opened:
    if not ID_PATTERN.fullmatch(analysis_id):
        raise not_found()
    try:
        analysis = Analysis.objects.select_related("source").get(pk=analysis_id)
    except Analysis.DoesNotExist:
        raise deleted() if Tombstone.objects.filter(pk=analysis_id).exists() else not_found() from None
    if analysis.source.withdrawn and not even_withdrawn:
        raise withdrawn()
    return Opened(analysis, secret is not None and analysis.keys.filter(digest=digest_of(secret)).exists())


def is_preview(request: HttpRequest) -> bool:
    """Whether the owner has asked, with `?as=viewer`, to see exactly what others do."""
    return request.GET.get("as") == "viewer"


def preview_context(request: HttpRequest) -> dict[str, str]:
    """For every template: what a link must carry for the preview to last."""
    return {"as_viewer": "?as=viewer" if is_preview(request) else ""}


def open_analysis(request: HttpRequest, analysis_id: str) -> Opened:
    secret = None if is_preview(request) else request.COOKIES.get(OWNER_COOKIE)
    return _noted(request, open_with_secret(analysis_id, secret))


def open_owned(request: HttpRequest, analysis_id: str, *, even_withdrawn: bool = False) -> Opened:
    """Opens an analysis that this browser owns. Someone else's is a 404."""
    opened = open_with_secret(analysis_id, request.COOKIES.get(OWNER_COOKIE), even_withdrawn=even_withdrawn)
    if not opened.is_owner:
        raise not_found()
    return _noted(request, opened)


def bearer_token(request: HttpRequest) -> str | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def open_for_api(request: HttpRequest, analysis_id: str, *, as_owner: bool = False) -> Opened:
    """Opens an analysis by its bearer token. A wrong one may read, but may not quietly make a viewer's copy."""
    secret = bearer_token(request)
    opened = open_with_secret(analysis_id, secret, even_withdrawn=as_owner and request.method == "DELETE")
    if as_owner and secret is None:
        raise Denied(401, "token_needed", "Send this analysis's edit_token as “Authorization: Bearer <edit_token>”.")
    if secret is not None and not opened.is_owner and (as_owner or request.method != "GET"):
        raise Denied(403, "wrong_token", "That is not this analysis's edit_token.")
    return _noted(request, opened)


def _noted(request: HttpRequest, opened: Opened) -> Opened:
    request.META.setdefault(_OPENED, []).append(opened.analysis)
    return opened


def removed_meanwhile(request: HttpRequest) -> Denied | None:
    """Whether what a failed request was reading has been deleted or erased under it. Readers take no lock."""
    opened: list[Analysis] = request.META.get(_OPENED, [])
    ids = [*ID_PATTERN.findall(request.path), *(analysis.pk for analysis in opened)]
    if ids and Tombstone.objects.filter(pk__in=ids).exists():
        return deleted()
    for dataset in (analysis.dataset for analysis in opened):
        if Dataset.objects.filter(pk=dataset.pk).values_list("outline", flat=True).first() != dataset.outline:
            return erased()
    return None


def open_draft(request: HttpRequest, source_id: str) -> Source:
    """An upload that raised a question. It stays open to its owner once answered, for Back and for a double click."""
    digest = browser_digest(request)
    source = Source.objects.filter(pk=source_id).first() if ID_PATTERN.fullmatch(source_id) else None
    if source is None or not (source.draft_digest == digest or source.analyses.filter(keys__digest=digest).exists()):
        raise Denied(404, "not_found", "This upload is no longer waiting. If you finished it, it is in My analyses.")
    if source.withdrawn:
        raise withdrawn()
    return source
