from django.urls import include, path

from analyses.api import api
from analyses.views import (
    calibration,
    calibration_additions,
    calibration_batches,
    calibration_run,
    curves,
    exports,
    home,
    manage,
    model_options,
    reading,
    results,
    sums,
    worksheet,
)
from analyses.views.homework import setting as homework_setting

one_analysis = [
    path("", results.permalink, name="analysis"),
    path("refit/", results.refit, name="refit"),
    path("options/", model_options.model_options, name="model_options"),
    path("curves/", curves.choose_curve, name="choose_curve"),
    path("reading/", reading.reading, name="reading"),
    path("edit-data/", home.edit_data, name="edit_data"),
    path("rename/", manage.rename, name="rename"),
    path("delete/", manage.delete, name="delete"),
    path("erase/", manage.erase, name="erase"),
    path("edit-link/", manage.edit_link, name="edit_link"),
    path("revoke/", manage.revoke, name="revoke"),
    path("own/<str:token>/", manage.claim, name="claim"),
    path("homework/", homework_setting.new, name="set_homework"),
    path("work/", worksheet.worksheet, name="worksheet"),
    path("calibration/", calibration.calibration, name="calibration"),
    path("calibration/<str:batch_id>/", calibration_batches.batch, name="batch"),
    path("calibration/<str:batch_id>/unknowns.csv", calibration_batches.batch, {"as_csv": True}, name="batch_csv"),
    path("calibration/<str:batch_id>/delete/", calibration_batches.remove_batch, name="delete_batch"),
    path("run/", calibration_run.run, name="run"),
    path("additions/", calibration_additions.additions, name="additions"),
    path("data-table/", results.data_table, name="data_table"),
    path("data.csv", exports.data_csv, name="data_csv"),
    path("left-out.csv", exports.left_out_csv, name="left_out_csv"),
    path("regression.py", exports.script, {"name": "regression.py"}, name="python_script"),
    path("regression.R", exports.script, {"name": "regression.R"}, name="r_script"),
    path("charts/<str:name>/", results.one_chart, name="chart_page"),
    path("charts/<str:name>.json", exports.chart_json, name="chart"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("upload/<str:source_id>/", reading.draft, name="draft"),
    path("mine/", manage.mine, name="mine"),
    path("mine/forget/", manage.forget, name="forget"),
    path("a/<str:analysis_id>/", include(one_analysis)),
    path("h/<str:homework_id>/", include("analyses.views.homework.urls")),
    path("sums/", sums.sums, name="sums"),
    path("api/", api.urls),
]
