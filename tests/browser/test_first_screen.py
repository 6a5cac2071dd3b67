"""What a phone shows before any scrolling."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SALES = "sales,television,radio,newspaper\n" + "".join(
    f"{3 + row + row * 7 % 5},{row * 20 + row % 3},{row * 11 % 17},{row * 5 % 13}\n" for row in range(1, 16)
)


def test_several_predictors_show_their_chart_and_no_term_is_split(new_page):
    page = new_page(**PHONE)
    body = f"y=sales&x=television&x=radio&x=newspaper&text={SALES}"
    made = page.request.post("/api/analyses/", data=body, headers={"Content-Type": "application/x-www-form-urlencoded"})
    page.goto(made.json()["url"])
    expect(page.locator("[data-chart=scatter] .chart-plot")).to_be_in_viewport(ratio=1)
    terms = [term.bounding_box() for term in page.locator("#equation span span").all()]
    assert len(terms) == 4 and len({term["y"] for term in terms}) > 1
    assert len({round(term["height"]) for term in terms}) == 1


def test_the_grid_can_be_filled_and_fitted_without_scrolling(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    expect(page.get_by_role("button", name="Fit typed data")).to_be_in_viewport(ratio=1)


def test_the_live_view_says_how_to_leave_full_screen(page):
    page.goto("/live/")
    page.get_by_role("button", name="Full screen").click()
    page.get_by_role("button", name="Exit full screen").click()
    expect(page.locator("#screen")).to_have_text("Full screen")


def test_a_link_to_a_section_lands_on_it_though_the_page_arrives_slowly(new_page):
    page = new_page(**PHONE)
    link = page.request.post("/api/analyses/", form={"text": SALES, "y": "sales", "x": "radio"}).json()["url"]
    devtools = page.context.new_cdp_session(page)
    slow = {"offline": False, "latency": 0, "downloadThroughput": 60_000, "uploadThroughput": -1}
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", slow)
    page.goto(f"{link}#figures")
    expect(page.locator("#tables-heading")).to_be_in_viewport()
