"""The Content-Security-Policy, as a browser enforces it."""

from playwright.sync_api import expect


def test_an_inline_script_does_not_run(page, browser_faults):
    page.goto("/")
    page.evaluate("() => document.body.insertAdjacentHTML('beforeend', '<button id=b onclick=\"ran=1\">b</button>')")
    with page.expect_console_message(lambda message: "CSP: script-src" in message.text):
        page.click("#b")
    assert page.evaluate("() => window.ran") is None
    assert browser_faults
    browser_faults.clear()


def test_the_api_docs_lead_from_a_request_to_the_shape_of_its_answer(page):
    page.goto("/api/docs")
    expect(page.get_by_role("row", name="date_order")).to_contain_text("dmy, mdy or ymd")
    page.get_by_role("link", name="CreatedOut").click()
    expect(page.get_by_role("rowheader", name="edit_token")).to_be_visible()


def test_an_admin_can_log_in_under_the_policy(page, admin_user):
    page.goto("/admin/")
    page.fill("[name=username]", admin_user.username)
    page.fill("[name=password]", "password")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
