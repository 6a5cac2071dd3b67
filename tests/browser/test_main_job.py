import pytest
from playwright.sync_api import expect

from tests.shared_data import SHARED, needs_shared
from tests.web.site import HOURS

EXAMPLES = {
    "A": (
        HOURS,
        ["12.5", "6.5", "25/13", "1.923", "967/13", "74.38", "85.92", "78.23", "−8.23", "273.8", "1.874", "1.026"],
        ["0.380", "96.15", "370", "0.2599", "0.01317", "52.09 to 119.8"],
    ),
    "B": (
        "hours,score\n1,2\n2,3\n3,5\n4,4\n5,6\n",
        ["2.25", "2.5", "0.9", "1.3", "6.7", "2.2", "3.1", "4.9", "5.8", "1.9", "0.2517", "3.576"],
        ["0.0374", "8.1", "0.81", "0.7467", "3.03 to 10.37"],
    ),
}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def choose(page, text=HOURS):
    page.goto("/")
    page.set_input_files("input[type=file]", {"name": "data.csv", "mimeType": "text/csv", "buffer": text.encode()})


def type_in(page, text):
    page.goto("/")
    page.locator(".grid-sheet tbody input").first.click()
    for line in text.splitlines()[1:]:
        for cell, key in zip(line.split(","), ("Tab", "Enter"), strict=True):
            page.keyboard.type(cell)
            page.keyboard.press(key)
    page.get_by_role("button", name="Fit typed data").click()


def expect_charts(page):
    for name in ("scatter", "residuals"):
        expect(page.locator(f".answer [data-chart={name}] [data-drawn] .point").first).to_be_visible(timeout=20_000)


@pytest.mark.parametrize("enter", [choose, type_in])
@pytest.mark.parametrize("name", EXAMPLES)
def test_a_classroom_example_gives_every_worked_value(page, enter, name):
    text, steps, rest = EXAMPLES[name]
    enter(page, text)
    expect_charts(page)
    page.fill("#at-1", "6")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?*at=6*")
    page.get_by_role("button", name="Expand all").click()
    shown = page.evaluate(
        """() => {
          for (const part of document.querySelectorAll("mfrac")) part.firstChild.after("/");
          return document.querySelector("main").textContent;
        }"""
    )
    assert [value for value in (*steps, *rest) if value not in shown] == []


@needs_shared
def test_a_real_file_is_drawn_and_its_columns_can_be_changed_and_changed_back(page):
    page.goto("/")
    page.set_input_files("input[type=file]", SHARED / "real" / "islr_advertising.csv")
    expect(page.locator("#equation")).to_contain_text("0.04754")
    page.select_option("#x", "Radio")
    expect(page.locator("#equation")).to_contain_text("0.2025")
    page.go_back()
    expect(page.locator("#equation")).to_contain_text("0.04754")
    expect_charts(page)
    page.go_forward()
    expect(page.locator("#equation")).to_contain_text("0.2025")
    expect_charts(page)


def test_a_dropped_file_goes_straight_to_a_result(page):
    page.goto("/")
    dropped = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.csv')); return data }", HOURS
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": dropped})
    expect(page.locator("#equation")).to_contain_text("1.923")
    expect(page.locator("#announcer")).to_contain_text("1.923")


def test_clicking_a_point_leaves_it_out(page):
    choose(page)
    expect_charts(page)
    box = page.locator("[data-chart=scatter] .point").nth(2).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator("[data-chart=scatter] .hovertext")).to_contain_text("Row 3")
    page.mouse.down()
    page.mouse.up()
    page.get_by_label("Reason, if you like; everyone").fill("copied")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").first).to_contain_text("“copied”")
    expect(page.locator("#data-table")).to_contain_text("3 (left out)")


def test_a_way_of_looking_keeps_focus_and_open_steps(page):
    choose(page)
    page.locator("#cross-check summary").click()
    page.focus("#confidence")
    page.select_option("#confidence", label="99%")
    expect(page.locator("#coefficients")).to_contain_text("99% interval")
    expect(page.locator("#confidence")).to_be_focused()
    expect(page.locator("#comparison")).to_be_visible()


def test_folded_options_keep_their_entries_when_refused(page):
    choose(page)
    page.get_by_text("More options").click()
    page.select_option("[name=degree]", "9")
    page.get_by_role("button", name="Fit this model").click()
    expect(page.locator("#model-options .error")).to_be_focused()
    expect(page.locator("select[name=degree]")).to_have_value("9")
    page.select_option("[name=where]", "hours")
    page.fill("[name=low]", "3")
    expect(page.locator("#equation")).to_be_visible()
    page.get_by_role("button", name="Use these rows").click()
    expect(page.locator(".answer").first).to_contain_text("hours is at least 3")


def test_a_failed_request_says_so_and_loses_nothing(page, browser_faults):
    page.goto("/")
    page.fill("#text", HOURS)
    page.route("**/*", lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    page.get_by_role("button", name="Fit pasted data").click()
    expect(page.get_by_text("could not be reached")).to_be_focused()
    expect(page.locator("#text")).to_have_value(HOURS)
    browser_faults.clear()


def test_text_and_formulas_do_not_wait_for_plotly(page, new_page):
    choose(page)
    page.wait_for_url("**/a/*/")
    viewer, held = new_page(), []
    viewer.route("**/plotly*.js", lambda route: held.append(route))
    viewer.goto(page.url, wait_until="domcontentloaded")
    expect(viewer.locator("#equation")).to_be_visible()
    expect(viewer.locator("#derivation summary math").first).to_be_visible()
    expect(viewer.locator("[data-drawn]")).to_have_count(0)


def test_the_site_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    choose(page)
    page.get_by_role("button", name="Fit this file").click()
    page.select_option("#y", "hours")
    page.get_by_role("button", name="Refit", exact=True).click()
    expect(page.locator("#equation")).to_contain_text("0.1351")


def test_forgetting_a_browser_clears_what_was_typed(page):
    type_in(page, HOURS)
    page.wait_for_url("**/a/*/")
    page.goto("/mine/forget/")
    page.get_by_role("button", name="Forget this browser").click()
    expect(page.locator("h1")).to_contain_text("forgotten")
    page.goto("/")
    expect(page.locator(".grid-sheet tbody input").first).to_have_value("")


def test_every_page_is_accessible_and_fits_a_phone(new_page, assert_accessible):
    page = new_page(**PHONE)
    choose(
        page,
        "hours,score,Supercalifragilisticexpialidocious_and_then_some_more\n2,70,1\n3,x,7\n5,95,2\n7,80,9\n8,90,4\n",
    )
    page.wait_for_url("**/a/*/")
    result = page.url
    choose(page, "x\ty\n1\t1,250\n2\t2,375\n3\t3,125\n")
    page.wait_for_url("**/upload/*/")
    others = (result + part for part in ("", "options/?where=hours", "reading/", "edit-data/", "delete/", "erase/"))
    for url in (page.url, *others, "/", "/mine/", "/mine/forget/", "/api/docs", "/nothing/"):
        page.goto(url)
        page.evaluate("() => document.querySelectorAll('details').forEach(fold => { fold.open = true })")
        assert_accessible(page)
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360, url


def test_back_to_a_deleted_analysis_says_so(page, browser_faults):
    choose(page)
    page.get_by_text("Delete it, or").click()
    page.get_by_role("link", name="Delete", exact=True).click()
    page.get_by_role("button", name="Delete this analysis").click()
    page.wait_for_url("**/mine/")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Deleted")
    browser_faults.clear()  # htmx logs the 410
