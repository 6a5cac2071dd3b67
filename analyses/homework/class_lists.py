"""Reading a class list: a name on each line, a table with headings, or a Moodle or Canvas gradebook export.

Of a gradebook, only the columns that say who a student is are kept, and the headings of the rest. No grade is.
"""

import csv
import io
import re
from dataclasses import replace

from analyses.homework.roster import LONGEST_NAME, MOST_STUDENTS, Roster, Rows, name_key
from analyses.tables.formats.signatures import packed_format
from analyses.tables.formats.text import decode
from analyses.text.notices import Refusal, TooLarge

LARGEST_LIST = 5 * 2**20
_LONGEST_CELL = 300
_MOST_COLUMNS = 20
_MOST_ITEMS = 500
_COLUMNS_AN_ITEM = 4  # Moodle can give each as a number, a percentage and a letter, with feedback.

_FIRST_NAME = re.compile(r"(first|given) ?name|forename")
_LAST_NAME = re.compile(r"(last|family) ?name|surname")
_WHOLE_NAME = re.compile(r"((full|student) )?names?|students?|pupils?")
_IDENTIFIER = re.compile(r"((student|sis user|sis login) )?(id|number|no\.?)|id number|username|e-?mail( address)?")
_MOODLE_GRADE = re.compile(r".* \((real|percentage|letter|feedback)\)|course total|last downloaded from this course")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_STUDENT_NUMBER = re.compile(r"\S*\d\S*")
_CANVAS_ITEM = re.compile(r".* \(\d+\)")


def read_class_list(content: bytes | str) -> Roster:
    if len(content) > LARGEST_LIST:
        raise TooLarge("too_large", f"A class list takes up to {LARGEST_LIST // 2**20} MB.", field="class_list")
    has_mark = content[:3] == "\ufeff".encode() or content[:1] == "\ufeff"
    text = content if isinstance(content, str) else _text_of(content)
    text = text.removeprefix("\ufeff").replace("\0", "").strip()
    if text.count("\n") > 2 * MOST_STUDENTS:
        raise _too_many()
    separator = _separator_of(text)
    rows = _rows_of(text, separator)
    roster = _canvas(rows) or _moodle(rows) or _with_headings(rows) or _a_name_a_line(text)
    return _checked(replace(roster, separator=separator, has_byte_order_mark=has_mark))


def _separator_of(text: str) -> str:
    """The commonest in the first line. Moodle also offers a colon, but its headings hold colons whatever is chosen."""
    heading = next(iter(text.splitlines()), "")
    commonest = max(",;\t", key=heading.count)
    return ":" if ":" in heading and commonest not in heading else commonest


def _rows_of(text: str, separator: str) -> Rows:
    """The rows that hold anything, each as wide as the first."""
    try:
        rows = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) if "".join(row).strip()]
    except csv.Error:
        raise _unusable("It cannot be read as CSV. Look for a quotation mark that is never closed.") from None
    if not rows:
        raise _unusable("It holds no names.")
    width = len(rows[0])
    if width > _COLUMNS_AN_ITEM * _MOST_ITEMS:
        raise _too_wide()
    return [row[:width] + [""] * (width - len(row)) for row in rows]


def _text_of(content: bytes) -> str:
    advice = "Save it as CSV. In Moodle, export a “Plain text file”."
    if packed_format(content):
        raise _unusable(f"It is a workbook or an archive. {advice}")
    try:
        return decode(content, None)[0].decode()
    except Refusal:
        raise _unusable(f"It is not text. {advice}") from None


def _canvas(rows: Rows) -> Roster | None:
    headings = [heading.strip() for heading in rows[0]]
    is_split = headings[:3] == ["LastName", "FirstName", "ID"]
    if not (is_split or headings[:2] == ["Student", "ID"]) or "Section" not in headings:
        return None
    width = headings.index("Section") + 1
    points = next((row for row in rows if row[0].strip() == "Points Possible"), [""] * len(headings))
    items = {name: _points(points[at]) for at, name in enumerate(headings) if _CANVAS_ITEM.fullmatch(name)}
    # A row of posting policies has nothing in the students' columns.
    students = [row[:width] for row in rows[1:] if row is not points and "".join(row[:width]).strip()]
    # Canvas's own ID could be another student's number, so it is used only where a student has no other.
    identifiers = _columns(headings[:width], _IDENTIFIER)
    if all(any(row[at] for at in identifiers[1:]) for row in students):
        del identifiers[0]
    return Roster("canvas", headings[:width], students, [1, 0] if is_split else [0], identifiers[::-1], items)


