"""Remakes the pictures in docs/images/, for the guides and the README: python -m tests.browser.screenshots"""

import re
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.conftest import CHROMIUM_NAMES
from tests.browser.guides import WALKS, Picture, open_example
from tests.operations.servers import ROOT, Server

# A guide's pictures are taken narrow, so that a phone can read them. help.css shows them at the same width.
GUIDE_WIDTH, README_WIDTH, MARGIN = 420, 1180, 10
SCALE = 1.5


def take(page, picture):
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0); document.fonts.ready")
    page.wait_for_load_state("networkidle")
    first, last = (page.locator(each).first.bounding_box() for each in (picture.first, picture.last or picture.first))
    top, bottom = max(first["y"] - MARGIN, 0), last["y"] + last["height"] + MARGIN
    clip = {"x": 0, "y": top, "width": page.viewport_size["width"], "height": bottom - top}
    page.screenshot(path=ROOT / "docs" / "images" / f"{picture.name}.png", clip=clip, full_page=True)


def main():
    for guide in (ROOT / "docs" / "guides").iterdir():
        for picture in re.findall(r"\.\./images/\w+\.png", guide.read_text(encoding="utf-8")):
            (guide.parent / picture).touch()  # A guide is not served while one of its pictures is missing.
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "data")) as server, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=next(filter(None, map(shutil.which, CHROMIUM_NAMES))))

        def start(guide, width):
            site, viewport = f"http://127.0.0.1:{server.port}", {"width": width, "height": 800}
            context = browser.new_context(base_url=site, viewport=viewport, device_scale_factor=SCALE)
            return open_example(context.new_page(), guide)

        take(start("homework-by-hand", README_WIDTH), Picture("results", ".masthead", "#result"))
        for guide, walk in WALKS.items():
            page = start(guide, GUIDE_WIDTH)
            for picture in filter(None, walk(page)):
                take(page, picture)


if __name__ == "__main__":
    main()
