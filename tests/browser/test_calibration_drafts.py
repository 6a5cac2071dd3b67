"""Nothing typed on a calibration page is lost before it is saved."""

from playwright.sync_api import expect

from tests.browser.test_calibration import ONE_FAILS, cell, open_with, paste, result, says


def test_unknowns_roles_and_particulars_outlast_a_reload_and_a_refit_until_they_are_saved(page):
    open_with(page, ONE_FAILS)
    paste(page, "Weir\t450\t3\nFord\t300\t7")
    page.get_by_label("What column 3 holds").select_option("Dilution")
    page.fill("#analyst", "RK")

    def reloads_whole():
        page.reload()
        expect(cell(page, 2, 0)).to_have_value("Ford")
        expect(page.get_by_label("What column 3 holds")).to_have_value("dilution")
        expect(page.locator("#analyst")).to_have_value("RK")

    reloads_whole()
    page.click("#measure")
    expect(result(page, "Ford")).to_contain_text("× 7")
    reloads_whole()
    with page.expect_download():
        page.get_by_role("button", name="Download (CSV)").click()
    reloads_whole()
    page.get_by_role("button", name="Leave out row 3").click()
    says(page, "All 6 standards read back")
    reloads_whole()

    address = page.url
    page.get_by_role("button", name="Save the batch").click()
    says(page, "Copy the link")
    page.goto(address)
    expect(cell(page, 2, 0)).to_have_value("")


def test_a_runs_particulars_outlast_a_reload(page):
    page.goto("/?next=calibration")
    page.get_by_role("button", name="An ELISA").click()
    page.fill("#run-name", "Plate 4")
    page.reload()
    expect(page.locator("#run-name")).to_have_value("Plate 4")


def test_a_viewers_unknowns_last_until_the_analysis_is_deleted(page, new_page):
    open_with(page, ONE_FAILS)
    says(page, "The standards, read back")
    viewer = new_page()
    viewer.goto(page.url)
    paste(viewer, "Weir\t450\nFord\t300")
    for _ in range(2):
        with viewer.expect_response(lambda response: response.request.method == "HEAD"):
            viewer.reload()
        viewer.wait_for_load_state("networkidle")
        expect(cell(viewer, 2, 0)).to_have_value("Ford")

    page.goto(page.url.replace("calibration/", "delete/"))
    page.get_by_role("button", name="Delete").first.click()
    says(page, "eleted")
    viewer.goto("/")
    viewer.wait_for_function("() => !JSON.stringify(localStorage).includes('Ford')")
