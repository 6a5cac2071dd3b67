import pytest
from playwright.sync_api import expect

from tests.browser.network import Network

STANDARDS = "Konzentration;Fläche\n0;0,1\n1;10,2\n2;19,7\n5;50,9\n10;99\n50;507\n100;985\n500;4890\n1000;10240\n"
ONE_FAILS = "dose,area\n10,101\n20,199\n30,400\n40,402\n50,499\n60,601\n70,700\n"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def open_with(page, text):
    page.goto("/?next=calibration")
    page.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": text.encode()})


def cell(page, row, column):
    return page.locator(f'#unknowns-grid input[data-row="{row}"][data-column="{column}"]')


def paste(page, text):
    cell(page, 1, 0).evaluate(
        """(input, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )


def says(page, words):
    expect(page.locator("main").get_by_text(words).first).to_be_visible()


def result(page, name):
    return page.locator("table.unknowns tr", has_text=name)


def click_point(page, chart, row):
    """Where plotly.js has drawn it."""
    chart.scroll_into_view_if_needed()
    plot = chart.locator(".chart-plot[data-drawn]")
    x, y = plot.evaluate(
        """(plot, row) => {
          const trace = plot.data.find((each) => each.customdata?.includes(row)), at = trace.customdata.indexOf(row);
          const { xaxis, yaxis } = plot._fullLayout, { left, top } = plot.getBoundingClientRect();
          return [left + xaxis._offset + xaxis.d2p(trace.x[at]), top + yaxis._offset + yaxis.d2p(trace.y[at])];
        }""",
        row,
    )
    page.mouse.move(x, y)
    expect(chart.locator(".hovertext")).to_be_visible()
    page.mouse.click(x, y)


def test_from_an_instrument_export_to_a_saved_batch_on_a_phone(new_page, assert_accessible):
    page = new_page(**PHONE)
    open_with(page, STANDARDS)
    says(page, "do not read back within 15%")
    page.get_by_role("button", name="Weight by 1/x²").click()
    says(page, "All 8 standards read back")

    paste(page, "Fluss\t250,5\t249,5\nSee\tzwölf")
    page.click("#measure")
    expect(page.locator("#unknowns-error")).to_be_focused()
    cell(page, 2, 1).fill("20000")
    page.click("#measure")
    expect(result(page, "See")).to_contain_text("Above range")
    page.fill("#limit", "1")
    page.press("#limit", "Enter")
    says(page, "within 1%")
    assert_accessible(page)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360

    cell(page, 1, 0).fill("Bach")
    says(page, "The grid has changed")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download (CSV)").click()
    assert "Bach" in download.value.path().read_text("utf-8-sig")
    page.fill("#run-name", "Dienstag")
    page.get_by_role("button", name="Save the batch").click()
    expect(page.get_by_role("heading", name="Dienstag")).to_be_visible()
    expect(result(page, "Bach")).to_be_visible()
    says(page, "within 1%")
    assert_accessible(page)
    page.go_back()
    expect(cell(page, 1, 0)).to_have_value("Bach")


def test_an_unclear_paste_lands_in_the_grid_with_a_role_to_choose_for_each_column(page):
    open_with(page, "c,area\n10,15000\n100,150100\n200,299800\n300,450050\n")
    paste(page, "River, 45210, 45890\nOutfall, 310500, 308900, 10")
    expect(page.locator("#unknowns-error")).to_contain_text("It is not clear")
    expect(cell(page, 2, 3)).to_have_value("10")
    page.get_by_label("What column 4 holds").select_option("Dilution")
    page.click("#measure")
    expect(result(page, "Outfall")).to_contain_text("2065")
    expect(page.get_by_label("What column 2 holds").locator(":checked")).to_have_text("Signal (auto)")
    page.get_by_role("button", name="Remove column 2").click()
    expect(page.get_by_label("What column 3 holds")).to_have_value("dilution")
    paste(page, "Weir\t45210\t45890\nFord\t31050\t30890")
    expect(page.get_by_label("What column 3 holds")).to_have_value("")


@pytest.mark.parametrize("on_a_phone", [True, False])
def test_a_failing_standard_is_left_out_and_put_back_and_the_unknowns_stay(new_page, on_a_phone):
    page = new_page(**PHONE) if on_a_phone else new_page()
    open_with(page, ONE_FAILS)
    cell(page, 1, 0).fill("450")
    if on_a_phone:
        page.get_by_role("button", name="Leave out row 3").tap()
    else:
        click_point(page, page.locator(".chart"), 3)
        page.get_by_label("Reason").fill("bubble")
        page.keyboard.press("Enter")
        says(page, "“bubble”")
    says(page, "All 6 standards read back")
    expect(result(page, "Unknown 1")).to_contain_text("44.9")
    page.get_by_role("button", name="Put back row 3").click()
    says(page, "standards do")
    page.locator("#curve").select_option("origin")
    says(page, "(uncentred)")
    page.get_by_role("button", name="Swap them").click()
    expect(page.get_by_role("button", name="Find area")).to_be_visible()
    expect(cell(page, 1, 0)).to_have_value("450")


def test_a_run_with_an_internal_standard_from_its_file_to_a_saved_report(page, assert_accessible):
    page.goto("/?next=calibration")
    page.get_by_role("button", name="Two analytes").click()
    says(page, "Signals: “Area/IS”")
    page.fill("#analyst", "RK")
    second = page.locator("#analyte-2")
    second.get_by_label("Weights").select_option("1/x^2")
    expect(second).to_contain_text("weighted by 1/x²")
    click_point(page, second.locator(".chart"), 12)
    page.locator("#point .primary").click()
    expect(second).to_contain_text("6 rows")
    page.reload()
    expect(page.locator("#analyte-1")).to_contain_text("7 rows, unweighted")
    assert_accessible(page)
    page.get_by_role("button", name="Save the run").click()
    says(page, "Saved")
    expect(second).to_contain_text("6 rows, weighted by 1/x²")
    expect(page.locator(".particulars")).to_contain_text("RK")
    assert_accessible(page)


def test_what_is_typed_in_the_grid_while_an_answer_is_late_stays(page, monkeypatch):
    network = Network(monkeypatch)
    open_with(page, ONE_FAILS)
    paste(page, "A\t450\nB\t300")
    late = network.hold(lambda request: request.method == "POST")
    page.dblclick("#measure")
    late.wait_for_request()
    cell(page, 2, 1).fill("600")
    late.open()
    says(page, "The grid has changed")
    expect(cell(page, 2, 1)).to_have_value("600")
    page.click("#measure")
    expect(result(page, "600")).to_contain_text("59.23")


@pytest.mark.parametrize(("example", "sample"), [("An ELISA", "Serum A"), ("Two analytes", "Cola")])
def test_a_run_on_a_phone_loses_a_standard_at_a_tap_and_is_saved(new_page, assert_accessible, example, sample):
    page = new_page(**PHONE, color_scheme="dark")
    page.goto("/?next=calibration")
    page.get_by_role("button", name=example).tap()
    dots = page.locator('#analyte-1 [data-layer="points"] .dots path').first
    page.locator("#analyte-1 .chart").scroll_into_view_if_needed()
    x, y = dots.evaluate(
        """(path) => {
          const [, across, down] = [...path.getAttribute("d").matchAll(/M(\\S+) (\\S+?)h/g)].at(-1);
          const { x, y } = new DOMPoint(across, down).matrixTransform(path.getScreenCTM());
          return [x, y];
        }"""
    )
    page.touchscreen.tap(x, y)
    page.locator("#point .primary").tap()
    says(page, "1 row was left out by hand")
    assert_accessible(page)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Save the run").tap()
    says(page, "Copy the link")
    says(page, "1 row was left out by hand")
    expect(result(page, sample).first).to_be_visible()


def test_the_second_click_of_a_double_click_presses_nothing_that_has_moved_under_it(page):
    open_with(page, ONE_FAILS)
    cell(page, 1, 0).fill("250")
    page.locator("#measure").click()
    says(page, "1 unknown")
    page.get_by_role("button", name="Delete row 1").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert cell(page, 1, 0).input_value() == "250"


@pytest.mark.parametrize("place", ["center", "end"])
def test_find_stays_under_the_finger_unless_its_answer_needs_the_room(new_page, place):
    page = new_page(**PHONE)
    open_with(page, ONE_FAILS)
    cell(page, 1, 0).fill("250")
    find = page.locator("#measure")
    find.evaluate("(button, block) => button.scrollIntoView({block})", place)
    before = find.bounding_box()["y"]
    find.tap()
    expect(page.get_by_text("1 unknown,").first).to_be_in_viewport(ratio=1)
    assert (find.bounding_box()["y"] == pytest.approx(before, abs=2)) == (place == "center")
