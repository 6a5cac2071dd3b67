"""An analysis's data, for programs."""

from django.http import HttpRequest, HttpResponseBase
from ninja import Router

from analyses.services.access import open_for_api
from analyses.web.downloads import data_download

router = Router(tags=["exports"])
CSV_ANSWER = {"responses": {200: {"description": "OK", "content": {"text/csv": {"schema": {"type": "string"}}}}}}


@router.get("/{analysis_id}/data.csv", url_name="api_data_csv", summary="Download the data", openapi_extra=CSV_ANSWER)
def data_csv(request: HttpRequest, analysis_id: str) -> HttpResponseBase:
    """The used columns of the used rows, with each row's number, fitted value and residual."""
    return data_download(open_for_api(request, analysis_id))
