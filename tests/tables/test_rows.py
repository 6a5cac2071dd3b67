"""Which lines become rows: summaries in any language, labels that are real, runs, and tables side by side."""

import random

import pytest

from analyses.tables import Limits, read_table
from analyses.text.notices import Refusal, TooLarge
from tests.tables.helpers import cases, contents, read, refusal

HEAD = "site,a,b\n"
ROWS = "Oulu,12,3.1\nTurku,17,4.6\nVaasa,9,2.2\nPori,23,5.9\nLahti,14,3.9\n"
MORE = "Kemi,31,7.3\nSalo,26,6.1\nKotka,11,2.6\n"
BARE = "12,3.1\n17,4.6\n9,2.2\n23,5.9\n14,3.9\n"
A = [12, 17, 9, 23, 14]

SUMMED = {
    "a sum in Finnish": f"{ROWS}Yhteensä,75,19.7\n",
    "a mean in Turkish": f"{ROWS}Ortalama,15,3.94\n",
    "a standard deviation in Polish": f"{ROWS}Odchylenie,5.34,1.42\n",
    "in Greek": f"{ROWS}Σύνολο,75,19.7\nΜέσος,15,3.94\nΤΑ,5.34,1.42\nΔιάμεσος,14,3.9\nΕλ,9,2.2\nΜεγ,23,5.9\n",
    "extremes before a mean in Czech": f"{ROWS}Nejmenší,9,2.2\nNejvětší,23,5.9\nPrůměr,15,3.94\n",
    "a sum first in Korean": f"합계,75,19.7\n{ROWS}",
    "a sum of rounded figures": f"{ROWS}Összesen,75,19.8\n",
    "a sum beside a rate": f"{ROWS}Total,75,4.2\n",
    "a count, a mean and its error": f"{ROWS}n,5,5\nMean,15,3.94\nSEM,2.39,0.63\n",
    "a grand total that does not add up": f"{ROWS}Grand total,80,21\n",
    "a slope under the data": f"{ROWS}Slope,0.26,\n",
    "a source with a year": f"{ROWS}Source: ONS, 2020\n",
}
GROUPED = {
    "sums": f"{ROWS}Välisumma,75,19.7\n{MORE}Välisumma,68,16.0\nKaikki,143,35.7\n",
    "with deviations": f"{ROWS}Keskiarvo,15,3.94\nHajonta,5.34,1.42\n{MORE}Keskiarvo,22.7,5.33\nHajonta,10.4,2.44\n",
    "means in English": f"{ROWS}Mean,15,3.94\n{MORE}Mean,22.7,5.33\n",
    "sums with no label": f"{ROWS},75,19.7\n{MORE},68,16.0\n",
    "totals over their groups": f"Total,75,19.7\n{ROWS}Total,68,16.0\n{MORE}",
}
REAL = [
    "Key",
    "End of Summer",
    "Notes",
    "Source Code",
    "Legend",
    "Created by Hand",
    "Max",
    "Total Recall",
    "All Saints",
]


@cases(SUMMED)
def test_a_row_that_adds_up_goes_and_is_listed_with_its_line(case):
    table, lines = read(HEAD + case), (HEAD + case).splitlines()
    assert table["a"].values.to_pylist() == A
    assert [lines[line - 1] for line in table.lines] == ROWS.splitlines()
    assert [line.text.replace(" ", "") for line in table.reading.unused] == [
        lines[line.number - 1].replace(" ", "").rstrip(",") for line in table.reading.unused
    ]
    assert len(table.reading.unused) == len(lines) - 6


@cases(SUMMED)
def test_every_listed_line_can_be_put_back(case):
    for line in read(HEAD + case).reading.unused:
        assert read(HEAD + case, keep_line=(line.number,)).row_count == 6


@cases(GROUPED)
def test_each_groups_summaries_go(case):
    assert contents(HEAD + case)["a"] == [*A, 31, 26, 11]


@pytest.mark.parametrize("label", REAL)
def test_a_last_row_with_its_numbers_is_data(label):
    assert read(f"{HEAD}{ROWS}{label},20,3.3\n").row_count == 6


