"""Revoking a token that has got out."""

from django.http import HttpRequest
from django.urls import reverse
from ninja import Field, Router, Schema

from analyses.api.schemas import REFUSALS
from analyses.services.access import bearer_token, digest_of, open_for_api
from analyses.services.ownership import replace_token

router = Router(tags=["analyses"])


class TokenOut(Schema):
    edit_token: str = Field(description="Shown only here. It takes the place of the one that was sent.")
    edit_url: str = Field(description="Makes the browser that opens it an owner")


@router.post("/{analysis_id}/revoke/", response={200: TokenOut, **REFUSALS}, url_name="api_revoke")
def revoke_edit_links(request: HttpRequest, analysis_id: str) -> dict[str, str]:
    """Replaces the token sent as `Authorization: Bearer <edit_token>`, and ends every edit link to the same data."""
    analysis = open_for_api(request, analysis_id, as_owner=True).analysis
    token = replace_token(analysis=analysis, digest=digest_of(bearer_token(request) or ""))
    return {"edit_token": token, "edit_url": request.build_absolute_uri(reverse("claim", args=[analysis.pk, token]))}
