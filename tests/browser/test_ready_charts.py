"""The charts that the server draws, and their handover to plotly.js."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_charts import PHONE, SCATTER
from tests.report.fits import CLASSROOM_A, csv_of

# Where each label is, and each point: those of the ready drawing are the ends of strokes.
PLACES = """plot => {
  const middle = each => (box => [box.x + box.width / 2, box.y + box.height / 2])(each.getBoundingClientRect());
  const dot = path => (({x, y}) => [x, y])(path.getPointAtLength(0).matrixTransform(path.getScreenCTM()));
  return {
    labels: [...plot.querySelectorAll("text")].map(text => [text.textContent, ...middle(text)]).sort(),
    points: [...[...plot.querySelectorAll(".dots path")].map(dot), ...[...plot.querySelectorAll(".point")].map(middle)],
  };
}"""


def open_link(page, text=None, **fields):
    fields = {"text": text or csv_of(CLASSROOM_A), "x": "#1", "y": "#2", **fields}
    page.goto(page.request.post("/api/analyses/", form=fields).json()["url"])
    page.evaluate("() => document.fonts.ready")
    return page.locator(f"{SCATTER} .chart-plot")


@pytest.mark.parametrize("width", [360, 1280])
def test_a_phone_fetches_plotly_only_at_a_tap_and_then_nothing_moves(new_page, width):
    page, fetched = new_page(**PHONE | {"viewport": {"width": width, "height": 740}}), []
    page.on("request", lambda request: fetched.append(request.url))
    plot = open_link(page)
    page.wait_for_load_state("networkidle")
    expect(page.locator("#equation")).to_be_in_viewport(ratio=1)
    expect(plot).to_be_in_viewport(ratio=1)
    assert not [url for url in fetched if "plotly" in url]
    ready = plot.evaluate(PLACES)
    plot.tap(position={"x": 2, "y": 2})
    expect(plot.locator(".point")).to_have_count(5, timeout=30_000)
    live = plot.evaluate(PLACES)
    assert [label[0] for label in live["labels"]] == [label[0] for label in ready["labels"]]
    assert np.array([label[1:] for label in live["labels"]]) == pytest.approx(
        np.array([label[1:] for label in ready["labels"]]), abs=1
    )
    assert np.array(live["points"]) == pytest.approx(np.array(ready["points"]), abs=1)


def test_the_key_and_the_points_work_before_plotly_has_come(new_page):
    page, held = new_page(**PHONE), []
    page.route("**/plotly*.js", lambda route: held.append(route))
    plot = open_link(page)
    page.locator(SCATTER).get_by_role("button", name="95% confidence band").tap()
    expect(plot.locator("[data-layer=confidence]")).to_be_hidden()
    with page.expect_request("**/plotly*.js"):
        page.touchscreen.tap(*plot.evaluate(PLACES)["points"][3])
    expect(page.get_by_role("heading", name="Leave out row 4?")).to_be_visible()
    page.get_by_role("button", name="Cancel").tap()
    held[0].continue_()
    expect(plot.locator(".point")).to_have_count(5, timeout=30_000)
    expect(plot.locator(".traceconfidence")).to_have_count(0)
    page.locator(SCATTER).get_by_role("button", name="95% confidence band").tap()
    expect(plot.locator(".traceconfidence")).to_have_count(1)


def test_zooming_out_shows_a_far_row_and_zooming_in_gets_its_own_ticks(page):
    plot = open_link(page, f"{csv_of(CLASSROOM_A).strip()}\n6,900", exclude="6")
    expect(plot).to_have_attribute("data-drawn", "", timeout=30_000)
    everything = page.locator(SCATTER).get_by_role("button", name="Zoom out")
    everything.click()
    expect(plot.locator(".ytick").last).to_have_text("800")
    everything.click()
    expect(plot.locator(".ytick").last).to_have_text(re.compile("^1[01]0$"))
    box = plot.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 110, box["y"] + 110, steps=3)
    page.mouse.up()
    expect(plot.locator(".xtick").filter(has_text=".").first).to_be_visible()
    page.mouse.dblclick(box["x"] + 20, box["y"] + 20, delay=30)
    expect(plot.locator(".xtick")).to_have_text(list("2345678"))


def test_without_scripts_the_charts_and_steps_are_there(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(page.request.post("/api/analyses/", form={"text": csv_of(CLASSROOM_A)}).json()["url"])
    for name in ("scatter", "residuals"):
        expect(page.locator(f".answer [data-chart={name}] svg text").first).to_be_visible()
    expect(page.locator("#step-slope")).to_be_visible()


def test_no_table_clips_p_or_an_interval_on_a_phone(new_page):
    page = new_page(**PHONE)
    open_link(page, "concentration,y\n1,1000001.5\n2,2000000\n3,3000004\n4,4000001\n5,5000002\n")
    page.evaluate("() => document.querySelectorAll('#figures details').forEach(fold => { fold.open = true })")
    overflows = page.locator("#figures .scroll").evaluate_all("all => all.map(e => e.scrollWidth - e.clientWidth)")
    assert overflows == [0, 0, 0]
    page.locator("#share").scroll_into_view_if_needed()
    expect(page.get_by_role("navigation", name="On this page")).to_be_in_viewport(ratio=1)


def test_copy_takes_every_row_and_has_a_selection_to_copy(new_page):
    page = new_page(permissions=["clipboard-read"], has_touch=True)
    open_link(page, csv_of({"x": range(45), "y": [x % 7 for x in range(45)]}))
    page.evaluate("() => addEventListener('copy', ({target}) => { window.selected = target.selectionEnd })")
    page.get_by_role("button", name="Copy the data table").click()
    expect(page.locator("#status")).to_have_text("Table copied: 45 rows.")
    lines = page.evaluate("() => navigator.clipboard.readText()").splitlines()
    assert [line.split("\t")[:2] for line in lines[1:]] == [[str(x + 1), str(x)] for x in range(45)]
    assert page.evaluate("() => window.selected") == 1
    expect(page.get_by_role("button", name="Copy the data table")).to_be_focused()


def test_the_admins_theme_button_recolours_the_charts(page, admin_user):
    made = page.request.post("/api/analyses/", form={"text": csv_of(CLASSROOM_A)}).json()
    page.goto(f"/admin/analyses/analysis/{made['id']}/change/")
    page.fill("[name=username]", admin_user.username)
    page.fill("[name=password]", "password")
    page.keyboard.press("Enter")
    point, fills = page.locator(f"{SCATTER} .point").first, set()
    for _ in range(2):
        page.locator(".theme-toggle").click()
        fills.add(ink := page.evaluate("() => getComputedStyle(document.body).color"))
        expect(point).to_have_css("fill", ink, timeout=30_000)
    assert len(fills) == 2
