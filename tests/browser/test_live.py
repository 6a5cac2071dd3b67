import json
import random
import re

import pytest
from playwright.sync_api import expect

from analyses.models import Analysis, Source
from analyses.report.families import report_of
from analyses.report.scene import scene_of
from analyses.services.creation import fit_data
from analyses.services.data import Upload, from_upload
from analyses.text.digits import share
from tests.web.site import HOURS

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
FILL_CELLS = """cells => cells.forEach((text, at) => {
  const input = document.querySelector(`input[data-row="${1 + (at >> 1)}"][data-column="${at % 2}"]`);
  input.value = text;
  input.dispatchEvent(new Event("input", {bubbles: true}));
})"""
LINE = "score = 74.38 + 1.923 × hours"


def open_result(page, path="", text=HOURS, **fields):
    page.goto(page.request.post("/api/analyses/", form={"text": text, **fields}).json()["url"] + path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def centre_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def to_eight_digits(equation):
    """Later digits are masked, but must be as many."""
    return re.sub(r"((?:\d[,.]?){8})([\d,.]+)", lambda found: found[1] + "#" * len(found[2]), equation)


def datasets():
    yield from (
        [(1, 0.1), (2, 0.2), (3, 0.3)],  # exact, though not in doubles
        [(1, 0.1), (2, 0.1), (4, 0.1)],
        [(0.1, 0.7), (0.2, 0.3), (0.3, 0.7)],  # level
        [(1, 5), (3, 2)],
        [(1, 1), (2, 2.0001), (3, 3), (4, 4)],
        [(1700000000 + 60 * at, y) for at, y in enumerate((1.5, 3, 2, 5, 4.1))],
    )
    draw = random.Random(16)
    for _ in range(30):
        start, across, up = draw.choice((0, -50, 2000)), 10 ** draw.randint(-2, 4), 10.0 ** draw.randint(-9, 9)
        slope, xs = draw.uniform(-3, 3), [draw.random() for _ in range(draw.choice((3, 8, 100)))]
        yield [(round(start + across * x, 6), float(f"{up * (slope * x + draw.gauss(0, 1)):.5g}")) for x in xs]


def test_its_arithmetic_and_its_figures_are_the_servers(page):
    fields = {"x": ["x"], "y": ["y"], "totals": ["keep"]}
    texts = ("x,y\n" + "".join(f"{x},{y}\n" for x, y in points) for points in datasets())
    fits = [fit_data(from_upload(Upload("", text), fields), fields)[0] for text in texts]
    page.goto("/live/")
    answers = page.evaluate(
        """async (scenes) => {
          const { fit, equation, share } = await import(document.querySelector("link[href*='/line.']").href);
          return scenes.map(({ points, names }) => fit(points)).map((line) =>
            ({ ...line, text: equation(line, ["x", "y"]), shownR: share(line.r) }));
        }""",
        [json.loads(scene_of(fit).json) for fit in fits],
    )
    for fit, ours in zip(fits, answers, strict=True):
        (intercept, slope), model = fit.terms, fit.model
        expected = {"intercept": intercept.estimate, "slope": slope.estimate, "r": model.r}
        expected |= {"squares": model.ss_residual, "standardError": slope.std_error, "residualSd": model.residual_sd}
        for name, value in expected.items():
            assert ours[name] == (value and pytest.approx(value, rel=1e-8, abs=0)), name
        assert ours["shownR"] == share(model.r)
        assert to_eight_digits(ours["text"]) == to_eight_digits(report_of(fit).equation())


def test_points_move_by_mouse_and_keys_and_are_stored_only_when_fitted(page, assert_accessible):
    open_result(page)
    page.get_by_role("link", name="Live view").click()
    equation, points = page.locator("#equation"), page.locator("#handles button")
    expect(equation).to_have_text(LINE)
    requests = []
    page.on("request", lambda request: "/static/" in request.url or requests.append(request.url))

    x, y = centre_of(points.first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - 150)
    expect(equation).not_to_have_text(LINE)
    expect(page.locator("#aside")).to_have_text(f"Before: {LINE}")
    expect(page.locator("#plot .ghost")).to_have_count(1)
    page.mouse.up()
    press(page, "Undo")
    expect(equation).to_have_text(LINE)

    points.nth(2).focus()
    page.keyboard.press("Shift+ArrowDown")
    expect(points.nth(2)).to_have_accessible_name("Point 3: 5, 90")
    expect(equation).to_have_text("score = 73.38 + 1.923 × hours")  # At the mean of x, it moves only the intercept.
    page.keyboard.press("Delete")
    points.first.dblclick()
    expect(points).to_have_count(3)
    page.mouse.dblclick(x, y)
    expect(points).to_have_count(4)
    assert_accessible(page)
    assert (requests, Analysis.objects.count()) == ([], 1)

    shown = equation.inner_text()
    press(page, "Fit these points")
    expect(page.locator("#result #equation")).to_have_text(shown)
    page.go_back()
    expect(points).to_have_count(4)
    expect(equation).to_have_text(shown)


def test_a_trial_line_comes_down_to_the_least_and_slopes_spread_as_the_standard_error(new_page, assert_accessible):
    page = new_page(reduced_motion="reduce")
    page.add_init_script("let seed = 16; Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647")
    open_result(page, "live/")
    page.get_by_role("radio", name="Try a line").check()
    expect(page.locator("#yours")).to_have_text("370")  # The total sum of squares, as the line starts level.
    expect(page.locator("#plot .square")).to_have_count(5)
    page.get_by_role("button", name="Middle of").press("Shift+ArrowUp")
    expect(page.locator("#yours")).to_have_text("495")  # 370 + 5 × 5²
    assert_accessible(page)
    press(page, "Go to the best line")
    expect(page.locator("#yours, #least")).to_have_text(["273.85", "273.85"])

    page.get_by_role("radio", name="Draw samples").check()
    press(page, "Draw 1")
    expect(page.locator("#pile .newest")).to_have_count(1)
    for _ in range(3):
        press(page, "Draw 1,000")
    expect(page.locator("#drawn")).to_have_text("3001 slopes")
    expect(page.locator("#error")).to_have_text("1.87")
    assert float(page.locator("#scatter").inner_text()) == pytest.approx(1.874, rel=0.04)
    assert_accessible(page)


def test_a_finger_drags_adds_and_removes_down_to_no_line(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    page.get_by_role("link", name="Live view").tap()
    points, screen = page.locator("#handles button"), page.context.new_cdp_session(page)
    expect(points).to_have_count(8)
    x, y = centre_of(points.first)
    for kind, touches in (("Start", [y]), ("Move", [y - 60]), ("Move", [y - 120]), ("End", [])):
        touch_points = [{"x": x, "y": each} for each in touches]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touch_points})
    assert centre_of(points.first) == pytest.approx((x, y - 120), abs=2)
    page.get_by_role("button", name="Undo").tap()
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.touchscreen.tap(x + 180, y)
    expect(points).to_have_count(9)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for _ in range(9):
        press(page, "Remove point")
    expect(page.locator("#equation")).to_have_text("No line yet")
    expect(page.get_by_role("button", name="Fit these points")).to_be_disabled()
    page.get_by_role("radio", name="Draw samples").check()
    expect(page.locator("#hint")).to_contain_text("three points or more")
    press(page, "Start again")
    expect(page.locator("#error")).to_have_text("0.146")
    assert not Source.objects.exists()


