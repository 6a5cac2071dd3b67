import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.report.fits import AWKWARD_NAMES, CLASSROOM_A, csv_of

SCATTER = '[data-chart="scatter"]'
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def open_result(page, columns=CLASSROOM_A):
    x, y = columns
    made = page.request.post("/api/analyses/", form={"text": csv_of(columns), "x": "#1", "y": "#2"}).json()
    assert (made["x"], made["y"]) == ([x], y)
    page.goto(made["url"])
    if page.evaluate("() => navigator.maxTouchPoints"):
        page.locator(f"{SCATTER} .ready").tap(position={"x": 2, "y": 2})
    expect(page.locator(f"{SCATTER} [data-drawn]")).to_be_visible(timeout=30_000)


def middle_of_point(page, position):
    page.locator(SCATTER).scroll_into_view_if_needed()
    box = page.locator(f"{SCATTER} .point").nth(position).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_text_is_there_before_plotly_is(page):
    held = []
    page.route("**/plotly*.js", lambda route: held.append(route))
    made = page.request.post("/api/analyses/", form={"text": csv_of(CLASSROOM_A)}).json()
    with page.expect_request("**/plotly*.js"):
        page.goto(made["url"], wait_until="domcontentloaded")
    expect(page.get_by_text("goes with a rise of 1.923")).to_be_visible()
    assert page.locator("[data-drawn]").count() == 0
    held[0].continue_()
    expect(page.locator(f"{SCATTER} [data-drawn]")).to_be_visible(timeout=30_000)


def test_plotly_loads_on_the_home_page_and_charts_that_leave_are_purged(page):
    page.goto("/")
    page.wait_for_function("() => window.Plotly")
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": csv_of(CLASSROOM_A).encode()}
    page.set_input_files("input[type=file]", file)
    plot = page.wait_for_selector(f"{SCATTER} [data-drawn]")
    assert plot.evaluate("plot => plot.data.length") == 4
    page.get_by_role("link", name="My analyses").first.click()
    page.wait_for_function("plot => !plot.isConnected && !plot.data", arg=plot)
    page.go_back()
    expect(page.locator(f"{SCATTER} .point")).to_have_count(5)


@pytest.mark.parametrize("names", [AWKWARD_NAMES[:2], AWKWARD_NAMES[2:4]])
def test_names_stay_text_on_axes_in_hover_and_in_downloads(page, names):
    open_result(page, dict(zip(names, CLASSROOM_A.values(), strict=True)))
    assert [page.locator(f"{SCATTER} .{axis}title").text_content() for axis in "xy"] == list(names)
    page.mouse.move(*middle_of_point(page, 2))
    expect(page.locator(".hovertext")).to_have_text(f"Row 3{names[0]}: 5{names[1]}: 95")
    page.locator(".chart-downloads summary").first.click()
    with page.expect_download() as saved:
        page.locator(SCATTER).get_by_role("button", name="SVG").click()
    title = page.evaluate(
        "svg => new DOMParser().parseFromString(svg, 'image/svg+xml').querySelector('.gtitle').textContent",
        Path(saved.value.path()).read_text(),
    )
    assert title == f"{names[1]} against {names[0]}"


def test_a_chart_downloads_as_png_and_a_click_names_the_row(page):
    open_result(page)
    page.locator(".chart-downloads summary").first.click()
    with page.expect_download() as saved:
        page.locator(SCATTER).get_by_role("button", name="PNG").click()
    assert saved.value.suggested_filename == "scatter.png"
    assert Path(saved.value.path()).read_bytes().startswith(b"\x89PNG")
    page.mouse.move(*middle_of_point(page, 3))
    expect(page.locator(".hovertext")).to_be_visible()
    page.mouse.click(*middle_of_point(page, 3))
    expect(page.get_by_role("heading", name="Leave out row 4?")).to_be_visible()


def test_a_folded_chart_is_fetched_when_opened(page):
    open_result(page)
    qq = page.locator('[data-chart="qq"]')
    assert qq.locator("[data-drawn]").count() == 0
    page.locator("details", has=qq).locator("summary").first.click()
    expect(qq.locator(".point")).to_have_count(5)
    expect(qq.locator(".chart-plot")).to_have_accessible_name(re.compile("Normal Q-Q plot, for 5 rows"))


def test_colours_follow_the_theme(page):
    open_result(page)
    point = page.locator(f"{SCATTER} .point").first
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        expect(point).to_have_css("fill", page.evaluate("() => getComputedStyle(document.body).color"))


def test_squared_residuals_are_true_squares_at_any_width(page):
    open_result(page)
    toggle = page.locator("button[data-squares]").first
    toggle.dispatch_event("click")
    expect(page.locator(f"{SCATTER} .tracesquares")).to_be_in_viewport()
    for width in (1280, 500):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function(
            "css => (plot => plot.layout.width === plot.clientWidth)(document.querySelector(css))",
            arg=f"{SCATTER} .chart-plot",
        )
        outline = page.locator(f"{SCATTER} .tracesquares .js-fill").get_attribute("d")
        corners = [np.array(re.findall(r"-?[\d.]+", square), float).reshape(-1, 2) for square in outline.split("M")[1:]]
        widths, heights = np.array([np.ptp(square, axis=0) for square in corners]).T
        assert widths == pytest.approx(heights, abs=0.25)
        assert heights / heights[0] == pytest.approx(np.array([107, 63, 143, 102, 3]) / 107, abs=0.01)
    toggle.dispatch_event("click")
    expect(page.locator(f"{SCATTER} .tracesquares")).to_have_count(0)


def test_on_a_phone_a_drag_across_the_chart_scrolls_the_page(new_page):
    page = new_page(**PHONE)
    open_result(page)
    x, y = middle_of_point(page, 1)
    before = page.evaluate("() => scrollY")
    finger = page.context.new_cdp_session(page)
    for rise in range(0, 140, 20):
        touch = {"type": "touchMove" if rise else "touchStart", "touchPoints": [{"x": x, "y": y - rise}]}
        finger.send("Input.dispatchTouchEvent", touch)
    page.wait_for_function("before => scrollY > before + 50", arg=before)
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_copy_buttons_give_text_and_tables_that_paste_safely(new_page):
    page = new_page(permissions=["clipboard-read"])
    open_result(page, {"=1+1": [1e-9, 2e-9, 4e-9], "<b>x</b>": [-1, -2, -3]})
    read = "async type => (await (await navigator.clipboard.read())[0].getType(type)).text()"
    page.get_by_role("button", name="Copy the link").click()
    expect(page.locator("#status")).to_have_text("Copied.")
    assert page.evaluate(read, "text/plain") == page.url
    page.get_by_role("button", name="Copy the data table").click()
    header, first, *_ = (line.split("\t") for line in page.evaluate(read, "text/plain").splitlines())
    assert header[1:3] == ["'=1+1", "<b>x</b>"]
    assert list(map(float, first[:3])) == [1, 1e-9, -1]
    assert re.search(r"<table.*>=1\+1</th>.*>&lt;b&gt;x&lt;/b&gt;</th>", page.evaluate(read, "text/html"))
