"""Which character stands between the cells: the one that leaves the most whole numbers in rows that are alike."""

import re
from collections import Counter
from string import ascii_letters

from analyses.tables.cells.measures import meanings
from analyses.tables.cells.numerals import amount_in
from analyses.tables.cells.patterns import COMMENT_MARKS, LONGEST_VALUE, RULE, VALUES, Cell, classify, quoted, shape_of
from analyses.tables.layout.rows import Row, split_at_spaces, split_rows
from analyses.tables.layout.sampling import first_lines, later_lines
from analyses.text.notices import Option, Refusal

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
NEVER_IN_A_NUMBER = "\t;|"
# Commas and spaces also turn up inside cells, so they must earn more.
_TRUST = {"\t": 1.45, ";": 1.3, "|": 1.3, ",": 1.15, " ": 1.0}
_HEADER_BONUS = 1.5
_TOP_LINES = 30
_LAST_LINES = 2  # A look at these spares nearly every table a longer one.
_is_wrapped = re.compile(r'"(?=[^,;\t]*+[,;\t])(?:[^"]|"")*+"').fullmatch
_is_knitted = re.compile(rb"(?:[^\n]*\n){0,3}?(?:#[#>][^\n]*\n){3,}+[`\s]*").fullmatch  # R Markdown's output
# ="007" is written to stop a spreadsheet from changing a cell.
_FORMULA_CELL = re.compile(rb'(?<![^,;\t\n])(?:="([^"\n]*)"|"=""([^"\n]*)""")(?=[,;\t\n])')
_SEARCHED = 2**16
_is_rule = re.compile(RULE).fullmatch
_parts_words = re.compile(r"[^\d\s],[^\d\s]").search
_has_digit = re.compile(r"\d").search
_has_number = re.compile(r"(?<![\w^])\d").search  # not the 2 of CO2


def find_separator(text: bytes) -> str:
    lines = later_lines(text, 12)
    mark = _likeliest(text, lines)
    return ";" if mark == "," and _is_one_column(text, lines) else mark


def _is_one_column(text: bytes, later: list[str]) -> bool:
    """Whether each comma is inside a value, as with 5,5 under one name. It asks where the name could be a title."""
    if not all(_holds_its_commas(line) for line in later[-_LAST_LINES:] if _has_number(line)):
        return False
    top = [line for line in map(str.strip, first_lines(text, _TOP_LINES)) if line and not _is_rule(line)]
    start = next((at for at, line in enumerate(top) if "," in line and classify(line) in VALUES), None)
    if start is None:
        return False
    while start and classify(top[start - 1]) in (Cell.NUMBER, Cell.MEASURE):
        start -= 1
    above = [line for line in top[:start] if not line.startswith(COMMENT_MARKS)] or top[:start]
    name = above[-1] if above else ""
    if not _is_one_name(name) or any(map(_parts_words, above[-2:])):  # x,y over a run's title
        return False
    lines = [line for line in (*top[start:], *map(str.strip, later)) if line not in top[:start]]
    values = [line for line in lines if classify(line) in VALUES]
    with_commas = [line for line in values if "," in line]
    if not all(map(_holds_its_commas, filter(_has_number, lines))):
        return False
    has_leading_zeros = any(re.search(r",0\d", line) for line in with_commas)
    is_ragged = len({line.count(",") for line in values}) > 1
    if name and "," not in name and (has_leading_zeros or (is_ragged and not _may_start_with_x(top[start:]))):
        return True
    counts_rows = all(line.startswith(f"{number},") for number, line in enumerate(top[start:], 1))
    is_a_title = counts_rows and _has_number(name)  # Run 5, over rows 1, 2, 3
    starts_with_years = all(re.match(r"(?:19|20)\d\d,", line) for line in with_commas) and _may_start_with_x(values[:4])
    if (is_a_title or starts_with_years or not name) and not has_leading_zeros:
        return False
    cell = with_commas[0]
    message = f"{quoted(cell)} could be one value, or a row of cells with commas between them."
    options = (
        Option(f"{cell} is one value: there is one column", (("separator", "semicolon"),)),
        Option("The commas stand between columns", (("separator", "comma"),)),
    )
    why = f"Only one name, {quoted(name)}, stands over the data. " if name else ""
    raise Refusal("ambiguous_separator", why + message, field="separator", options=options)


def _may_start_with_x(lines: list[str]) -> bool:
    """Whether they rise before their commas. A line with no comma may then be an x whose y is missing."""
    firsts = [float(first[0]) for line in lines if (first := re.match(r"-?[0-9]+", line))]
    return len(firsts) > 3 and firsts == sorted(set(firsts))


def _holds_its_commas(line: str) -> bool:
    """Whether any that it has are inside its one value, which may follow a sign or a word: <0,5."""
    return "," not in line or any(classify(text.strip()) in VALUES for text in (line, re.sub(r"^[^\d,]+", "", line)))


def _is_one_name(line: str) -> bool:
    """In many countries a comma comes before the unit: mass, kg."""
    name, _, unit = line.partition(", ")
    return "," not in name and (not unit or _is_one_value(f"1 {unit}"))


