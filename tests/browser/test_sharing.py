"""A teacher with a class list is asked before names are shared, and can take an edit link back."""

from playwright.sync_api import expect

CLASS = "Students,Test,Score\n" + "".join(
    f"{name},Quiz {quiz},{50 + 7 * row % 23 + 3 * column}\n"
    for row, name in enumerate(("Ash", "Birch", "Cedar"))
    for column, quiz in enumerate("ABC")
)


def test_names_are_shared_only_on_request_and_an_edit_link_can_be_revoked(new_page, assert_accessible):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/")
    page.set_input_files("input[type=file]", {"name": "7b.csv", "mimeType": "text/csv", "buffer": CLASS.encode()})
    expect(page.locator("main").get_by_text("Anyone with the link will see every row")).to_be_visible()
    page.get_by_role("button", name="Predict Score from Test").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Score against Test")

    page.select_option("#x", "Students")
    expect(page.locator("main").get_by_text("“Students” holds text, which may name people.")).to_be_visible()
    page.get_by_role("button", name="Fit, and let the link show this column").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Score against Students")

    page.get_by_text("take it to another device").click()
    page.get_by_role("button", name="Get a private edit link").click()
    link = page.get_by_label("Private edit link").input_value()
    page.get_by_role("link", name="revoke it").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Revoke the edit links?")
    assert_accessible(page)
    page.get_by_role("button", name="Revoke every edit link").click()
    expect(page.locator("main").get_by_text("The edit links are revoked.")).to_be_visible()
    assert new_page().goto(link).status == 404
