"""An analysis's data, for programs."""

from django.http import HttpRequest, HttpResponseBase
from ninja import Router

from analyses.api.parameters import from_form, query_parameters
from analyses.options import RequestOption
from analyses.services.access import open_for_api
from analyses.web.downloads import data_download, full_download
from analyses.web.looking import ViewForm

router = Router(tags=["exports"])
CSV_ANSWER = {"responses": {200: {"description": "OK", "content": {"text/csv": {"schema": {"type": "string"}}}}}}


_COLUMNS = RequestOption(
    "columns", "all, with the bearer token: every row and column, with intervals and influence.", words=("all",)
)
_WIDER = query_parameters(_COLUMNS, *from_form(ViewForm, "confidence"))


@router.get(
    "/{analysis_id}/data.csv", url_name="api_data_csv", summary="Download the data", openapi_extra=CSV_ANSWER | _WIDER
)
def data_csv(request: HttpRequest, analysis_id: str) -> HttpResponseBase:
    """The used columns of the used rows, with each row's number, fitted value and residual."""
    if _COLUMNS.word_sent(dict(request.GET.lists())) == "all":
        opened = open_for_api(request, analysis_id, as_owner=True)
        return full_download(opened, ViewForm(request.GET).view_or_refusal().confidence)
    return data_download(open_for_api(request, analysis_id))
