from django.urls import include, path

from analyses.api import api
from analyses.views import calibration, exports, home, manage, model_options, reading, results, sums, worksheet

one_analysis = [
    path("", results.permalink, name="analysis"),
    path("refit/", results.refit, name="refit"),
    path("options/", model_options.model_options, name="model_options"),
    path("reading/", reading.reading, name="reading"),
    path("edit-data/", home.edit_data, name="edit_data"),
    path("rename/", manage.rename, name="rename"),
    path("delete/", manage.delete, name="delete"),
    path("erase/", manage.erase, name="erase"),
    path("edit-link/", manage.edit_link, name="edit_link"),
    path("own/<str:token>/", manage.claim, name="claim"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("upload/<str:source_id>/", reading.draft, name="draft"),
    path("mine/", manage.mine, name="mine"),
    path("mine/forget/", manage.forget, name="forget"),
    path("a/<str:analysis_id>/", include(one_analysis)),
    path("", include(calibration)),
    path("", include(exports)),
    path("", include(sums)),
    path("", include(worksheet)),
    path("api/", api.urls),
]
