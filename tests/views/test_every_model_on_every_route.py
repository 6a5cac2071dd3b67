"""Each kind of model on the routes that take any analysis: it works or is refused, and shows a viewer nothing more."""

import csv
import io
import random
import re

import pytest
from django.test import Client

from tests.admin.desk import new_reviewer, page_of
from tests.web.forms import press
from tests.web.site import id_of, made, upload, words_of

pytestmark = pytest.mark.django_db

X, Y, GROUP = '<u>x"%{x}', "=1+1'y", "@g<u>"
PRIVATE = re.compile(r"SECRET|31\.97531|8642001")
MODELS = {
    "expressions": {"y": f"`{Y}`^2", "x": f"`{X}`/z"},
    "interaction": {"x": [X, GROUP], "interact": f"`{X}`:`{GROUP}`"},
    "time of day": {"x": "clock", "weights": "z", "weights_are": "weights"},
    "york": {"y": "measured", "uncertainty": f"{X}=0.2"},
    "curve with bars": {"y": "measured", "curve": "michaelis_menten"},
    "equation": {"equation": f"a+b*`{X}`"},
    "groups of dates": {"x": "day", "by": GROUP, "weights": "z", "weights_are": "weights"},
    "several curves": {"y": [Y, "other"], "curve": "power"},
}
OPEN_PAGES = ["", "options/", "look/", "charts/scatter/?axes=log_xy&show_equation=1", "regression.py", "regression.R"]
DOWNLOADS = ["data.csv", "data.csv?columns=all", "left-out.csv", "predict/?do=source%3Dblank%26download%3Dcsv"]
FOR_A_PLAIN_LINE = ["work/", "homework/", "live/"]
FOR_SOME = ["curves/", "calibration/", "additions/"]


def table():
    """Row 7 has no y, and the last row is for the filter to remove."""
    draw, text = random.Random(1), io.StringIO()
    rows = [[X, Y, "z", GROUP, "other", "measured", "clock", "day", "site", "SECRET note", "SECRET figure"]]
    for x in range(1, 15):
        y = round(50 * x / (6 + x) + draw.gauss(0, 1) + x % 2, 2)
        ys = ["" if x == 7 else y, round(draw.uniform(1, 9), 1), ["<u>a", "=2+2"][x % 2], round(y * 1.2 + x % 3, 2)]
        measured = "" if x == 7 else f"{y} ± 0.{draw.randint(55, 99)}"
        rows.append([x, *ys, measured, f"{x + 3:02}:15", f"2024-03-{x:02}", "in", f"SECRET{x}", 8642001 + x % 2])
    rows.append([7, 31.97531, 3, "<u>a", 31.97531, "31.97531 ± 0.5", "22:00", "2024-03-20", "SECRET", "SECRET", 1])
    csv.writer(text).writerows(rows)
    return text.getvalue()


def seen(client, path, statuses=(200,)):
    response = client.get(path)
    text = response.getvalue().decode("utf-8-sig")
    assert response.status_code in statuses, path
    assert not PRIVATE.search(text), path
    assert "html" not in response["Content-Type"] or "<u>" not in text, path
    return text


def terms_of(answer):
    return [figure for term in answer["terms"] for figure in (term["estimate"], term["std_error"])]


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_a_model_on_every_route(client, model):
    url = upload(client, table(), "SECRET.csv", **{"y": Y, "x": X, "filter": "site=in", "exclude": "3", **model})
    viewer, api = Client(), f"/api/analyses/{id_of(url)}/"

    def terms_at(address):
        return terms_of(viewer.get(f"/api/analyses/{id_of(address)}/").json())

    for path in OPEN_PAGES:
        seen(viewer, url + path)
    for path in FOR_A_PLAIN_LINE:
        seen(viewer, url + path, (422,))
    for path in FOR_SOME:
        seen(viewer, url + path, (200, 422))
    for path in DOWNLOADS:
        cells = [cell for row in csv.reader(io.StringIO(seen(viewer, url + path))) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@"))], path
    seen(viewer, f"{api}columns/")

    copy = made(viewer.post(f"{url}refit/", {"title": "A copy"}))
    seen(viewer, f"{copy}data.csv?columns=all")
    seen(viewer, f"/compare/?m={id_of(url)}&m={id_of(copy)}")
    same = pytest.approx(terms_at(url), rel=1e-7)
    assert terms_at(copy) == same
    assert terms_of(viewer.post("/api/analyses/", {"like": id_of(url), "text": table(), "exclude": "3"}).json()) == same
    assert terms_at(made(press(client, client.get(f"{url}edit-data/"), "Fit typed data"))) == same

    made(client.post(f"{url}erase/"))
    desk = Client()
    desk.force_login(new_reviewer(), "django.contrib.auth.backends.ModelBackend")
    assert "Verified again: no differences" in words_of(desk.post(page_of(url), {"decision": "verify"}))
