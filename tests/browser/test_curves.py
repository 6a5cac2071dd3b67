import pytest
from playwright.sync_api import expect

from tests.browser.test_main_job import PHONE, choose
from tests.fitting.curves.samples import DNASE


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_finding_a_curve_without_knowing_its_name(new_page, assert_accessible, device):
    page = new_page(**device)
    choose(page, DNASE.replace("x,y", "dose (ng/mL),OD"))
    page.get_by_role("link", name="See which curve follows these rows").click()
    card = page.locator(".shapes > li", has_text="Dose–response")
    expect(card).to_contain_text("misses it by 0.02")
    assert_accessible(page)
    card.get_by_role("button").click()
    expect(page.locator("#parameters")).to_contain_text("4.515 ng/mL")
    page.get_by_role("button", name="Expand all").click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(page)

    page.locator("#more-options summary").click()
    page.get_by_role("link", name="Try another curve").click()
    page.get_by_role("textbox", name="OD =").fill("a*b*x/(K + x)")
    page.get_by_role("button", name="Fit this equation").click()
    expect(page.locator("#refusal")).to_contain_text("a and b can make up for one another")
    expect(page.get_by_role("textbox", name="OD =")).to_have_value("a*b*x/(K + x)")
    page.get_by_role("textbox", name="OD =").fill("a*x/(K + x)")
    page.get_by_role("textbox", name="OD =").press("Enter")
    expect(page.locator("#equation")).to_contain_text("OD = 2.259")
