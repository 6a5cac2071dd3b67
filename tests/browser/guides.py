"""Each guide in docs/guides/, followed as its reader would. test_guides.py and screenshots.py both take these walks.

A walk starts on the page that the guide's example opens. At each stop it yields the picture to take there, if any.
"""

from typing import NamedTuple

from playwright.sync_api import expect

from tests.homework.classes import right_answers


class Picture(NamedTuple):
    name: str
    first: str  # the selectors of its topmost and lowest elements
    last: str = ""


def open_example(page, guide):
    page.goto(f"/help/guides/{guide}/")
    with page.context.expect_page() as opened:
        page.locator("[name=example]").first.click()
    opened.value.wait_for_url("**/a/**")
    return opened.value


def press(page, name, *, until):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()
    page.locator(until).first.wait_for()


def homework_by_hand(page):
    page.locator("#step-products > summary").click()
    yield Picture("step", "#step-products .step-title", "#step-products .lines")
    press(page, "Check my work", until="#worksheet")
    page.get_by_text("Sums of squares and products").click()
    for row, product in enumerate(["−42", "−2", "0", "−8", "18"], 1):
        page.fill(f"#work-products-{row}", product)
    page.fill("#work-sxy", "−34")
    press(page, "Check my work", until="#feedback :text('a lost sign')")
    yield Picture("slip", "#feedback")


def lab_report(page):
    page.get_by_text("More options").first.click()
    page.get_by_label("Calculate a column").fill("mean(T1, T2, T3)^2")
    page.locator("#calculated-preview table").wait_for()
    page.locator("#calculator select").select_option(index=1)
    yield None
    press(page, "Use it", until="button:text('Take error bars')")
    yield None
    press(page, "Take error bars from the spread of the repeats", until="#measured")
    yield None
    press(page, "Show the steepest and shallowest lines", until="#extreme-lines")
    yield None
    press(page, "Hide the steepest and shallowest lines", until="#extremes:text('Show')")
    page.get_by_text("Work out a quantity from the gradient").click()
    page.get_by_label("Formula").fill("g (m/s²) = 4*pi^2/slope")
    press(page, "Work it out", until="#derived")
    yield Picture("quantity", "#quantity-fold")
    press(page, "Make a chart to hand in", until="#chart-look")
    page.locator("#chart-look [name=hide_bands]").check()
    expect(page.locator(".chart-key")).not_to_contain_text("band")
    for name, words in [("y_title", "T² (s²)"), ("chart_title", "A pendulum's period, squared, against its length")]:
        page.fill(f"#chart-look [name={name}]", words)
        page.keyboard.press("Tab")
        expect(page.locator(".chart")).to_contain_text(words)
    yield Picture("figure", ".chart")


def calibration(page):
    yield Picture("standards", ".standards > :first-child")
    for row, cells in enumerate([("River", "15"), ("Outfall", "90")], 1):
        for column, cell in enumerate(cells):
            page.fill(f'#unknowns-grid input[data-row="{row}"][data-column="{column}"]', cell)
    press(page, "Find concentration", until="table.unknowns")
    yield Picture("unknowns", "table.unknowns")


def several_predictors(page):
    yield None
    press(page, "Add predictors and compare", until="#paper")
    for name in ("water", "acid"):
        page.get_by_role("checkbox", name=name).check()
    press(page, "Add and compare", until="h2:text('From Model 1 to Model 2')")
    yield Picture("change", "h2:text('From Model 1 to Model 2')", ".verified")
    press(page, "loss against air, water and acid", until="#checks")
    yield Picture("coefficients", "#coefficients-heading", "p.on-phones")


def setting_homework(page):
    yield None
    press(page, "Set as homework", until="button:text('Set the homework')")
    yield None
    press(page, "Set the homework", until="a:text('Preview as a student')")
    teachers_page, link = page.url, page.get_by_label("The link for the class").input_value()
    teachers_cookies = page.context.cookies()
    for student, slip in [("1001", "slope"), ("1002", None)]:
        page.context.clear_cookies()
        page.goto(link)
        page.get_by_label("Your name").fill(student)
        yield None
        press(page, "Get my numbers", until="#worksheet")
        cells = page.locator(".data-rows td").all_inner_texts()
        answers = right_answers({"x": cells[::2], "y": cells[1::2]})
        for name in ("slope", "intercept", "prediction"):
            page.fill(f"#work-{name}", f"-{answers[name]}" if name == slip else answers[name])
        press(page, "Hand in", until=":text('Handed in:')")
        yield None
    page.context.clear_cookies()
    page.context.add_cookies(teachers_cookies)
    page.goto(teachers_page)
    yield Picture("marks", "h2:text('What cost the class most')", "#register")


WALKS = {
    walk.__name__.replace("_", "-"): walk
    for walk in (homework_by_hand, lab_report, calibration, several_predictors, setting_homework)
}
