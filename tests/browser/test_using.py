"""Looking first and using a model, as a person does."""

from pathlib import Path

from playwright.sync_api import expect

CARS = b"weight,power,wheels,mpg\n1,2,4,30\n2,3,4,27\n3,7,3,22\n4,8,4,21\n5,9,6,15\n6,13,4,14\n7,14,4,\n"


def file_of(content):
    return {"name": "cars.csv", "mimeType": "text/csv", "buffer": content}


def start(page):
    page.goto("/")
    page.set_input_files("#file", file_of(CARS))
    page.wait_for_selector("#share")


def test_a_cell_of_the_matrix_fits_its_pair_by_keyboard(page, assert_accessible):
    start(page)
    page.get_by_role("link", name="Look at every pair").click()
    page.get_by_role("button", name="Fit weight against power").focus()
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("weight against wheels")


def test_a_file_lasts_through_a_question_and_a_download_and_another_takes_the_model(page, assert_accessible):
    start(page)
    page.select_option("#x", "weight")
    expect(page.locator("h1")).to_have_text("mpg against weight")
    page.get_by_role("link", name="a list, a file or the blank rows").click()
    page.get_by_role("button", name="Predict for the rows that have no mpg").click()
    expect(page.locator("#predictions tbody th")).to_have_text("7")
    page.get_by_label("Or choose a file").set_input_files(file_of(b"car;weight\nA;1,250\nB;2,500\n"))
    page.get_by_role("button", name="Predict for this file").click()
    page.locator("#outcome .notice button").first.click()
    expect(page.locator("#predictions tbody tr")).to_have_count(2)
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download them").click()
    assert Path(download.value.path()).read_text().startswith('"row","car","weight","predicted"')

    page.get_by_label("The other data's file").set_input_files(
        file_of(b"MPG;z;Weight\n3;1;1,250\n5;2;2,500\n8;9;3,125\n")
    )
    page.get_by_role("button", name="Fit the model to it").click()
    page.locator(".notice button").first.click()
    expect(page.locator("h1")).to_have_text("MPG against Weight")
