import pytest
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 740}
TIMESTAMPS = "time,level\n1700000000001,1.5\n1700000001000,3\n1700000002007,2\n1700000003000,5\n1700000004000,4.1\n"


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def open_result(page, query="", **fields):
    url = page.request.post("/api/analyses/", form={"text": TIMESTAMPS, **fields}).json()["url"]
    page.goto(url + query)


@pytest.mark.parametrize("fields", [{}, {"degree": 2}])
def test_long_formulas_stay_within_a_phone_and_accessible(new_page, assert_accessible, fields):
    page = new_page(viewport=PHONE)
    open_result(page, "?route=sums", **fields)
    page.get_by_role("button", name="Expand all").click()
    expect(page.locator("#step-new_interval .lines")).to_be_visible()
    assert fits_the_screen(page)
    assert_accessible(page)


def test_the_calculator_refuses_a_figure_then_answers_and_keeps_the_figures_in_its_link(new_page, assert_accessible):
    page = new_page(viewport=PHONE)
    page.goto("/sums/")
    page.get_by_role("link", name="Means, SDs and r").click()
    for name, figure in {"r": "4.7", "mean_x": "70", "mean_y": "162", "sd_x": "3", "sd_y": "30"}.items():
        page.locator(f"#given-{name}").fill(figure)
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#error-r")).to_be_focused()
    page.locator("#given-r").fill("0.47")
    page.keyboard.press("Enter")
    expect(page.locator(".summary-equation")).to_contain_text("−167+4.7")
    page.reload()
    expect(page.locator(".summary-equation")).to_contain_text("−167+4.7")
    assert fits_the_screen(page)
    assert_accessible(page)


def test_a_step_is_copied_as_latex(new_page):
    page = new_page(permissions=["clipboard-read"])
    open_result(page, text="x,y\n1,2\n2,3\n3,5\n4,4\n5,6\n")
    page.locator("#step-slope summary").click()
    page.locator("#step-slope").get_by_role("button", name="Copy as LaTeX").click()
    assert r"\beta_{1} &= \frac{S_{xy}}{S_{xx}} = \frac{9}{10} = 0.9" in page.evaluate("navigator.clipboard.readText()")
