import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

CASE = tomllib.loads((Path(__file__).parents[1] / "marking/student-work.toml").read_text())["case"][0]
PHONE = {"width": 360, "height": 740}


def open_worksheet(page):
    page.goto("/")
    page.get_by_role("link", name="Check my work").click()
    page.get_by_role("heading", name="Check my work").wait_for()
    page.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": CASE["text"].encode()})
    page.locator("#worksheet").wait_for()


def open_groups(page):
    for summary in reversed(page.locator("#worksheet details:not([open]) > summary").all()):
        summary.click()


def fill_in(page):
    open_groups(page)
    page.get_by_label("x to predict at").fill(CASE["at"])
    for step, answer in CASE["answers"].items():
        for row, text in enumerate([answer] if isinstance(answer, str) else answer):
            page.locator(f"[name={step}]").nth(row).fill(text)
    page.locator("[name=slope]").press("Enter")


def expect_diagnosis(page):
    expect(page.locator("#feedback")).to_contain_text("product of the deviations in row 1. It looks like a lost sign.")
    first_product = page.get_by_role("textbox", name="product of the deviations in row 1")
    expect(first_product).to_have_value("-42")
    expect(first_product).to_have_accessible_description("first error")
    for step in CASE["follows"]:
        expect(page.locator(f"[name={step}]")).to_have_accessible_description("follows")


def test_the_wrong_sign_is_found_from_the_home_page(page, assert_accessible):
    open_worksheet(page)
    expect(page.locator("main")).not_to_contain_text("1.92")
    fill_in(page)
    expect_diagnosis(page)
    expect(page.locator("#feedback")).to_be_focused()
    expect(page.locator("#feedback")).not_to_contain_text("42")
    assert_accessible(page)

    page.get_by_role("button", name="Show the right value").click()
    expect(page.locator("#feedback")).to_contain_text("is 42.")
    page.get_by_role("link", name="Go to it").click()
    expect(page.locator("#work-products-1")).to_be_focused()

    page.emulate_media(media="print")
    expect(page.get_by_text("first error", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="Show the results and steps")).to_be_hidden()


def test_answers_survive_a_reload_and_a_change_of_route_until_cleared(page):
    open_worksheet(page)
    fill_in(page)
    expect_diagnosis(page)
    page.reload()
    expect_diagnosis(page)

    page.get_by_label("Route to the slope").select_option("sums")
    expect(page.locator("#feedback")).to_contain_text("first wrong value is the sum of the products")
    assert "route=sums" in page.url

    page.locator("[name=sxy]").fill("50")
    expect(page.get_by_text("first error", exact=True)).to_have_count(0)
    expect(page.locator("#feedback")).to_have_count(0)
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("link", name="Clear my answers").click()
    expect(page.locator("[name=slope]")).to_have_value("")
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('worksheet'))") == []


def test_the_page_asks_for_the_value_that_settles_an_unconfirmed_answer(page, assert_accessible):
    open_worksheet(page)
    expect(page.locator("#worksheet input:visible")).to_have_count(12)
    page.get_by_role("heading", name="The line").click()
    page.locator("[name=slope]").fill("2.31")
    page.keyboard.press("Enter")
    expect(page.locator("#feedback")).to_contain_text("One more value is needed")
    expect(page.locator("[name=slope]")).to_have_accessible_description("unconfirmed")
    assert_accessible(page)
    page.get_by_role("link", name="Go to it").click()
    expect(page.locator("input:focus")).to_have_accessible_description("needed")
    asked = page.locator("input:focus").get_attribute("id")
    page.keyboard.type("7")
    page.reload()
    expect(page.locator(f"#{asked}")).to_have_accessible_description("first error")


def test_slow_checks_neither_overwrite_typing_nor_overtake_each_other(page, browser_faults):
    open_worksheet(page)
    held = []
    page.route("**/work/", lambda route: held.append(route))
    mean = page.locator("[name=mean_x]")

    def check(text):
        mean.fill(text)
        with page.expect_request("**/work/"):
            mean.press("Enter")

    check("84")
    page.locator("[name=mean_y]").fill("8")
    held.pop().continue_()
    expect(mean).to_have_accessible_description("first error")
    page.keyboard.type("4")
    expect(page.locator("[name=mean_y]")).to_have_value("84")
    expect(page.locator("#feedback")).to_have_count(0)

    check("6")
    check("5")
    page.wait_for_timeout(50)
    earlier, later = held
    later.continue_()
    expect(page.locator("#feedback")).to_contain_text("Nothing is wrong")
    earlier.continue_()
    page.wait_for_timeout(300)
    expect(mean).to_have_accessible_description("right")
    # htmx logs the request that it gave up.
    browser_faults[:] = [
        fault for fault in browser_faults if not fault.startswith(("htmx:afterRequest", "htmx:sendAbort"))
    ]


def test_the_calculator_stays_put_and_its_tabs_keep_what_was_typed(new_page):
    page = new_page(viewport=PHONE)
    page.goto("/sums/?route=deviations")
    for name, text in {"n": "5", "mean_x": "12.5/2.5", "mean_y": "84", "sxy": "50", "sxx": "26"}.items():
        page.locator(f"#given-{name}").fill(text)
    page.get_by_role("link", name="Means, SDs and r").click()
    expect(page.locator("#given-r")).to_be_visible()
    expect(page.locator("#given-n")).to_have_value("5")
    page.get_by_role("link", name="Sxx, Sxy and Syy").click()
    expect(page.locator("#given-sxx")).to_have_value("26")

    held, button = [], page.get_by_role("button", name="Work it out")
    page.route("**/sums/?*", lambda route: held.append(route))
    with page.expect_request("**/sums/?*"):
        button.click()
    page.locator("#given-syy").fill("370")
    top = button.bounding_box()["y"]
    held.pop().continue_()
    expect(page.locator(".summary-equation")).to_contain_text("74.38")
    expect(page.locator("#given-syy")).to_have_value("370")
    assert button.bounding_box()["y"] == pytest.approx(top, abs=2)


@pytest.mark.parametrize("script", [True, False], ids=["with a script", "without"])
def test_a_practice_link_works_on_a_phone(page, new_page, script):
    open_worksheet(page)
    phone = new_page(viewport=PHONE, java_script_enabled=script)
    phone.goto(page.url.replace("work/", "?practice=1"))
    # A numeric keypad would have no minus or slash.
    expect(phone.locator("#worksheet input:is([inputmode], [type])")).to_have_count(0)
    fill_in(phone)
    expect_diagnosis(phone)
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    phone.get_by_role("link", name="Show the results and steps").click()
    expect(phone.locator("main")).to_contain_text("74.38")