def _moodle(rows: Rows) -> Roster | None:
    """A Moodle export. In any language, it has two names first, an email further on, and the time of export last."""
    headings, students = rows[0], rows[1:]
    if len(headings) < 3 or not students or any(map(_EMAIL.fullmatch, headings)):
        return None
    emails = [at for at in range(2, len(headings)) if any(_EMAIL.fullmatch(row[at]) for row in students)][:1]
    has_times = all(re.fullmatch(r"\d{10}", row[-1]) for row in students) and len(headings) > 4 and bool(emails)
    if not (has_times or _columns(headings, _MOODLE_GRADE)):
        return None
    identifiers = sorted({*emails, *_columns(headings, _IDENTIFIER)})
    if not identifiers:
        raise _unusable("Moodle could not import it again, since it has no email address, ID number or username.")
    width = identifiers[-1] + 1
    if emails == [5]:  # The usual columns, with the ID number third, whatever it is called.
        identifiers = sorted({2, *identifiers})
    others = headings[width : -1 if has_times else None]
    items = dict.fromkeys(name for name in others if not re.search(r"total|\((Percentage|Letter|Feedback)\)$", name))
    return Roster("moodle", headings[:width], [row[:width] for row in students], [0, 1], identifiers[::-1], items)


def _with_headings(rows: Rows) -> Roster | None:
    first, last, whole = (_columns(rows[0], each)[:1] for each in (_FIRST_NAME, _LAST_NAME, _WHOLE_NAME))
    names = first + last if first and last else whole or first or last
    kept = [*names, *_columns(rows[0], _IDENTIFIER)]
    if not kept or len(rows[0]) == 1:
        return None
    headings, *students = ([row[column] for column in kept] for row in rows)
    return Roster("names", headings, students, list(range(len(names))), list(range(len(names), len(kept))))


def _a_name_a_line(text: str) -> Roster:
    """A list with no headings. A comma stays in its name, as in “Rivera, Ana”, and pasted cells are joined."""
    lines = [line.replace('"', "").strip(",; \t") for line in text.splitlines()]
    if any(map(_holds_more_than_a_name, lines)):
        raise _unusable("It has several columns. Give them headings such as Name, ID and Email, or keep only one.")
    names = [" ".join(line.split()) for line in lines]
    if _columns(names[:1], _WHOLE_NAME) or _columns(names[:1], _IDENTIFIER):
        del names[0]
    return Roster("names", ["Name"], [[name] for name in names if name], [0])


def _holds_more_than_a_name(line: str) -> bool:
    """Whether a number or an email stands beside the name, so that a student would have to type both."""
    if line.count(",") > 2 or (_EMAIL.search(line) and re.search(r"[\s,;]", line)):
        return True
    cells = re.split(r"[,;\t]", line)
    return len(cells) > 1 and any(_STUDENT_NUMBER.fullmatch(cell.strip()) for cell in cells)


def _checked(roster: Roster) -> Roster:
    if not roster.rows:
        raise _unusable("It holds no names.")
    if len(roster.rows) > MOST_STUDENTS:
        raise _too_many()
    if len(roster.headings) > _MOST_COLUMNS or len(roster.items) > _MOST_ITEMS:
        raise _too_wide()
    if any(len(cell) > _LONGEST_CELL for row in (roster.headings, roster.items, *roster.rows) for cell in row):
        raise _unusable(f"A cell has more than {_LONGEST_CELL} characters.")
    for student in roster.students:
        if len(student.name) > LONGEST_NAME:
            raise _unusable(f"“{student.name[:30]}…” has more than {LONGEST_NAME} characters.")
        if not student.key:
            raise _unusable(f"“{student.name}” is on it twice, with nothing to tell the two apart.")
    return roster


def _columns(headings: list[str], pattern: re.Pattern[str]) -> list[int]:
    return [at for at, heading in enumerate(headings) if pattern.fullmatch(name_key(heading.replace("_", " ")))]


def _points(text: str) -> float | None:
    if not re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,2})?", text.strip()):
        return None
    return float(text.replace(",", ".")) or None


def _unusable(why: str) -> Refusal:
    return Refusal("bad_class_list", f"The class list cannot be used. {why}", field="class_list")


def _too_wide() -> Refusal:
    return _unusable(f"It may have {_MOST_COLUMNS} columns about the students, and {_MOST_ITEMS} of grades.")


def _too_many() -> Refusal:
    return TooLarge("too_large", f"A class list takes up to {MOST_STUDENTS:,} students.", field="class_list")
