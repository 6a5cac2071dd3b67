from playwright.sync_api import expect

from tests.browser.test_main_job import choose
from tests.views.test_predictor_forms import CARS


def open_options(page):
    page.wait_for_selector("#share")
    page.locator("#more-options > summary").click()


def test_a_column_is_calculated_edited_and_crossed(page, assert_accessible):
    choose(page, CARS.replace("net weight", "mass"))
    open_options(page)
    typed = page.get_by_label("Calculate a column")
    typed.fill("mass */ 2")
    expect(page.locator("#calculated-preview mark")).to_have_text("/")
    typed.fill("sqrt(mass + 7)")
    expect(page.locator("#calculated-preview td").nth(1)).to_have_text("3")
    assert_accessible(page)
    typed.press("Enter")
    expect(page.locator("#equation")).to_contain_text("√(mass + 7)")

    open_options(page)
    page.get_by_role("link", name="edit sqrt(mass + 7)").click()
    expect(typed).to_have_value("sqrt(mass + 7)")
    typed.fill("power/2")
    page.get_by_role("button", name="Use it").click()
    expect(page.locator("#equation")).not_to_contain_text("√")

    open_options(page)
    address = page.url
    page.get_by_label("Use rows where").select_option("power")
    expect(page.get_by_label("is from")).to_be_visible()
    assert page.url == address
    page.get_by_role("button", name="Add every pair").click()
    expect(page.locator("#interactions li")).to_have_count(6)
    expect(page.locator("[data-chart=scatter] [data-key^=group]")).to_have_count(3)
    assert_accessible(page)
