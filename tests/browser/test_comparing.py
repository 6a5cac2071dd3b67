"""A three-step hierarchical regression, from the file to the table on the clipboard."""

import pytest
from playwright.sync_api import expect

from tests.fitting.comparing.pairs import ATTITUDE

PASTED = """async () => {
    const [item] = await navigator.clipboard.read();
    const page = new DOMParser().parseFromString(await (await item.getType("text/html")).text(), "text/html");
    return [...page.querySelector("table").rows].map(row => [...row.cells].map(cell => cell.textContent));
}"""


@pytest.mark.parametrize("width", [1280, 360])
def test_three_steps_and_the_table_for_word(new_page, assert_accessible, width):
    page = new_page(viewport={"width": width, "height": 800}, permissions=["clipboard-read", "clipboard-write"])
    page.goto("/")
    gappy = ATTITUDE + "50,50,50,50,,50,50\n"
    page.set_input_files("#file", {"name": "attitude.csv", "mimeType": "text/csv", "buffer": gappy.encode()})
    for side, name in (("y", "rating"), ("x", "complaints")):
        page.locator("#share").wait_for()
        if page.input_value(f"#{side}") != name:
            with page.expect_navigation():
                page.select_option(f"#{side}", name)
    page.locator("#result").get_by_role("link", name="Add predictors and compare").click()
    for block in (["learning", "advance"], ["raises"]):
        for name in block:
            page.get_by_role("group", name="Columns").get_by_label(name).check()
        page.get_by_role("button", name="Add and compare").dblclick()
        expect(page.locator(".compared li").last).to_contain_text(block[-1])
    page.get_by_role("button", name="Refit on the rows that they share").click()
    expect(page.locator(".change").last).to_contain_text("F(2, 26) = 2.1, p = 0.143")
    page.select_option("#beneath", "beta")
    expect(page.locator("#side-by-side")).to_contain_text("standardized coefficients (β)")
    page.get_by_role("button", name="Copy for Word").click()
    rows = page.evaluate(PASTED)
    assert rows[0] == ["", "Model 1", "Model 2", "Model 3"] and ["N", "30", "30", "30"] in rows
    assert rows[3][:2] == ["", "(0.825)"]  # R: cor(attitude$rating, attitude$complaints)
    page.get_by_role("button", name="Expand all").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert_accessible(page)


def test_a_question_about_a_block_comes_into_view_on_a_phone(new_page):
    page = new_page(viewport={"width": 360, "height": 400})
    rows = "x,y,tutor\n" + "".join(f"{at},{at * at % 7},{('Anna', 'Ben')[at % 2]}\n" for at in range(8))
    page.goto("/")
    page.set_input_files("#file", {"name": "tutors.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    page.locator("#result").get_by_role("link", name="Add predictors and compare").click()
    page.get_by_role("group", name="Columns").get_by_label("tutor").check()
    page.get_by_role("button", name="Add and compare").click()
    expect(page.locator("#refusal")).to_be_focused()
    expect(page.locator("#refusal")).to_be_in_viewport()
    page.get_by_role("button", name="Fit, and let the link show this column").click()
    expect(page.locator(".compared li").last).to_contain_text("y against x and tutor")
