"""The page stays put and loses nothing, however late answers come and in whatever order, in Chromium and in Firefox."""

import shutil

import pytest
from marionette_driver.marionette import Marionette

from analyses.models import Analysis
from tests.browser.network import Network
from tests.browser.tabs import ChromiumTab, FirefoxTab

TABLE = "hours,sleep,age,score\n2,6,20,70\n3,8,23,85\n5,9,21,95\n7,5,25,80\n8,7,22,90\n"
WIDTH, HEIGHT = 1100, 700


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("needs Firefox on PATH")
    folder = tmp_path_factory.mktemp("firefox")
    marionette = Marionette(bin=path, port=0, headless=True, workspace=str(folder), gecko_log=str(folder / "log"))
    marionette.start_session()
    marionette.set_window_rect(width=WIDTH, height=HEIGHT)
    yield marionette
    marionette.quit(in_app=False)
    marionette.cleanup()


@pytest.fixture
def network(monkeypatch):
    network = Network(monkeypatch)
    network.dropped.append("plotly")  # It is slow to load, and the ready charts stand without it.
    yield network
    network.let_all_through()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, browser, site, network):
    """On the result for score against hours, which it owns."""
    if request.param == "firefox":
        tab = FirefoxTab(request.getfixturevalue("firefox"))
    else:
        tab = ChromiumTab(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}))
        request.addfinalizer(tab.page.context.close)
    tab.visit(f"{site}/")
    tab.run("text => { document.querySelector('#text').value = text }", TABLE)
    tab.of("#text", "element.form.requestSubmit()")
    tab.until(lambda: tab.has("#share"))
    if tab.of("#x", "element.value") != "hours":
        show_model(tab, "hours")
    network.posts.clear()
    return tab


def show_model(tab, x):
    tab.choose("#x", x)
    wait_for_model(tab, x)
    return tab.address()


def shows_model(tab, x):
    return tab.has("#equation") and x in tab.text("#equation") and x in tab.text("#data-table thead")


def wait_for_model(tab, x):
    tab.until(lambda: shows_model(tab, x))


def test_a_new_route_or_notation_moves_nothing_and_keeps_the_charts(tab):
    tab.click("#step-slope summary")
    tab.of("#route", "element.scrollIntoView({block: 'center'})")
    tab.of("[data-chart=residuals]", "(element.isTheSame = true)")
    top = tab.top("#route")
    for name, value in (("route", "sums"), ("notation", "mx_c")):
        tab.choose(f"#{name}", value)
        tab.until(lambda asked=f"{name}={value}": asked in tab.of("#link", "element.value"))
        assert tab.top("#route") == pytest.approx(top, abs=1)
    assert tab.of("#step-slope", "element.open")
    assert tab.of("[data-chart=residuals]", "element.isTheSame")


def test_working_out_the_sums_moves_nothing(tab, site):
    tab.visit(f"{site}/sums/")
    for name, value in (("n", "5"), ("sum_x", "25"), ("sum_y", "420"), ("sum_xy", "2150"), ("sum_x2", "151")):
        tab.fill(f"[name={name}]", value)
    tab.of("#work-it-out", "element.scrollIntoView({block: 'center'})")
    top = tab.top("#work-it-out")
    tab.click("#work-it-out")
    tab.until(lambda: tab.has("#step-slope"))
    assert tab.top("#work-it-out") == pytest.approx(top, abs=1)


def test_what_is_typed_while_an_answer_is_on_its_way_stays(tab, network):
    late = network.hold(lambda request: request.GET.get("at") == "4")
    tab.fill("#at-1", "4")
    tab.press("Enter")
    late.wait_for_request()
    tab.fill("[name=title]", "Half a tit")
    tab.fill("#at-1", "7.")
    late.open()
    tab.until(lambda: "82.08" in tab.text("#prediction"))
    tab.type("5")
    assert [tab.of(box, "element.value") for box in ("#at-1", "[name=title]")] == ["7.5", "Half a tit"]


def test_an_overtaken_answer_is_dropped(tab, network):
    late = network.hold(lambda request: request.GET.get("confidence") == "0.99")
    tab.choose("#confidence", "0.99")
    late.wait_for_request()
    tab.choose("#confidence", "0.8")
    tab.until(lambda: "80% interval" in tab.text("#coefficients"))
    late.open()
    assert "80% interval" in tab.text("#coefficients")
    assert "confidence=0.8&" in tab.address()


def test_the_answer_comes_first_and_the_rest_of_an_earlier_model_never_joins_it(tab, network):
    late = network.hold(lambda request: request.headers.get("Showfit-Part") == "rest")
    tab.choose("#x", "sleep")
    late.wait_for_request()
    tab.until(lambda: "sleep" in tab.text("#equation"))
    assert tab.has("[data-chart=residuals] svg text")
    assert not tab.has("#steps")
    show_model(tab, "age")
    late.open()
    assert shows_model(tab, "age")


def test_a_rest_that_fails_says_so(tab, network):
    network.dropped.append("^GET /a/")
    tab.choose("#x", "sleep")
    tab.until(lambda: tab.has("#rest-pending .error"))
    network.dropped.pop()
    assert tab.of("#rest-pending a", "element.pathname") == tab.address()


def test_back_twice_quickly_shows_the_model_of_its_address(tab, network):
    first, second = tab.address(), show_model(tab, "sleep")
    show_model(tab, "age")
    late = network.hold(lambda request: request.path == second)
    tab.back()
    late.wait_for_request()
    tab.until(lambda: not tab.has("#equation"))
    tab.back()
    wait_for_model(tab, "hours")
    late.open()
    assert shows_model(tab, "hours")
    assert tab.address() == first


def test_back_to_a_section_of_another_model_shows_that_model(tab):
    tab.click(".pinned [href='#figures']")
    show_model(tab, "sleep")
    tab.back()
    wait_for_model(tab, "hours")


def test_back_while_offline_says_so_and_shows_no_model(tab, network):
    show_model(tab, "sleep")
    network.dropped.append("^GET /a/")
    tab.back()
    tab.until(lambda: "could not be reached" in tab.text("main"))
    assert not tab.text("#equation")
    network.dropped.pop()
    tab.click("#travel-again")
    wait_for_model(tab, "hours")


def test_arrow_keys_save_nothing_until_enter(tab, network):
    saved = Analysis.objects.count()
    tab.of("#x", "element.focus()")
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp"):  # past “score”, which would swap x and y
        tab.press(key)
    assert tab.has("#columns button")
    tab.press("Enter")
    wait_for_model(tab, "age")
    assert tab.of("#y", "element.value") == "score"
    assert (len(network.posts), Analysis.objects.count()) == (1, saved + 1)


def test_a_double_click_sends_once(tab, network):
    late = network.hold(lambda request: request.method == "POST")
    tab.click("[aria-label='Leave out row 2']", count=2)
    late.wait_for_request()
    late.open()
    tab.until(lambda: "row 2" in tab.text("#result"))
    assert len(network.posts) == 1
