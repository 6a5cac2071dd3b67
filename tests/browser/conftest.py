"""A real browser on a live server. Every page is watched for errors and for requests to other sites."""

import shutil
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
REPORT_CSP_VIOLATIONS = """document.addEventListener("securitypolicyviolation",
    event => console.error(`CSP: ${event.violatedDirective} blocked ${event.blockedURI}`))"""
END_TRANSITIONS = """() => document.getAnimations()
    .filter(each => each instanceof CSSTransition).forEach(each => each.finish())"""

expect.set_options(timeout=20_000)  # The default 5 s can run out on a busy machine.


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if path is None:
        pytest.skip("browser tests need Chromium on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def site(browser, live_server):
    """The live server's address, with no slash at the end."""
    return live_server.url


@pytest.fixture
def browser_faults():
    """What went wrong in the test's pages. A test that causes a fault on purpose checks this list and clears it."""
    return []


@pytest.fixture
def new_page(browser, site, browser_faults):
    """Opens a page with cookies of its own. Takes Playwright's context options, such as viewport or color_scheme."""
    contexts = []

    def note_console_error(message):
        # Chromium logs every 4xx, but a refusal of a page or form is an answer like any other.
        refusal = "status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not refusal:
            browser_faults.append(f"{message.text} ({message.location['url']})")

    def note_other_site(request):
        if urlsplit(request.url).scheme not in ("data", "blob") and not request.url.startswith(f"{site}/"):
            browser_faults.append(f"Request to another site: {request.url}")

    def open_page(**options):
        context = browser.new_context(base_url=site, **options)
        contexts.append(context)
        context.add_init_script(REPORT_CSP_VIOLATIONS)
        context.on("console", note_console_error)
        context.on("request", note_other_site)
        context.on("weberror", lambda fault: browser_faults.append(f"Uncaught: {fault.error}"))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert browser_faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def assert_accessible():
    """Runs axe-core on a page as it stands, at WCAG 2.2 AA, in light and in dark."""

    def check(page):
        expect(page.locator("[aria-busy]")).to_have_count(0)  # What is out of date is faded on purpose.
        for scheme in ("dark", "light"):
            page.emulate_media(color_scheme=scheme)
            page.evaluate(END_TRANSITIONS)  # A colour caught halfway between the schemes has too little contrast.
            results = Axe().run(page, options={"runOnly": WCAG_22_AA, "resultTypes": ["violations"]})
            assert results.violations_count == 0, f"In {scheme}: {results.generate_report()}"

    return check
