"""The site's addresses. Nearly all are in analyses/urls.py."""

from django.contrib import admin
from django.urls import include, path

from regression_site.health import healthz

admin.autodiscover()

urlpatterns = [
    path("admin/", admin.site.urls),
    path("healthz", healthz),
    path("", include("analyses.urls")),
]

handler400 = "analyses.web.problems.bad_request"
