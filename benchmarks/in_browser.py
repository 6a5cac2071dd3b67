"""From choosing a file to both charts on screen, in Showfit and in Shiny, taking turns in one Chromium."""

import shutil
import statistics
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks import files, servers
from benchmarks.timing import print_heading, print_row

TARGETS = {100: "1× (goal 2×)", 10_000: "2×", 100_000: "6×", 1_000_000: "20×"}
SHOWFIT = {"ready": "window.Plotly", "drawn": "document.querySelectorAll('.chart-plot[data-drawn]').length >= 2"}
SHINY = {
    "ready": "window.Shiny?.shinyapp?.isConnected()",
    "drawn": "[...document.querySelectorAll('#fit img, #residuals img')].filter(img => img.naturalWidth).length == 2",
}
# The clock runs in the page, from the change event to the frame after the one in which both charts are there.
STOPWATCH = """() => { window.elapsed = new Promise(resolve => addEventListener("change", () => {
  const start = performance.now();
  const look = () => (%s) ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(look);
  look();
}, { capture: true, once: true })); }"""
CHOOSING_MILLISECONDS = 1000


def run(folder: Path) -> None:
    print_heading("File chosen to both charts drawn", "Showfit", "Shiny", "Ratio", "Target")
    with servers.showfit(folder) as showfit, servers.shiny() as shiny, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        for rows, target in TARGETS.items():
            ours, theirs = [], []
            for _ in range(8 if rows < 100_000 else 4):
                path = files.saved(folder, files.csv(files.timed_table(rows)))
                ours.append(_seconds(page, showfit.url, path, **SHOWFIT))
                theirs.append(_seconds(page, shiny.url, path, **SHINY))
            own, peer = statistics.median(ours[1:]), statistics.median(theirs[1:])
            print_row(f"{rows:,} rows", f"{own:.3f} s", f"{peer:.3f} s", f"{peer / own:.1f}×", target)


def _seconds(page: Page, url: str, path: Path, ready: str, drawn: str) -> float:
    page.goto(url)
    page.wait_for_function(f"() => Boolean({ready})")
    page.wait_for_timeout(CHOOSING_MILLISECONDS)
    page.evaluate(STOPWATCH % drawn)
    page.set_input_files("input[type=file]", path)
    return page.evaluate("() => window.elapsed") / 1000
