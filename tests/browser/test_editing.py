"""Drafts, and the identity of rows and columns, which both live in the browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_grid import LINE, button, cell, estimates, fit, paste, sent

KEPT = "JSON.stringify([{ ...localStorage }, { ...sessionStorage }])"


@pytest.fixture
def page(page):
    page.goto("/")
    return page


def kept(page):
    return page.evaluate(f"() => {KEPT}")


def new(page):
    page.get_by_role("link", name="New", exact=True).click()
    expect(page.get_by_role("heading", name="Type it")).to_be_visible()


def edit(page):
    page.get_by_role("link", name="Edit and refit").click()
    expect(page.get_by_role("heading", name="Edit the data")).to_be_visible()


def test_new_is_empty_once_the_grid_is_fitted_and_back_is_not(page):
    paste(page, LINE)
    fit(page)
    page.go_back()
    expect(cell(page, 5, 1)).to_have_value("5")
    page.go_forward()
    expect(page.locator(".equation")).to_be_visible()
    new(page)
    assert sent(page) == ""
    page.reload()
    assert sent(page) == ""


def test_a_draft_outlasts_a_question_until_it_is_answered(page):
    paste(page, "x\ty\n1\t1,250\n2\t2,375\n3\t3,125")
    for answered in (False, True):
        page.get_by_role("button", name="Fit typed data").click()
        expect(page.get_by_role("heading", name="A question")).to_be_visible()
        if answered:
            page.get_by_role("button", name="marks decimals").dblclick()
            expect(page.locator(".equation")).to_be_visible()
            page.go_back()
            page.get_by_role("button", name="marks thousands").click()
            expect(page.locator(".equation")).to_contain_text("937.5")
        new(page)
        expect(cell(page, 1, 1)).to_have_value("" if answered else "1,250")


def test_an_edit_has_its_own_draft_which_goes_with_the_data(page):
    paste(page, "pupil\thours\tscore\nZebedee\t1\t2\nYolanda\t2\t4\nXavier\t3\t7")
    fit(page)
    result = page.url
    new(page)
    cell(page, 1, 0).fill("unsent")
    page.goto(f"{result}edit-data/")
    cell(page, 1, 2).fill("3")
    new(page)
    assert sent(page) == "x\ty\nunsent\t" and "Zebedee" in kept(page)
    page.goto(f"{result}delete/")
    page.locator("main button").first.click()
    expect(page.locator("main")).to_contain_text("Deleted, with its data")
    page.wait_for_function(f"() => !{KEPT}.includes('Zebedee')")
    assert "unsent" in kept(page)


def test_rows_and_columns_keep_their_identity(page, assert_accessible):
    paste(page, "note\tx\ty\na\t1\t2\nb\t2\t4\nc\t3\t50\nd\t4\t8\ne\t5\t10")
    fit(page)
    page.get_by_label("Leave out row 3").click()
    expect(page.get_by_label("Put back row 3")).to_be_visible()
    edit(page)
    page.get_by_label("y, row 3 (left out)").fill("51")
    cell(page, 1, 0).focus()
    button(page, "Delete row 1").click()
    button(page, "Remove column 1").click()
    for x in ("7", "8"):
        cell(page, 1, 0).focus()
        button(page, "Insert above row 1").click()
        page.keyboard.type(f"{x}\t{2 * int(x)}")
    cell(page, 0, 0).fill("y")
    cell(page, 0, 1).fill("x")
    page.reload()
    expect(page.locator(".grid tr.left-out input").last).to_have_value("51")
    assert_accessible(page)
    answer = fit(page)
    assert (answer["y"], answer["specification"]["exclude"], estimates(answer)) == ("x", [4], [0, 2])


def test_a_shorter_table_replaces_a_longer_one(page):
    paste(page, LINE)
    paste(page, "a\tb\n7\t8\n9\t10")
    assert sent(page) == "a\tb\n7\t8\n9\t10"
    button(page, "Undo").click()
    paste(page, "7\t8\n9\t10")
    expect(page.locator(".grid-status")).to_contain_text("The 3 rows below will be fitted too")
    button(page, "Remove the rows below").click()
    assert sent(page) == "x\ty\n7\t8\n9\t10"


@pytest.mark.parametrize("top", ["Spring trial\t\nload\tgive", "load\tgive\n(N)\t(mm)", "load\t2024"])
def test_a_table_with_more_than_names_on_top_is_read_as_the_reader_would(page, top):
    paste(page, LINE.replace("x\ty", top))
    answer = fit(page)
    assert (answer["x"], answer["rows"], estimates(answer)) == (["load"], {"used": 5, "left_out": 0}, [2.2, 0.6])


def test_pasted_text_survives_a_refused_file_a_reload_a_tab_and_back(page):
    box = page.get_by_label("Paste it")
    box.fill(LINE)
    page.locator("#file").set_input_files({"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7\n"})
    expect(page.locator("#file-error")).to_contain_text("PDF")
    expect(box).to_have_value(LINE)
    page.reload()
    expect(box).to_have_value(LINE)
    page.get_by_role("link", name="Calibration").click()
    expect(page.get_by_role("heading", name="Calibration")).to_be_visible()
    expect(box).to_have_value(LINE)
    page.get_by_role("button", name="Fit pasted data").click()
    page.wait_for_url("**/calibration/")
    page.go_back()
    expect(box).to_have_value(LINE)
    new(page)
    expect(box).to_have_value("")


def test_typing_comes_before_uploading_only_on_a_phone(page):
    for width, typing_first in ((360, True), (1280, False)):
        page.set_viewport_size({"width": width, "height": 740})
        typing, uploading = (page.locator(part).bounding_box()["y"] for part in (".grid", ".drop"))
        assert (typing < uploading) == typing_first
