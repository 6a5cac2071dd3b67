import numpy as np
import pytest
from playwright.sync_api import expect

from analyses.views.examples import TIMINGS
from tests.browser.test_charts import PHONE, SCATTER
from tests.browser.test_ready_charts import open_link

# The box around all the bars along each axis, with their caps.
REACH = """plot => [".bars:nth-of-type(1) path, .xerror", ".bars:nth-of-type(2) path, .yerror"].map(selector => {
  const ends = [...plot.querySelectorAll(selector)].flatMap(path => {
    const {x, y, width, height} = path.getBBox();
    return [[x, y], [x + width, y + height]].map(at => new DOMPoint(...at).matrixTransform(path.getScreenCTM()));
  });
  return ["x", "y"].flatMap(axis => [Math.min, Math.max].map(pick => pick(...ends.map(end => end[axis]))));
})"""


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_g_from_a_pendulum_s_repeated_timings(new_page, device, assert_accessible):
    page = new_page(**device)
    page.goto("/")
    page.locator("#text").fill(TIMINGS)
    page.get_by_role("button", name="Fit pasted data").click()
    page.locator("#more-options summary").click()
    page.get_by_label("Calculate a column").fill("mean(T1, T2, T3)^2")
    page.get_by_label("What to use it as").select_option("y")
    page.get_by_role("button", name="Use it").click()
    page.get_by_role("button", name="Take error bars from the spread of the repeats").click()
    expect(page.locator("#result")).to_contain_text("weighted by 1/σ²")
    page.locator("#more-options summary").first.click()
    page.get_by_label("L (m) ±").fill("0.002")
    page.evaluate("scrollTo(0, 0)")  # axe takes a control that is passing under the pinned bar for a cramped one.
    assert_accessible(page)
    page.get_by_role("button", name="Use these uncertainties").click()
    expect(page.locator("#result")).to_contain_text("York's line")
    page.get_by_text("Work out a quantity").click()
    page.get_by_label("Formula").fill("g (m/s²) = 4*pi^2/slope")
    page.get_by_label("Formula").press("Enter")
    # From SciPy, with each true length as a further parameter.
    expect(page.locator("#derived")).to_have_text("g = 9.779 ± 0.072 m/s²")
    page.get_by_role("link", name="Show the steepest and shallowest lines").click()
    expect(page.locator(SCATTER).get_by_role("button", name="Steepest line")).to_be_visible()
    page.reload()
    expect(page.locator("#derived")).to_be_visible()
    expect(page.locator("#extreme-lines")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(page)


def test_plotly_draws_the_bars_where_the_ready_chart_has_them(new_page):
    plot = open_link(new_page(**PHONE), "x,y\n1 ± 0.3,2 ± 0.5\n2 ± 0.1,3.9 ± 0.2\n4 ± 0.5,6 ± 1\n")
    ready = plot.evaluate(REACH)
    plot.tap(position={"x": 2, "y": 2})
    expect(plot.locator(".xerror")).to_have_count(3, timeout=30_000)
    assert np.array(plot.evaluate(REACH)) == pytest.approx(np.array(ready), abs=1)


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_an_answer_under_the_foot_of_the_screen_is_brought_into_view(new_page, by_keyboard):
    page = new_page(**PHONE)
    open_link(page, "x,y\n1,2 ± 0.5\n2,3.9 ± 0.2\n4,6 ± 1\n")
    page.get_by_text("Work out a quantity").click()
    page.get_by_label("Formula").fill("2*slope")
    page.locator("#work-out").evaluate("button => button.scrollIntoView({block: 'end'})")
    if by_keyboard:
        page.keyboard.press("Enter")
    else:
        page.locator("#work-out").tap()
    expect(page.locator("#derived")).to_be_in_viewport(ratio=1)
