import pytest

from analyses.homework.class_lists import read_class_list
from analyses.homework.gradebooks import gradebook_csv
from analyses.text.notices import Refusal
from tests.homework.classes import CANVAS, MOODLE

GERMAN_MOODLE = (
    "Vorname;Nachname;ID-Nummer;Institution;Abteilung;E-Mail-Adresse;Kurs gesamt (Punkte);Zuletzt geladen\n"
    "Jörg;Weiß;77;;;jw@example.de;-;1790000000\n"
)


def names(content):
    return [student.name for student in read_class_list(content).students]


def written(roster, shares, title="Lines", column="", out_of=None):
    shares = {roster.find(name).key: share for name, share in shares.items()}
    return gradebook_csv(roster, shares, title=title, questions=3, column=column, out_of=out_of).decode()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Rivera, Ana\r\n\r\n Bo  Chen \r\n007\r\n", ["Rivera, Ana", "Bo Chen", "007"]),
        ("Name\nAna\nBo", ["Ana", "Bo"]),
        ('"Rivera, Ana"\n"Chen, Bo"', ["Rivera, Ana", "Chen, Bo"]),
        ("Ana\tRivera\nBo\tChen", ["Ana Rivera", "Bo Chen"]),
        ("Surname;First name;Year\nRivera;Ana;2", ["Ana Rivera"]),
        ("ana@example.edu\nbo@example.edu", ["ana@example.edu", "bo@example.edu"]),
        (MOODLE.encode("utf-16"), ["José Núñez", "Mary O'Neil"]),
        (MOODLE.replace(",", "\t").encode(), ["José Núñez", "Mary O'Neil"]),
        (MOODLE.replace("Quiz:", "Quiz").replace(",", ":").encode(), ["José Núñez", "Mary O'Neil"]),
        (GERMAN_MOODLE.encode(), ["Jörg Weiß"]),
        (CANVAS.encode(), ["Rivera, Ana", "Chen, Bo", "Chen, Bo"]),
        ("LastName,FirstName,ID,SIS Login ID,Section\nRivera,Ana,11,arivera,One", ["Ana Rivera"]),
    ],
)
def test_lists_as_people_have_them_are_read(content, expected):
    assert names(content) == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("Ana\nANA ", "on it twice"),
        ("  \n", "no names"),
        (b"PK\x03\x04" + bytes(40), "CSV"),
        ("Ana,Rivera,ana@example.edu", "several columns"),
        ("x" * 101, "more than 100"),
        ("\n".join(f"s{number}" for number in range(2001)), "2,000"),
        (b"a" * (5 * 2**20 + 1), "5 MB"),
    ],
    ids=range(7),
)
def test_a_list_that_cannot_be_used_says_why(content, words):
    with pytest.raises(Refusal, match=words):
        read_class_list(content)


def test_a_student_is_found_by_name_either_way_round_or_by_number_or_email():
    moodle, canvas = read_class_list(MOODLE), read_class_list(CANVAS)
    ways = ("jose nunez", "Núñez, José", "4401", " JN@example.edu")
    assert {moodle.find(way).name for way in ways} == {"José Núñez"}
    assert moodle.find("Mary O’Neil").name == "Mary O'Neil"
    assert canvas.find("Ana Rivera") == canvas.find("s1")
    with pytest.raises(Refusal, match="more than one student"):
        canvas.find("Bo Chen")
    assert canvas.find("bchen") != canvas.find("bchen2")


def test_canvas_gets_its_own_columns_its_points_row_and_no_other_grade():
    roster = read_class_list(CANVAS.encode())
    assert "17.25" not in str(roster)
    assert written(roster, {"S1": 2 / 3, "S3": 0}, column="Regression (102)") == (
        "\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Regression (102)\n"
        "    Points Possible,,,,,10\n"
        '"Rivera, Ana",11,S1,arivera,Stats 1,6.67\n'
        '"Chen, Bo",12,S2,bchen,Stats 1,\n'
        '"Chen, Bo",13,S3,bchen2,Stats 2,0\n'
    )


def test_a_new_canvas_column_is_not_taken_for_another_assignment():
    assert "Section,Sheet [101]\n    Points Possible,,,,,3\n" in written(read_class_list(CANVAS), {}, "Sheet (101)")


def test_moodle_gets_its_own_columns_and_a_dash_for_no_mark():
    assert written(read_class_list(MOODLE), {"4401": 1}, out_of=100) == (
        "First name,Last name,ID number,Institution,Department,Email address,Lines\n"
        "José,Núñez,4401,,,jn@example.edu,100\n"
        "Mary,O'Neil,,,,mo@example.edu,-\n"
    )
    assert written(read_class_list(GERMAN_MOODLE), {"77": 1}).endswith("Jörg;Weiß;77;;;jw@example.de;3\n")


def test_no_spreadsheet_runs_a_gradebook():
    text = written(read_class_list(MOODLE.replace("Mary", "=1+1")), {}, title="@SUM(A1)")
    assert ",'@SUM(A1)\n" in text
    assert "\n'=1+1,O'Neil" in text


@pytest.mark.parametrize("line", ["Ana Rivera,1001", "Ana\tRivera\t1001", "S1001;Ana Rivera", "1,Rivera,Ana"])
def test_names_and_numbers_with_no_headings_are_refused_since_nobody_could_join(line):
    with pytest.raises(Refusal, match="several columns"):
        read_class_list(line)
