"""What reaches paper."""

import re

import pytest


def open_example(page, label="Exam scores"):
    page.goto("/")
    page.get_by_role("button", name=label).click()
    page.wait_for_selector("#share")


def sheets(page, paper="A4"):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def printed(page, *selectors):
    page.emulate_media(media="print")
    shown = [each for each in selectors if page.locator(each).evaluate("element => element.checkVisibility()")]
    page.emulate_media(media="null")
    return shown


@pytest.mark.parametrize("label", ["Exam scores", "Income and food", "g from a pendulum"])
def test_a_result_prints_as_one_page(page, label):
    open_example(page, label)
    assert sheets(page, "A4") == sheets(page, "Letter") == 1


def test_a_fit_by_three_groups_prints_as_one_page(page):
    rows = [
        f"{name},{dose},{5 + slope * dose + dose**2 / 9 + dose * 7 % 5}\n"
        for slope, name in enumerate(("Iris setosa", "Iris versicolor", "Iris virginica"), 1)
        for dose in range(1, 21)
    ]
    text = "species,fertiliser (mg),height of stem (cm)\n" + "".join(rows)
    fields = {"text": text, "x": "fertiliser (mg)", "y": "height of stem (cm)", "by": "species"}
    page.goto(page.request.post("/api/analyses/", form=fields).json()["url"])
    assert page.locator("#result .warning").count() == 1
    assert sheets(page, "A4") == sheets(page, "Letter") == 1


@pytest.mark.parametrize(
    ("curve", "rows"),
    [
        ("plateau", {1: 6.1, 2: 3.6, 3: 2.3, 4: 1.6}),
        ("logistic4", {0.1: 2.1, 0.3: 4, 1: 12, 3: 32.5, 10: 65, 30: 87, 100: 96.4, 300: 99}),
        ("logistic4", {2**at: round(100 / (1 + 60 / 2**at) + (at * 7 % 5 - 2) / 8, 2) for at in range(13)}),
    ],
)
def test_a_curve_with_error_bars_prints_as_one_page(page, curve, rows):
    text = "dose (nM),signal (V)\n" + "".join(f"{x},{y} ± 0.2\n" for x, y in rows.items())
    page.goto(page.request.post("/api/analyses/", form={"text": text, "curve": curve}).json()["url"])
    assert sheets(page, "A4") == sheets(page, "Letter") == 1


def test_what_is_open_or_ticked_is_printed_too(page):
    parts = ("#coefficients", "#step-slope .lines", "#step-intercept .lines", "#anova", "#data-table", ".name-line")
    open_example(page)
    assert printed(page, *parts) == ["#coefficients"]
    page.locator("#step-slope > summary").click()
    assert printed(page, *parts) == ["#coefficients", "#step-slope .lines"]
    for box in page.locator("#printing input").all():
        box.check()
    assert printed(page, *parts) == list(parts)


def test_only_the_charts_that_are_open_are_fetched_for_print(page):
    open_example(page)
    page.evaluate("document.getElementById('checks-untold').open = true; dispatchEvent(new Event('beforeprint'))")
    assert page.locator("#checks-untold [data-chart]:not(:has(svg text))").count() == 0
    assert page.locator("#checks-untold [data-chart] svg text").count() > 0


@pytest.mark.parametrize("mode", ["Move points", "Try a line", "Draw samples"])
def test_the_live_view_prints_as_one_page_without_its_controls(page, mode):
    page.goto("/live/")
    page.get_by_role("radio", name=mode).check()
    assert printed(page, "#equation", "#plot", "#modes", "#fit") == ["#equation", "#plot"]
    assert sheets(page, "A4") == sheets(page, "Letter") == 1
