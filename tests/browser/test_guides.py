"""A guide's bold words and its figures must be on the pages that it leads through."""

import re

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.guides import WALKS, open_example
from tests.browser.screenshots import SCALE

GUIDES = settings.SHOWFIT_DOCS_DIR / "guides"
FIGURE = re.compile(r"−?\d+\.\d+%?|\d+%")


def words_on(page):
    """As laid out, which keeps cells apart; and as sent, which includes what is folded."""
    return " ".join(f"{page.inner_text('body')} {page.text_content('body')}".split())


@pytest.mark.parametrize("guide", [file.stem for file in sorted(GUIDES.glob("*.md"))])
def test_a_guide_can_be_followed_on_a_phone_and_quotes_what_it_finds(new_page, guide):
    reading = new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    reading.goto("/")
    seen, pictures = words_on(reading), set()
    page = open_example(reading, guide)
    for picture in WALKS[guide](page):
        seen += f" {words_on(page)}"
        pictures |= {picture.name} if picture else set()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    text = " ".join((GUIDES / f"{guide}.md").read_text(encoding="utf-8").split())
    assert pictures == set(re.findall(r"images/(\w+)\.png", text))
    prose = re.sub(r"\]\(.*?\)|`.*?`", "", text)
    assert [words for words in re.findall(r"\*\*(.*?)\*\*", prose) if words not in seen] == []
    assert set(FIGURE.findall(prose)) - set(FIGURE.findall(seen)) == set()


@pytest.mark.parametrize("address", ["/help/", "/help/guides/calibration/", "/help/api/"])
def test_help_fits_a_phone_and_is_accessible(new_page, assert_accessible, address):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert_accessible(page)


@pytest.mark.parametrize("guide", WALKS)
def test_a_guides_pictures_are_near_life_size_on_a_phone_and_dark_in_the_dark(new_page, guide):
    page = new_page(viewport={"width": 390, "height": 740}, color_scheme="dark")
    page.goto(f"/help/guides/{guide}/")
    pictures = page.locator(".help img")
    assert min(pictures.evaluate_all("all => all.map(each => each.width / each.naturalWidth)")) * SCALE > 0.8
    expect(pictures.first).to_have_css("filter", re.compile("invert"))
    page.emulate_media(media="print")
    expect(pictures.first).to_have_css("filter", "none")


def test_the_calibration_guides_second_example_opens_as_a_run(page):
    page.goto("/help/guides/calibration/")
    with page.context.expect_page() as opened:
        page.get_by_role("button", name="a whole run").click()
    expect(opened.value).to_have_url(re.compile("/run/$"))


def test_a_heading_leads_to_its_entry_in_the_glossary_and_the_result_stays_as_it_was(page):
    page = open_example(page, "several-predictors")
    page.locator(".step > summary").first.click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Adjusted R²").click()
    expect(opened.value.locator(":target")).to_have_text("Adjusted R squared")
    expect(page.locator(".step[open]")).to_have_count(1)


def test_a_double_click_opens_an_example_once(page):
    page.goto("/help/guides/lab-report/")
    with page.context.expect_page() as opened:
        page.locator("[name=example]").dblclick(delay=80)
    opened.value.wait_for_selector("#share")
    assert len(page.context.pages) == 2
