from django.contrib import admin
from django.urls import include, path

from analyses.views.help_pages import help_page
from regression_site.health import healthz

admin.autodiscover()

urlpatterns = [
    path("admin/", admin.site.urls),
    path("healthz", healthz),
    path("help/", help_page, name="help"),
    path("help/<path:name>/", help_page, name="help_page"),
    path("", include("analyses.urls")),
]

handler400 = "analyses.web.problems.bad_request"
