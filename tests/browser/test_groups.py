"""A line for each group, in a browser."""

from playwright.sync_api import expect

from tests.api.test_groups_api import TEETH
from tests.browser.test_charts import PHONE, SCATTER


def test_the_key_switches_a_whole_group_before_and_after_plotly(new_page, assert_accessible):
    page = new_page(**PHONE)
    fields = {"text": TEETH, "y": "len", "x": "dose", "by": "supp"}
    page.goto(page.request.post("/api/analyses/", form=fields).json()["url"])
    assert_accessible(page)
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    chart = page.locator(f"#result {SCATTER}")
    chart.get_by_role("button", name="VC").tap()
    expect(chart.locator("[data-layer$='-1']:not([hidden])")).to_have_count(0)
    chart.locator(".chart-plot").tap(position={"x": 2, "y": 2})
    expect(chart.locator(".point")).to_have_count(30, timeout=30_000)
    chart.get_by_role("button", name="VC").tap()
    expect(chart.locator(".point")).to_have_count(60)
    expect(chart.locator(".traceline-1")).to_have_count(1)
