import pytest
from playwright.sync_api import expect

PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const options = { clipboardData, bubbles: true, cancelable: true };
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", options));
}"""
LINE = "x\ty\n1\t2\n2\t4\n3\t5\n4\t4\n5\t5"  # y = 2.2 + 0.6x


@pytest.fixture
def page(page):
    page.goto("/")
    return page


def cell(page, row, column):
    return page.locator(f'.grid input[data-row="{row}"][data-column="{column}"]')


def button(page, name):
    return page.locator(".grid").get_by_role("button", name=name)


def sent(page):
    return page.locator("textarea[name=grid]").input_value()


def paste(page, text, row=1, column=0):
    cell(page, row, column).focus()
    page.evaluate(PASTE, text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def marked(page):
    return page.locator(".grid [aria-invalid]").evaluate_all("inputs => inputs.map(input => input.value)")


def fit(page):
    page.get_by_role("button", name="Fit typed data").click()
    page.wait_for_url("**/a/*/")
    return page.request.get(f"/api/analyses/{page.url.split('/')[-2]}/").json()


def estimates(answer):
    return [term["estimate"] for term in answer["terms"]]


def test_typing_with_tab_and_enter_gives_the_fit(page):
    cell(page, 1, 0).click()
    for x, y in [(1, 2), (2, 4), (3, 5), (4, 4), (5, 5)]:
        press(page, str(x), "Tab", str(y), "Enter")
    assert sent(page) == LINE
    assert estimates(fit(page)) == [2.2, 0.6]


def test_enter_goes_down_a_column_and_rows_appear(page):
    cell(page, 1, 1).click()
    for digit in "123456789":
        press(page, digit, "Enter")
    expect(cell(page, 10, 1)).to_be_focused()
    press(page, "Shift+Enter", "0")
    assert sent(page).endswith("\t8\n\t0")


def test_arrows_move_between_cells_but_not_out_of_the_middle_of_a_number(page):
    paste(page, "123\t4\n5\t6")
    press(page, "ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp")
    expect(cell(page, 1, 0)).to_be_focused()
    press(page, "F2", "ArrowLeft", "ArrowLeft", "ArrowRight", ".")
    assert sent(page) == "x\ty\n12.3\t4\n5\t6"


def test_tab_and_escape_leave_the_grid(page):
    cell(page, 6, 1).focus()
    press(page, "7", "Tab", "Tab", "Tab")
    expect(button(page, "Add a column")).to_be_focused()
    cell(page, 2, 0).focus()
    press(page, "Escape")
    expect(button(page, "Add a column")).to_be_focused()


def test_columns_are_added_renamed_and_removed(page):
    paste(page, "1\t2")
    button(page, "Add a column").click()
    page.keyboard.type('<b>"z"</b>\n9')
    expect(page.get_by_label('<b>"z"</b>, row 1')).to_have_value("9")
    button(page, "Remove column 1").click()
    assert sent(page) == 'y\t"<b>""z""</b>"\n2\t9'
    button(page, "Undo").click()
    assert sent(page) == 'x\ty\t"<b>""z""</b>"\n1\t2\t9'


PASTES = [
    ("dose\tmass\r\n1\t2\r\n", 1, 0, "dose\tmass\n1\t2"),
    ("1\t2\n3\t4", 0, 0, "x\ty\n1\t2\n3\t4"),
    ("dose\tmass", 0, 0, ""),
    ("1\t2\n\t4", 2, 1, "x\ty\t\n\t\t\n\t1\t2\n\t\t4"),
    ("mass\n1,5\n2,25", 1, 1, "x\tmass\n\t1,5\n\t2,25"),
    ("north\nsouth", 1, 0, "x\ty\nnorth\t\nsouth\t"),
    ("Smith, J\nJones, K", 1, 0, "x\ty\nSmith, J\t\nJones, K\t"),
    ("Jan 5, 2024\nJan 6, 2024", 1, 0, "x\ty\nJan 5, 2024\t\nJan 6, 2024\t"),
    ('a,"b, c"\n1,"1,250"\n2,3', 1, 0, "a\tb, c\n1\t1,250\n2\t3"),
    ("1.5, 2\n2.5, 4", 1, 0, "x\ty\n1.5\t2\n2.5\t4"),
    ("a;b\n1,5;2,5", 1, 0, "a\tb\n1,5\t2,5"),
    ('"two\nlines"\t5" pipe\n1\t2', 1, 0, '"two\nlines"\t"5"" pipe"\n1\t2'),
]


def test_a_pasted_block_fills_cells(page):
    for text, row, column, expected in PASTES:
        button(page, "Clear").click()
        paste(page, text, row, column)
        assert sent(page) == expected, text


def test_commas_that_may_be_decimal_are_split_only_on_request(page):
    paste(page, "1,2\n3,4")
    assert sent(page) == "x\ty\n1,2\t\n3,4\t"
    button(page, "Split at the commas").click()
    assert sent(page) == "x\ty\n1\t2\n3\t4"


@pytest.mark.parametrize("text", ["x: 1, 2, 3, 4, 5\ny: 2, 4, 5, 4, 5", "1 2\n2 4\n3 5\n4 4\n5 5"])
def test_other_layouts_go_to_the_server_as_they_are(page, text):
    paste(page, text)
    expect(page.locator("textarea[name=grid]")).to_be_focused()
    assert sent(page) == text
    assert estimates(fit(page)) == [2.2, 0.6]


def test_a_very_large_paste_is_kept_whole_through_a_reload_and_fitted(page):
    paste(page, "a\tb\n" + "".join(f"{row % 1000}\t{3 * (row % 1000) + 1}\n" for row in range(70_000)))
    page.reload()
    expect(page.locator(".grid-preview")).to_contain_text("a b 0 1 1 4")
    answer = fit(page)
    assert (answer["rows"]["used"], estimates(answer)) == (70_000, [1, 3])


def test_a_block_one_row_too_long_does_not_lose_its_first_row_to_the_names(page):
    paste(page, "".join(f"{row * row}\t{row % 7}\n" for row in range(501)))
    page.reload()
    assert fit(page)["rows"]["used"] == 501


def test_a_paste_that_does_not_fit_never_replaces_typed_data(page):
    paste(page, LINE)
    paste(page, "1\t2\n" * 498, row=4)
    expect(page.locator(".grid-status")).to_contain_text("Nothing was pasted. The grid holds 500 rows")
    assert sent(page) == LINE


def test_a_bad_cell_is_marked_and_described_until_it_is_mended(page, assert_accessible):
    paste(page, "1\t2\ta\n2\t4\tb\n3\t5\tc")
    cell(page, 2, 1).fill("4o")
    assert marked(page) == []
    press(page, "Enter")
    assert marked(page) == ["4o"]
    expect(cell(page, 2, 1)).to_have_accessible_description("y, row 2: “4o” is not a number or a date.")
    assert_accessible(page)
    cell(page, 2, 1).fill("40")
    expect(page.locator(".grid-faults")).to_be_empty()


def test_one_click_fits_even_from_a_bad_cell(page):
    paste(page, LINE)
    cell(page, 3, 1).fill("oops")
    assert fit(page)["rows"] == {"used": 4, "left_out": 1}


def test_only_real_slips_are_marked(page):
    numbers = [
        "3,5",
        "1.234,5",
        "1 250",
        "1,23,456",
        "$1,250.00",
        "-€3",
        "12 kr",
        "42%",
        "(7.5)",
        "−1e-3",
        "１２",
        "5*",
    ]
    others = ["2024-03-01", "1/3/24", "3 March 2024", "2024-03-01T10:30", "10:30", "NA", "#DIV/0!", "-", ""]
    others += ["5 kg", "800m", "20 °C"]
    slips = ["1.2.3", "7..5", "12x", "l0", "--3", "1e", "ten", "3 market"]
    paste(
        page,
        "\n".join(f"{text}\t{'7' if row == 3 else 'Group A'}" for row, text in enumerate(numbers + others + slips)),
    )
    assert marked(page) == slips


def test_a_reload_loses_nothing_and_clearing_does(page):
    cell(page, 0, 0).fill("dose")
    cell(page, 2, 1).press_sequentially("3,5")
    page.reload()
    expect(cell(page, 2, 1)).to_have_value("3,5")
    assert sent(page) == "dose\ty\n\t\n\t3,5"
    assert page.evaluate("() => Object.keys(localStorage)") == ["showfit:grid"]
    button(page, "Clear").click()
    page.reload()
    expect(cell(page, 0, 0)).to_have_value("x")
    assert sent(page) == ""


def test_the_grid_works_and_says_so_when_storage_is_full(page):
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') } }")
    paste(page, LINE)
    expect(page.locator(".grid-status")).to_contain_text("cannot keep a draft")
    assert sent(page) == LINE


def test_a_refusal_leaves_the_cells_as_typed(page):
    paste(page, "1\t2")
    page.get_by_role("button", name="Fit typed data").click()
    expect(page.locator("form:has(.grid) .notice.error")).to_be_visible()
    expect(cell(page, 1, 1)).to_have_value("2")


def test_saved_data_reopens_over_a_draft_and_edits_to_it_survive_a_reload(page):
    paste(page, LINE)
    fit(page)
    edit = f"{page.url}edit-data/"
    page.go_back()
    expect(cell(page, 5, 1)).to_have_value("5")
    cell(page, 1, 0).fill("999")
    page.goto(edit)
    expect(cell(page, 1, 0)).to_have_value("1")
    cell(page, 5, 1).fill("10")
    page.reload()
    expect(cell(page, 5, 1)).to_have_value("10")
    assert estimates(fit(page)) == [0.2, 1.6]
    page.goto(edit)
    expect(cell(page, 5, 1)).to_have_value("5")


def test_the_largest_grid_keeps_every_cell(page):
    text = "\n".join(
        "\t".join(f"{row}.{column}" if row else f"c{column}" for column in range(20)) for row in range(501)
    )
    paste(page, text)
    page.reload()
    cell(page, 500, 19).focus()
    press(page, "Enter", "End", "5")
    assert sent(page) == f"{text}5"


def test_a_phone_can_type_a_minus_and_letters(new_page, assert_accessible):
    page = new_page(viewport={"width": 360, "height": 740}, is_mobile=True, has_touch=True)
    page.goto("/")
    cell(page, 1, 0).tap()
    expect(cell(page, 1, 0)).to_have_attribute("inputmode", "decimal")
    button(page, "Change the sign").tap()
    press(page, "3", "Enter", "4")
    button(page, "Change the sign").tap()
    expect(cell(page, 2, 0)).to_be_focused()
    assert sent(page) == "x\ty\n-3\t\n-4\t"
    assert_accessible(page)
    button(page, "Type letters").tap()
    button(page, "Add a column").tap()
    expect(cell(page, 1, 2)).to_have_attribute("inputmode", "text")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360


def test_without_javascript_the_textarea_is_the_form(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/")
    page.get_by_label("Type the column names").fill(LINE.replace("\t", ", "))
    assert estimates(fit(page)) == [2.2, 0.6]
