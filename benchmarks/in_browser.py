"""How soon charts are on screen, in Showfit and in a peer, taking turns in one Chromium."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import files, servers
from benchmarks.timing import medians, print_heading, print_row

TARGETS = {100: "1.5× (goal 2×)", 10_000: "3×", 100_000: "10×", 1_000_000: "25×"}
DESKTOP = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True, "device_scale_factor": 3}
PHONE_NETWORK = {"offline": False, "latency": 60, "downloadThroughput": 9e6 / 8, "uploadThroughput": 9e6 / 8}
PHONE_SLOWDOWN = 4
CHOOSING_MILLISECONDS = 1000
WINDOW_OPENING_MILLISECONDS = 1500  # A new window loads its own address bar, on the same cores as the page.

# Conditions on the page, in JavaScript.
FIRST_CHART = "document.querySelector('[data-chart=scatter] svg')?.checkVisibility()"
BOTH_CHARTS = f"{FIRST_CHART} && document.querySelector('[data-chart=residuals] svg')"
WHOLE_PAGE = (
    "document.getElementById('step-slope') && "
    "document.querySelectorAll('main .js-plotly-plot:has(.main-svg .trace)').length >= 2"
)
SHINY_FIRST_PLOT = "document.querySelector('#fit img')?.naturalWidth"
SHINY_BOTH_PLOTS = f"{SHINY_FIRST_PLOT} && document.querySelector('#residuals img')?.naturalWidth"
SHINY_READY = "window.Shiny?.shinyapp?.isConnected()"
# The clock runs in the page, and stops once the frame in which the condition holds has been painted.
WHEN_SHOWN = """new Promise(resolve => {
  const look = () => requestAnimationFrame(() => (%s) ? setTimeout(() => resolve(performance.now())) : look());
  look();
})"""
FROM_THE_CHANGE = """() => { addEventListener("change", () => {
  const start = performance.now();
  window.elapsed = %s.then(end => end - start);
}, { capture: true, once: true }); }"""


def beside_shiny(folder: Path) -> None:
    print_heading("File chosen to both charts drawn", "Showfit", "Shiny", "Ratio", "Target")
    with servers.showfit(folder) as showfit, servers.shiny() as shiny, _chromium() as browser:
        page = browser.new_page(**DESKTOP)
        timers = (
            partial(_choose_file, page, showfit.url, BOTH_CHARTS),
            partial(_choose_file, page, shiny.url, SHINY_BOTH_PLOTS, ready=SHINY_READY),
        )
        for rows, target in TARGETS.items():
            own, peer = medians(partial(_on_a_new_file, folder, rows, *timers), runs=11 if rows < 100_000 else 3)
            print_row(f"{rows:,} rows", f"{own:.3f} s", f"{peer:.3f} s", f"{peer / own:.1f}×", target)


def on_a_phone(folder: Path) -> None:
    print_heading("A shared link on a phone, empty cache", "Showfit", "Shiny", "Ratio", "Target")
    with servers.showfit(folder) as showfit, servers.shiny() as shiny, _chromium() as browser:
        link = showfit.create(servers.form(file=files.csv(files.timed_table(100))))["url"]
        own, own_bytes, peer, peer_bytes = medians(
            lambda: (
                *_visit_by_phone(browser, link, FIRST_CHART),
                *_visit_by_phone(browser, f"{shiny.url}/?saved", SHINY_FIRST_PLOT),
            ),
            runs=5,
        )
    print_row("To the first chart", f"{own:.3f} s", f"{peer:.3f} s", f"{peer / own:.1f}×", "2×")
    print_row("Fetched in all", f"{own_bytes / 1000:.0f} KB", f"{peer_bytes / 1000:.0f} KB", "", "400 KB")


def beside_the_release(folder: Path) -> None:
    print_heading("The whole page, with its steps and Plotly live", "Showfit", "Release 0.1.0", "Ratio", "Target")
    with servers.showfit(folder) as now, servers.released_showfit(folder) as before, _chromium() as browser:
        pages = {server.url: browser.new_page(**DESKTOP) for server in (now, before)}
        for what, way in (("From choosing a file", _choose_file), ("From a link", _follow_link)):
            timers = (partial(way, page, url, WHOLE_PAGE) for url, page in pages.items())
            own, released = medians(partial(_on_a_new_file, folder, 100, *timers), runs=11)
            print_row(what, f"{own:.3f} s", f"{released:.3f} s", f"{released / own:.1f}×", "1×")


@contextmanager
def _chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])


def _on_a_new_file(folder: Path, rows: int, *timers: Callable[[Path], float]) -> list[float]:
    """Each timer's seconds on the same new file."""
    path = files.saved(folder, files.csv(files.timed_table(rows)))
    return [timer(path) for timer in timers]


def _choose_file(page: Page, url: str, shown: str, path: Path, ready: str = "true") -> float:
    page.goto(url)
    page.wait_for_function(f"() => Boolean({ready})")
    page.wait_for_timeout(CHOOSING_MILLISECONDS)
    page.evaluate(FROM_THE_CHANGE % (WHEN_SHOWN % shown))
    page.set_input_files("input[type=file]", path)
    seconds = page.evaluate("() => window.elapsed") / 1000
    page.wait_for_timeout(300)  # What follows the charts must not run in the peer's time.
    return seconds


def _follow_link(page: Page, url: str, shown: str, path: Path) -> float:
    created = page.request.post(f"{url}/api/analyses/", form={"text": path.read_text()}).json()
    page.goto(created["url"], wait_until="commit")
    return page.evaluate(f"() => {WHEN_SHOWN % shown}") / 1000


def _visit_by_phone(browser: Browser, link: str, shown: str) -> tuple[float, float]:
    """The seconds until it is shown, and the bytes fetched by the time that the page has gone quiet."""
    with browser.new_context(**PHONE) as context:
        page, sizes = context.new_page(), []
        page.wait_for_timeout(WINDOW_OPENING_MILLISECONDS)
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", PHONE_NETWORK)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": PHONE_SLOWDOWN})
        devtools.on("Network.loadingFinished", lambda finished: sizes.append(finished["encodedDataLength"]))
        page.add_init_script(f"window.elapsed = {WHEN_SHOWN % shown}")
        page.goto(link, wait_until="networkidle")
        return page.evaluate("() => window.elapsed") / 1000, sum(sizes)
