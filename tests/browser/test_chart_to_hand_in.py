"""An Arrhenius plot, from temperatures in °C to a saved image."""

import math
import struct
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from playwright.sync_api import expect

from tests.browser.test_charts import PHONE, SCATTER
from tests.browser.test_ready_charts import PLACES

RATES = "T,k\n" + "".join(
    f"{t},{4e9 * math.exp(-8000 / (t + 273.15)) * error:.4g}\n"
    for t, error in zip((20, 30, 40, 50, 60), (1.04, 0.95, 1.02, 1.03, 0.97), strict=True)
)
TITLE = "The rate of the reaction of <b>thiosulfate</b> with acid at five temperatures, " * 2 + "and its end"


def arrhenius(page):
    fields = {"text": RATES, "y": "ln(k)", "x": "1/(T + 273.15)"}
    return page.request.post("/api/analyses/", form=fields).json()["url"]


def test_the_saved_image_is_light_and_has_all_that_was_typed(new_page, assert_accessible):
    page = new_page(color_scheme="dark")
    page.goto(arrhenius(page))
    page.get_by_role("link", name="Make a chart to hand in").click()
    page.get_by_label("Show the equation and R²").check()
    page.get_by_label("Title", exact=True).fill(TITLE)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as SVG").click()
    image = ElementTree.parse(saved.value.path()).getroot()
    title = image.find(".//*[@class='gtitle']")
    assert len(title) > 1
    assert " ".join("".join(line.itertext()) for line in title) == TITLE
    assert "fill: rgb(31, 35, 40)" in title.get("style")
    assert "R² = 0.99" in "".join(image.itertext())
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as PNG").click()
    assert struct.unpack(">I", Path(saved.value.path()).read_bytes()[16:20]) == (2700,)
    assert_accessible(page)
    page.locator("#to-result").click()
    expect(page.locator(f"#result {SCATTER} .chart-title")).to_have_text(TITLE)


def test_log_axes_and_the_equation_stay_put_when_plotly_takes_over(new_page):
    page = new_page(**PHONE)
    page.goto(f"{arrhenius(page)}charts/scatter/?axes=log_xy&show_equation=1&x_min=10")
    page.evaluate("() => document.fonts.ready")
    plot = page.locator(".chart-plot")
    ready = plot.evaluate(PLACES.replace('"text"', '"text:not(.ready > g text)"'))
    corner = plot.locator(".ready > g text").first.bounding_box()
    plot.tap(position={"x": 2, "y": 2})
    expect(plot.locator(".point")).to_have_count(5, timeout=30_000)
    live = plot.evaluate(PLACES.replace('"text"', '"text:not(.annotation-text)"'))
    assert [label[0] for label in live["labels"]] == [label[0] for label in ready["labels"]]
    assert np.allclose(live["points"], ready["points"], atol=1)
    moved = plot.locator(".annotation-text").bounding_box()
    assert np.allclose([moved["x"], moved["y"]], [corner["x"], corner["y"]], atol=1.5)