def test_names_stay_text_and_come_back_from_a_fit(page):
    name = '<img src=x> "a" & b'
    open_result(page, "live/", text='2020,"<img src=x> ""a"" & b"\n1,2\n2,3\n4,4\n7,9\n', header_row=1, totals="keep")
    expect(page.locator("#plot .name").last).to_have_text(name)
    shown = page.locator("#equation").inner_text()
    press(page, "Fit these points")
    expect(page.locator("#result #equation")).to_have_text(shown)


def test_the_home_chart_follows_the_typing_and_loads_only_then(page, assert_accessible):
    scripts = []
    page.on("request", lambda request: "/live/" in request.url and scripts.append(request.url))
    page.goto("/")
    page.get_by_label("x, row 1").focus()
    assert scripts == []
    for cell in ("1", "3", "2", "5", "4", "9"):
        page.keyboard.type(cell)
        page.keyboard.press("Tab")
    chart = page.locator("#typed-chart")
    expect(chart.locator("figcaption")).to_have_text("y = 1 + 2x")
    assert_accessible(page)
    page.get_by_label("y, row 3").fill("9,500")
    expect(chart).to_be_empty()
    page.get_by_label("y, row 3").fill("2")
    page.reload()  # The draft comes back, and its chart with it.
    expect(chart.locator("figcaption")).to_have_text("y = 4.5 − 0.5x")
    press(page, "Clear")
    expect(chart).to_be_hidden()
    assert not Source.objects.exists()


def test_a_phone_shows_the_samples_and_their_pile_together_and_every_press_counts(new_page):
    page = new_page(**PHONE)
    page.goto("/live/")
    page.get_by_label("Draw samples").first.check()
    press(page, "Draw 100")
    press(page, "Draw 100")
    expect(page.locator("#drawn")).to_have_text("200 slopes")
    for part in ("#plot", "#pile", "#error"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_live_view_offers_no_control_before_its_script_has_come(page):
    held = []
    page.route("**/view*.js", lambda route: held.append(route))
    page.goto("/live/", wait_until="commit")
    expect(page.locator("#equation")).to_have_text("Loading…")
    expect(page.locator("#fit")).to_be_hidden()
    held[0].continue_()
    expect(page.locator("#fit")).to_be_visible()


def test_the_typed_chart_follows_though_the_typing_is_always_ahead(page):
    held = []
    page.goto("/")
    page.route("**" + page.get_attribute("#typed-chart", "data-from"), lambda route: held.append(route))
    with page.expect_request(lambda request: "\t5" in (request.post_data or "")):
        page.evaluate(FILL_CELLS, ["1", "3", "2", "5"])
    page.get_by_label("x, row 3").fill("4")
    held[0].continue_()
    expect(page.locator("#typed-chart[aria-busy] figcaption")).to_have_text("y = 1 + 2x")


def test_a_step_gets_its_picture_when_it_is_opened_on_a_wide_screen(new_page, assert_accessible):
    page, fetched = new_page(viewport=PHONE["viewport"]), []
    page.on("request", lambda request: "/live/" in request.url and fetched.append(request.url))
    open_result(page)
    page.locator("#step-products summary").click()
    expect(page.locator("#step-products .lines")).to_be_visible()
    assert fetched == []
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(page.locator("#step-products .minus")).to_have_count(2)  # (3, 85) and (7, 80), about (5, 84)
    expect(page.locator("[data-picture] > svg")).to_have_count(1)
    page.get_by_label("Notation").select_option(index=1)
    page.wait_for_url("**/*notation=*")
    press(page, "Expand all")
    expect(page.locator("#step-products .minus")).to_have_count(2)
    expect(page.locator("#step-rss .square")).to_have_count(5)
    expect(page.locator("#step-slope figcaption")).to_contain_text("Go 3 across, and the line rises by 5.769")
    assert_accessible(page)
