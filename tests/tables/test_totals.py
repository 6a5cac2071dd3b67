from tests.tables.helpers import cases, contents, note_codes, read

SHOPS = "A,1,20\nB,2,40\nC,4,70\nD,5,80\n"

DROPPED = {
    "a total": f"{SHOPS}Total,12,210\n",
    "a total of rounded figures": f"{SHOPS}TOTAL:,13,209\n",
    "a total with gaps": f"{SHOPS}Total,,210\n",
    "the least and the greatest": f"{SHOPS}Min,1,20\nMax,5,80\n",
    "a total first": f"All shops,12,210\n{SHOPS}",
    "a total with no label": f"{SHOPS},12,210\n",
    "a total in German": f"{SHOPS}Gesamt,12,210\n",
    "subtotals": "A,1,20\nB,2,40\nEast total,3,60\nC,4,70\nD,5,80\nWest total,9,150\nGrand Total,12,210\n",
    "subtotals under any label": "A,1,20\nB,2,40\nQ1,3,60\nC,4,70\nD,5,80\nQ2,9,150\n2024,12,210\n",
    "one subtotal of several rows": "A,1,20\nB,2,40\nC,4,70\nQ1,7,130\nD,5,80\n",
    "statistics": f"{SHOPS}Mean,3,52.5\nSD,1.8,27.5\nMin,1,20\nMax,5,80\nn,4,4\n",
    "statistics set apart": f"{SHOPS}\nMin,1,20\nMax,5,80\n",
    "a gradebook's full marks": f"Points Possible,10,100\n{SHOPS}",
    "a class average": f"{SHOPS}Class average,3,53\n",
}
KEPT = {
    "one rating of Average": "Poor,1,20\nPoor,2,40\nAverage,3,70\nGood,5,80\nGood,4,75\n",
    "a shop called Total Wine": f"{SHOPS}Total Wine,6,90\n",
    "a film called Mean Girls": f"{SHOPS}Mean Girls,4,30\n",
    "pupils called Min and Max": f"{SHOPS}Min,2,20\nMax,5,75\n",
    "South Dakota": f"{SHOPS}SD,2,27\n",
    "a row that happens to be the sum": "A,1,2\nB,2,4\nC,3,6\nD,6,12\n",
    "an early row that happens to be a sum": "A,1,2\nB,2,4\nC,3,6\nD,1,3\nE,5,9\n",
    "noughts and ones": "A,1,0\nB,0,1\nC,1,1\nD,0,0\nE,1,1\nF,1,1\n",
    "a level called mean": "mean,1,2\nmean,1,2\nmean,3,4\nmax,5,6\n",
}


@cases(DROPPED)
def test_summary_rows_are_skipped_and_reported(case):
    text = f"shop,ads,sales\n{case}"
    assert contents(text) == {"shop": list("ABCD"), "ads": [1, 2, 4, 5], "sales": [20, 40, 70, 80]}
    table = read(text)
    assert note_codes(table) == ["totals"]
    assert len(table.reading.skipped) == len(list(filter(None, case.splitlines()))) - 4


@cases(KEPT)
def test_a_label_alone_does_not_cost_a_row(case):
    assert contents(f"shop,ads,sales\n{case}")["shop"] == [line.split(",")[0] for line in case.splitlines()]


def test_a_sum_under_any_label_is_skipped_in_a_longer_table():
    assert read(f"land,a,b\n{SHOPS}E,3,10\nF,5,30\nUnited Kingdom,20,250\n").row_count == 6


def test_a_row_that_equals_the_only_other_one_above_nought_is_no_total():
    assert read("shop,a,b\nA,0,0\nB,1,1\nC,0,0\n,1,1\n").row_count == 4


def test_a_doubtful_total_is_kept_with_an_offer_to_leave_it_out():
    (note,) = read("shop,ads,sales\n" + KEPT["one rating of Average"]).reading.notes
    assert note.warning
    assert note.options[0].fields == (("exclude", "3"),)
