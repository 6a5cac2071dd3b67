import pytest
from playwright.sync_api import expect

from tests.admin.desk import QUEUE, listed, new_reviewer
from tests.web.site import upload


@pytest.fixture
def desk(page, client):
    upload(client, title="Homework")
    new_reviewer(password="a long pass phrase")
    page.goto(QUEUE)
    page.get_by_label("Username").fill("reviewer")
    page.get_by_label("Password").fill("a long pass phrase")
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("link", name="Homework")).to_be_visible()
    return page


def test_reviewing_one_analysis(desk, assert_accessible):
    desk.get_by_role("link", name="Homework").click()
    expect(desk.locator(".chart-plot[data-drawn]")).to_have_count(2, timeout=30_000)
    desk.get_by_role("button", name="Verify again").click()
    expect(desk.get_by_role("heading", name="Verified again: no differences")).to_be_visible()
    desk.get_by_label("Note").fill("Too few rows")
    desk.get_by_role("button", name="Flag").click()
    expect(desk.get_by_text("Flagged by reviewer")).to_contain_text("Too few rows")
    assert_accessible(desk)
    desk.set_viewport_size({"width": 360, "height": 740})
    assert desk.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_withdrawing_everything_that_a_search_finds(desk, assert_accessible):
    listed(*["Spam"] * 70)
    desk.goto(f"{QUEUE}?q=spam")
    assert_accessible(desk)
    desk.locator("#action-toggle").check()
    desk.get_by_text("Select all 70").click()
    desk.locator("select[name=action]").select_option("withdraw")
    desk.get_by_role("button", name="Go").click()
    expect(desk.get_by_role("heading", name="Withdraw 70 analyses?")).to_be_visible()
    assert_accessible(desk)
    desk.get_by_role("button", name="Withdraw").click()
    expect(desk.get_by_text("Withdrew 70 analyses.")).to_be_visible()