def _likeliest(text: bytes, lines: list[str]) -> str:
    present = [mark for mark in SEPARATORS.values() if any(mark in line for line in lines)]
    if "\t" in present and " " not in present:
        present.append(" ")
    if " " in present and (_are_tabs_even(lines) if "\t" in present else _are_lone_values(lines)):
        present.remove(" ")
    if " " in present and _are_commas_even(first_lines(text, 1)[0], lines):
        present.remove(" ")
    if len(present) < 2:
        return present[0] if present else ","
    top = first_lines(text, 100)
    scores = {mark: _score(split_rows(lines, mark), top, mark) for mark in present}
    return max(scores, key=scores.__getitem__)


def _are_tabs_even(lines: list[str]) -> bool:
    """As many on every line, with one cell between each two: the spaces are then inside the cells."""
    counts = {line.count("\t") for line in lines if line.strip()}
    cells = (split_at_spaces(cell) for line in lines for cell in line.split("\t"))
    return len(counts) == 1 and 0 not in counts and all(cell and len(Row(cell[:4]).values) < 2 for cell in cells)


def _are_commas_even(names: str, lines: list[str]) -> bool:
    """As many on every line as stand straight between the first line's words: the spaces are then inside the cells."""
    if not _parts_words(names) or any(line.count(",") != names.count(",") for line in lines):
        return False
    return not any(re.search(r"\d +[-−]?\d", line) for line in lines)  # 1,5 2,1 under m,g l,cm


def _are_lone_values(lines: list[str]) -> bool:
    """Whether each line with a number is one value, such as 5 kg or 5 Jan 2024, whose spaces are inside it."""
    numbered = [line.strip() for line in lines if _has_number(line)]
    return bool(numbered) and all(map(_is_one_value, numbered))


def _is_one_value(line: str) -> bool:
    if len(line) > LONGEST_VALUE or re.search(r"\d +[-+−(]?\d", line):  # 1 250 is as likely to be an x and a y
        return False
    amount = amount_in(shape_of(line))
    # One letter that only might be a unit is more often a label, as in 23 F.
    return classify(line) in VALUES or (amount.suffix not in ascii_letters and bool(meanings(amount.suffix)))


def list_separator(lines: list[str]) -> str:
    """The separator of a list whose lines need not be alike, so that only the marks themselves can speak."""
    inner = "".join(line.strip(" ").rstrip() for line in lines)  # Tabs that only end a line part nothing.
    if mark := next((mark for mark in NEVER_IN_A_NUMBER if mark in inner), None):
        return mark
    # A comma within a number is a decimal or thousands mark, unless some other comma shows that it parts cells.
    words = (word for line in lines for word in line.split() if "," in word)
    return "," if any(word[-1] == "," or classify(word) not in (Cell.NUMBER, Cell.MEASURE) for word in words) else " "


def unwrapped(text: bytes) -> bytes:
    """Without what some programs put around each line or cell, and with quotes escaped in the usual way."""
    # A spreadsheet that opened a text file into one column saves each line as one quoted cell.
    lines = [line for line in first_lines(text, 5) if line] if text.startswith(b'"') else []
    if len(lines) > 1 and all(map(_is_wrapped, lines)):
        text = re.sub(rb'(?m)^"|"$', b"", text).replace(b'""', b'"')
    if _is_knitted(text):
        text = re.sub(rb"(?m)^#[#>] ?", b"", text)
    if b"=" in text and _FORMULA_CELL.search(text[:_SEARCHED]):
        text = _FORMULA_CELL.sub(rb'"\1\2"', text)
    # A quote after a backslash ends its cell in "C:\data\", and nowhere else does one stand before more text.
    if b"\\" in text and re.search(rb'\\"(?:[^",;\t|\n]|"[,;\t|\n])', text):
        text = re.sub(rb'\\(?:(\\)|("))', rb"\1\2\2", text)
    return text


def _score(rows: list[Row], top: list[str], mark: str) -> float:
    """How well a mark parts the rows: by the share of their numbers that it leaves whole, and how alike they are."""
    rows = [row for row in rows if row.values and len(row.cells) > 1]
    if not rows:
        return 0
    lengths = [_length(row, mark) for row in rows]
    usual = Counter(lengths).most_common(1)[0][0]
    total = 0.0
    for row, length in zip(rows, lengths, strict=True):
        words = [cell for cell, kind in zip(row.cells, row.kinds, strict=True) if kind is Cell.WORD]
        broken = length - len(row.values) if mark == " " else sum(1 for word in words if _has_digit(word))
        # Tabs that only line columns up leave gaps, in rows of different lengths.
        has_gaps = mark == " " or len(row.filled) < row.width
        alike = 1 if length == usual else 0.3 if has_gaps else 0.8
        total += alike * len(row.values) / (len(row.values) + broken) * (1 if len(row.values) > 1 else 0.5)
    return total * _TRUST[mark] * (_HEADER_BONUS if _has_header(top, mark, usual) else 1)


def _length(row: Row, mark: str) -> int:
    """How many cells a row has. Between spaces, the words of a label count as one."""
    if mark != " ":
        return len(row.cells)
    return len(row.kinds) - sum(a is b is Cell.WORD for a, b in zip(row.kinds, row.kinds[1:], strict=False))


def _has_header(top: list[str], mark: str, length: int) -> bool:
    wordy = [line for line in top if (mark in line or mark == " ") and not _has_digit(line[:1] + line[-1:])]
    return any(not row.values and length in (len(row.cells), row.width) for row in split_rows(wordy[:20], mark))
