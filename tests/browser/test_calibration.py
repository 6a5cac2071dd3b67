from playwright.sync_api import expect

STANDARDS = "Konzentration;Fläche\n0;0,1\n1;10,2\n2;19,7\n5;50,9\n10;99\n50;507\n100;985\n500;4890\n1000;10240\n"


def test_from_an_instrument_export_to_a_saved_batch_on_a_phone(new_page, assert_accessible):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/?next=calibration")
    page.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": STANDARDS.encode()})
    expect(page.get_by_text("do not read back within 15%").first).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Weight by 1/x²").click()
    expect(page.locator("main").get_by_text("All 8 standards read back")).to_be_visible()

    page.fill("#pasted", "Fluss;250,5;249,5\nSee;zwölf")
    page.click("#measure")
    expect(page.locator("#unknowns-error")).to_be_focused()
    page.fill("#pasted", "Fluss;250,5;249,5\nSee;20000")
    page.click("#measure")
    expect(page.get_by_role("row", name="See")).to_contain_text("Above range")
    page.fill("#limit", "1")
    page.click("#apply-limit")
    expect(page.locator("main").get_by_text("within 1%")).to_be_visible()
    assert_accessible(page)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360

    with page.expect_download() as download:
        page.get_by_role("button", name="Download (CSV)").click()
    assert "Fluss" in download.value.path().read_text("utf-8-sig")
    page.get_by_label("Name for this batch").fill("Dienstag")
    page.get_by_role("button", name="Save the batch").click()
    expect(page.get_by_role("heading", name="Dienstag")).to_be_visible()
    assert_accessible(page)


def test_a_failing_standard_is_left_out_and_the_columns_swapped_from_the_page(page):
    page.goto("/?next=calibration")
    data = b"dose,area\n10,101\n20,199\n30,400\n40,402\n50,499\n60,601\n70,700\n"
    page.set_input_files("input[type=file]", {"name": "a.csv", "mimeType": "text/csv", "buffer": data})
    page.get_by_role("button", name="Leave out row 3").click()
    expect(page.locator("main").get_by_text("All 6 standards read back")).to_be_visible()
    page.get_by_role("button", name="Swap them").click()
    expect(page.get_by_role("button", name="Find area")).to_be_visible()
