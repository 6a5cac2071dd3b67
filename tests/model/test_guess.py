import pytest

from analyses.model.guess import guess_columns
from analyses.tables import find_column, suspected_missing_codes
from analyses.text.notices import Refusal
from tests.tables.helpers import cases, column_of, read

COLUMNS = {
    "count": ["1", "2", "3", "4"],
    "same": ["5", "5", "5", "5"],
    "label": ["Al", "Bo", "Cy", "Di"],
    "group": ["a", "b", "a", "b"],
    "date": ["2024-01-01", "2024-01-02", "2024-01-04", "2024-01-08"],
    "": ["12", "17", "13", "19"],
}
GUESSES = {  # name:content of each column, then x and y
    "two columns": ("a b", "a", "b"),
    "two columns, whatever their names": ("price demand", "price", "demand"),
    "x that counts": ("n:count b", "n", "b"),
    "y that counts": ("a n:count", "a", "n"),
    "x that is constant": ("a:same b", "a", "b"),
    "y that is constant": ("a b:same", "a", "b"),
    "names win": ("y x", "x", "y"),
    "marked names win": ("a Score(Y) Hours(X)", "Hours(X)", "Score(Y)"),
    "a counting x wins by its name": ("x:count a b", "x", "a"),
    "row numbers, ids, labels and constants": ("n:count StudentID who:label k:same a b", "a", "b"),
    "a name like an outcome": ("hours sleep score age", "hours", "score"),
    "an outcome that comes first": ("mpg weight power", "weight", "mpg"),
    "a date is x": ("level when:date", "when", "level"),
    "months are not y": ("year month rain sun", "year", "rain"),
}


def table_of(layout):
    names, kinds = zip(*(column.partition(":")[::2] for column in layout.split()), strict=True)
    rows = zip(*(COLUMNS[kind] for kind in kinds), strict=True)
    return read("\n".join(map(",".join, [names, *rows])))


@cases(GUESSES)
def test_x_and_y_are_guessed_as_a_person_would(case):
    layout, x, y = case
    guess = guess_columns(table_of(layout), None, ())
    assert (guess.x, guess.y) == ((x,), y)


def test_of_two_tables_side_by_side_x_comes_from_the_same_one_as_y():
    guess = guess_columns(read("x,y,x,y\n1,2,5,11\n2,4,6,12\n3,7,7,15\n4,8,8,16\n"), None, ())
    assert (guess.x, guess.y) == (("x",), "y")


def test_only_what_was_not_given_is_guessed():
    table = table_of("a b c")
    assert guess_columns(table, "A", ()).x == ("b",)
    assert guess_columns(table, None, ["#1", "b"]).y == "c"


def test_the_other_columns_come_with_their_correlation_where_there_was_a_choice():
    guess = guess_columns(read("x,y,down,gappy\n1,2,9,\n2,4,7,5\n4,8,3,\n5,8,3,6\n"), None, ())
    assert (guess.had_choice, dict(guess.correlations)) == (True, pytest.approx({"down": -1, "gappy": 1}))
    assert not guess_columns(table_of("n:count a b"), None, ()).had_choice


def test_one_column_of_numbers_is_not_enough():
    with pytest.raises(Refusal, match="only “a” holds numbers"):
        guess_columns(table_of("who:label a"), None, ())


def test_a_column_is_found_by_name_or_place():
    infos = [column.info for column in read("Load,#1,Größe\nN,kg,mm\n1,2,3\n").columns]
    references = [" load ", "#1", "#3", "GRÖSSE", "Load (N)"]
    assert [find_column(infos, reference, "x") for reference in references] == ["Load", "#1", "Größe", "Größe", "Load"]
    with pytest.raises(Refusal, match="“Load”, “#1”, “Größe”") as refused:
        find_column(infos, "#4", "y")
    assert refused.value.field == "y"


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        ([12, 14, -999, 13], (-999,)),
        ([315.7, -99.99, 317.5, 420], (-99.99,)),
        ([1, 5, 3, 99, -9], (-9, 99)),
        ([62, 85, 99, 71], ()),
        ([-900, -950, -999, -800], ()),
        ([199, 499, 799, 999], ()),
        ([-3, -9, 2, 5], ()),
        ([*range(12), -200, -200, -200], (-200,)),
        ([*range(20, 32), -1, -1, -1], (-1,)),
        (range(-200, 3000, 200), ()),
        ([*range(12), -1, -1, -1], ()),
    ],
)
def test_a_missing_value_code_is_one_that_stands_apart(cells, codes):
    assert suspected_missing_codes(column_of(cells)) == codes
