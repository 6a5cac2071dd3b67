from playwright.sync_api import expect

from tests.browser.network import Network
from tests.homework.classes import CANVAS, right_answers, rows_of
from tests.web.site import HOURS

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()


def own_numbers(page):
    expect(page.locator("#worksheet")).to_be_visible()
    cells = page.locator(".data-rows td").all_inner_texts()
    return {"x": cells[::2], "y": cells[1::2]}


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_homework_is_set_done_on_a_phone_and_marked(new_page, assert_accessible):
    teacher, phone = new_page(timezone_id="America/Chicago"), new_page(**PHONE)
    created = teacher.request.post("/api/analyses/", form={"text": HOURS}).json()
    teacher.goto(f"{created['url']}?at=6")
    press(teacher, "Set as homework")
    teacher.get_by_label("Context").fill("Hours of revision, and the score in a test out of 100.")
    teacher.get_by_text("Choose questions one by one").click()
    teacher.get_by_role("checkbox", name="Share of the variation").check()
    expect(teacher.get_by_label("My own choice")).to_be_checked()
    teacher.get_by_label("Closing time (optional)").fill("2099-01-15T17:00")
    teacher.get_by_text("Class list (optional)").click()
    teacher.get_by_label("Or a CSV file").set_input_files(
        {"name": "grades.csv", "mimeType": "text/csv", "buffer": CANVAS.encode()}
    )
    assert_accessible(teacher)
    teacher.get_by_role("button", name="Set the homework").dblclick()
    expect(teacher.get_by_text("closes Thu 15 Jan 2099, 17:00 CST")).to_be_visible()
    link = teacher.get_by_label("The link for the class").input_value()
    press(teacher, "Preview as a student")
    teacher.locator("#work-slope").fill(right_answers(own_numbers(teacher))["slope"])
    press(teacher, "Hand in")
    expect(teacher.get_by_role("heading", name="1 out of 4")).to_be_visible()

    phone.goto(link)
    phone.get_by_label("Your name").fill("Bo Chen")
    press(phone, "Get my numbers")
    expect(phone.get_by_text("more than one student")).to_be_focused()
    assert_accessible(phone)
    phone.get_by_label("Your name").fill("Ana Rivera")
    press(phone, "Get my numbers")
    right = right_answers(own_numbers(phone))
    for name, text in (right | {"slope": f"-{right['slope']}"}).items():
        phone.locator(f"#work-{name}").fill(text)
    phone.locator("#work-slope").press("Enter")
    phone.reload()
    expect(phone.get_by_text("2 attempts left")).to_be_visible()
    expect(phone.locator("#work-intercept")).to_have_value(right["intercept"])
    phone.get_by_role("button", name="Hand in").dblclick()
    expect(phone.get_by_role("heading", name="Handed in: 3 out of 4")).to_be_in_viewport()
    expect(phone.locator("#result")).to_contain_text("a lost sign")
    expect(phone.get_by_text("1 attempt left")).to_be_visible()
    assert_accessible(phone)
    assert_fits(phone)
    phone.locator("#work-slope").fill(right["slope"])
    phone.reload()
    expect(phone.locator("#work-slope")).to_have_value(right["slope"])
    expect(phone.locator("#work-slope-verdict")).to_have_count(0)
    press(phone, "Hand in")
    expect(phone.get_by_role("heading", name="Handed in: 4 out of 4")).to_be_visible()
    assert phone.evaluate("Object.keys(localStorage)") == []

    press(teacher, "back to the teacher’s page")
    expect(teacher.get_by_role("row", name="slope a lost sign 1")).to_be_visible()
    assert_accessible(teacher)
    press(teacher, "Rivera, Ana")
    teacher.get_by_label("Mark (blank").fill("3,5")
    press(teacher, "Save")
    expect(teacher.get_by_text("3.5 out of 4, as you changed it")).to_be_visible()
    assert_accessible(teacher)
    teacher.set_viewport_size(PHONE["viewport"])
    assert_fits(teacher)
    teacher.get_by_role("link", name="←").click()
    teacher.get_by_label("Gradebook column").select_option("Regression (102)")
    with teacher.expect_download() as download:
        press(teacher, "Download for Canvas")
    assert rows_of(download.value.path().read_bytes())[1]["Regression (102)"] == "8.75"
    assert_fits(teacher)
    press(teacher, "Change the homework")
    teacher.get_by_label("Now, and take no more work").check()
    assert_fits(teacher)
    press(teacher, "Save the changes")
    expect(teacher.get_by_text("The changes are saved.").first).to_be_visible()

    laptop = new_page(java_script_enabled=False)
    laptop.goto(phone.get_by_label("Your private link").input_value())
    expect(laptop.get_by_text("Your teacher has set your mark to 3.5 out of 4")).to_be_visible()
    phone.reload()
    press(phone, "See the worked answers")
    expect(phone.locator("#step-slope summary")).to_contain_text(right["slope"][:3])
    assert_fits(phone)


def test_a_sheet_takes_no_typing_while_it_is_being_handed_in(new_page, monkeypatch, browser_faults):
    teacher, network = new_page(), Network(monkeypatch)
    teacher.goto(teacher.request.post("/api/analyses/", form={"text": HOURS}).json()["url"])
    press(teacher, "Set as homework")
    press(teacher, "Set the homework")
    press(teacher, "Preview as a student")
    slope = teacher.locator("#work-slope")
    slope.fill("1")
    network.dropped.append("^POST")
    press(teacher, "Hand in")
    expect(teacher.get_by_text("could not be reached")).to_be_visible()
    expect(slope).to_be_editable()
    network.dropped.clear()
    browser_faults.clear()  # The browser logs a request that failed.
    gate = network.hold(lambda request: request.method == "POST")
    press(teacher, "Hand in")
    gate.wait_for_request()
    expect(slope).not_to_be_editable()
    gate.open()
    expect(teacher.get_by_role("heading", name="0 out of")).to_be_visible()
    expect(slope).to_be_editable()
