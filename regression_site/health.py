"""What a load balancer asks."""

from django.db import Error
from django.http import HttpRequest, HttpResponse

from analyses.models import Analysis


def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Analysis.objects.exists()
    except Error:
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")