@pytest.mark.parametrize("in_order", [True, False])
def test_a_rating_called_average_is_data(in_order):
    chance = random.Random(1)
    ratings = [chance.choice(["Poor", "Average", "Good"]) for _ in range(300)]
    rows = (f"{r},{chance.randint(1, 5)},{chance.randint(1, 5)}\n" for r in (sorted(ratings) if in_order else ratings))
    table = read(HEAD + "".join(rows))
    assert (table.row_count, table.reading.notes) == (300, ())


def test_ordinary_tables_lose_no_row_and_are_seldom_asked_about():
    chance, asked = random.Random(2), 0
    for _ in range(200):
        size, top = chance.randint(4, 20), chance.choice([5, 20, 100])
        labelled = chance.random() < 0.5
        names = ["".join(chance.choices("bcdfgklpt", k=5)) + "," if labelled else "" for _ in range(size)]
        rows = "".join(f"{name}{chance.randint(1, top)},{chance.randint(1, top)}\n" for name in names)
        try:
            assert read((HEAD if labelled else "a,b\n") + rows).row_count == size
        except Refusal:
            asked += 1
    assert asked <= 2


@pytest.mark.parametrize("last", ["Average,20,7", "Total,16,4.4", "U.S. total,330,900"])
def test_a_lone_label_that_does_not_add_up_is_asked_about(last):
    text = f"{HEAD}{ROWS}{last}\n"
    assert [option.fields for option in refusal(text).options] == [(("keep_line", "7"),), (("skip_line", "7"),)]
    answers = ({"keep_line": (7,)}, {"skip_line": (7,)}, {"totals": "keep"}, {"totals": "skip"})
    assert [read(text, **answer).row_count for answer in answers] == [6, 5, 6, 5]


def test_extremes_that_could_be_repeated_rows_are_asked_about_together():
    options = refusal(f"{HEAD}{ROWS}Legkisebb,9,2.2\nLegnagyobb,23,5.9\n").options
    assert options[1].fields == (("skip_line", "7"), ("skip_line", "8"))


def test_a_first_row_that_counts_up_is_data_under_years_that_span_pairs():
    assert read("c,2020,,2021,\n,m,f,m,f\na,1,2,3,4\nb,2,3,4,6\nc,5,3,4,6\n").row_count == 3


def test_a_word_among_numbers_goes_if_its_row_adds_up():
    rows = "".join(f"{year},{row}\n" for year, row in enumerate(BARE.split(), 2001))
    assert contents(f"year,a,b\n{rows}Yhteensä,75,19.7\nKeskiarvo,15,3.94\n")["a"] == A


def test_a_skipped_line_does_not_bring_its_total_back():
    assert contents(f"{HEAD}{ROWS}Yhteensä,75,19.7\n", skip_line=(2,))["a"] == A[1:]


def test_a_total_goes_from_a_long_table():
    rows = "".join(f"g{n % 7},{n},{n % 13}\n" for n in range(26_000))
    assert read(f"{HEAD}{rows}Yhteensä,{25_999 * 13_000},{78 * 2000}\n").row_count == 26_000


def test_line_numbers_count_titles_blanks_and_breaks_in_cells():
    text = 'Rate,15\n\nx,y,note\n1,2,"a\nb"\n\n#9,9\n2,4,c\n3,7,d\n'
    table = read(text)
    assert (table.lines.tolist(), [line.number for line in table.reading.unused]) == ([4, 8, 9], [1, 7])
    assert read(text, keep_line=(1,), skip_line=(8,)).lines.tolist() == [1, 4, 9]


def test_a_long_list_of_unused_lines_says_how_many_are_left():
    reading = read("x,y\n" + "1,2\n2,5\n" * 500 + "\nc,d\n" + "3,4\n" * 700).reading
    assert (len(reading.unused), reading.more_unused) == (200, 500)


@pytest.mark.parametrize(("names", "gap"), [("x,y,,p,q", ","), ("x,y,x,y", "")])
@pytest.mark.parametrize("label", ["Mean", "Keskiarvo"])
def test_tables_side_by_side_keep_their_own_rows(names, gap, label):
    left = ["1,2.1", "2,3.9", "3,6.2", "4,8.1", f"{label},5.075", ","]
    text = "".join(f"{cells},{gap}{at},{at * at}\n" for at, cells in enumerate(left, 1))
    _, y, _, q = contents(f"{names}\n{text}").values()
    assert (y, q) == ([2.1, 3.9, 6.2, 8.1, None, None], [1, 4, 9, 16, 25, 36])


