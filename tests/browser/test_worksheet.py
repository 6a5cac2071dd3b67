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


def fill_in(page):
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
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("link", name="Clear my answers").click()
    expect(page.locator("[name=slope]")).to_have_value("")
    assert page.evaluate("Object.keys(localStorage).filter(key => key.includes('worksheet'))") == []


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