def test_a_total_runs_across_a_spacer_column():
    rows = "".join(f"{row},,{at},{at * at}\n" for at, row in enumerate(ROWS.split(), 1))
    assert read(f"site,a,b,,c,d\n{rows}Total,75,19.7,,15,55\n").row_count == 5


@pytest.mark.parametrize("titles", [("Control", "Treated"), ("Versuch 1", "Versuch 2"), ("Temp,20", "Temp,30")])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_stacked_runs_are_all_read_under_their_titles(titles, gap):
    found = contents(f"{titles[0]}\na,b\n1,2\n2,5\n{gap}{titles[1]}\na,b\n{BARE}")
    first, second = (title.replace(",", " ") for title in titles)
    assert (found["a"], found["Run"]) == ([1, 2, *A], [first] * 2 + [second] * 5)


@pytest.mark.parametrize("side", "<>")
@pytest.mark.parametrize("blanks", [18, 60, 300])
def test_wide_aligned_text_reads_as_its_csv_does(side, blanks):
    chance = random.Random(blanks)
    rows = [[f"{chance.uniform(0, 200):.2f}" for _ in range(100)] for _ in range(48)]
    for _ in range(blanks):
        rows[chance.randrange(48)][chance.randrange(100)] = ""
    rows.insert(0, [f"v{at}" for at in range(100)])
    aligned = "\n".join("".join(f"{cell:{side}8}" for cell in row) for row in rows)
    assert contents(aligned) == contents("\n".join(map(",".join, rows)))


@pytest.mark.parametrize("separator", ",\t ")
def test_the_limit_on_cells_holds_for_text(separator):
    text = "x,y\n1,2\n2,4\n3,7\n".replace(",", separator)
    assert read_table(text, limits=Limits(max_cells=6)).row_count == 3
    with pytest.raises(TooLarge):
        read_table(text, limits=Limits(max_cells=5))


def test_a_table_of_words_is_refused_by_a_column_and_a_cell():
    assert (
        "Column “size” is read as text, because of cells such as “big”"
        in refusal("pet,size\ncat,big\nox,wee\n").message
    )


def test_spaces_inside_tabbed_cells_do_not_split_them():
    assert read("n\tv\n2\tWeek 1\n5\tWeek 2\n10\tMonth 1\n17\tMonth 3\n").reading.options.separator == "tab"


def test_a_long_header_with_one_space_after_a_comma_is_a_table():
    names = ",".join(f"c{at}" for at in range(600))
    table = read(f"{names}, z\n" + "".join(f"{at}," * 600 + "1\n" for at in range(100, 105)))
    assert (len(table.columns), table.row_count) == (601, 5)


def test_a_sum_that_counts_a_missing_cell_is_not_taken_for_data():
    assert refusal(f"{HEAD}{MORE}Oulu,12,NA\nPori,23,5.9\nKaikki,103,25.0\n").code == "summary_row"


@pytest.mark.parametrize("row", ["Cal{0},3/14/2024 10:1{0},{0},{0}03", "Cal{0},dose={0},{0},{0}03"])
def test_a_colon_or_equals_sign_in_a_cell_does_not_make_lists(row):
    text = "Name,When,Conc,Area\n" + "\n".join(row.format(at) for at in range(1, 5))
    assert contents(text)["Area"] == [103, 203, 303, 403]


def test_long_rows_far_apart_in_a_file_of_several_blocks_leave_the_other_rows_whole_and_in_order():
    lines = [f"{x},{2 * x}.25" for x in range(600_000)]
    lines[1000] += ",a"
    lines[590_000] += ",a,b,c"
    table = read_table("x,y\n" + "\n".join(lines))
    pairs = zip(table["x"].values.to_pylist(), table["y"].values.to_pylist(), strict=True)
    read = [pair for pair in pairs if pair[0] not in (None, 1000, 590_000)]
    assert read == [(x, 2 * x + 0.25) for x in range(600_000) if x not in (1000, 590_000)]
