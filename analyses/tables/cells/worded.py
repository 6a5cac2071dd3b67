"""Numbers that are written with words: March, Week 4, and 1 - Strongly disagree."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from analyses.tables.arrays import translated
from analyses.tables.cells import patterns as look
from analyses.tables.cells.cycles import counted, likely_counts
from analyses.tables.cells.languages import ENGLISH_MONTHS, folded, month_numbers, vocabulary
from analyses.tables.cells.measures import meanings
from analyses.tables.cells.shapes import LONGEST_VALUE, Shapes, plain_characters
from analyses.tables.cells.ways import Way, answer, question
from analyses.tables.table import ColumnInfo, Kind
from analyses.text.notices import Note
from analyses.text.numerals import plain_character

Typed = tuple[ColumnInfo, pa.Array]

_MOST_SPELLINGS = 100
_FEWEST_MONTHS = 3
_MOST_POINTS = 11
_MONTH_NOTES = {
    "restart": "Months are counted by number: January is 1.",
    "wrap": "Months are counted by number, on into the next year: December is 12 and the January after it 13.",
}
_MONTH_LABELS = {
    "wrap": "They are one season across New Year: January comes after December",
    "run": "They follow on from year to year: the second January is month 13",
    "restart": "They are months of the year: every January is 1",
}
_ENGLISH_PERIODS = ("second", "minute", "hour", "day", "week", "wk", "month", "quarter", "year", "yr")
_WORDS = r"[^\d\s()\[\]<>=±~+\-.,:#]+\.?"
_counted = re.compile(
    rf"(?P<word>{_WORDS})(?P<gap>[ _]?#?|-(?=\d)| (?=-))(?P<number>-?\d+(?:[.,]\d\d?)?)(?P<end>{_WORDS})?"
)
_LABEL = r"(?P<label>[^\W\d_][^\d()]*?)"
_POINT = r"(?P<point>[-+]?\d{1,3})"
_ANCHORS = [
    re.compile(pattern).fullmatch
    for pattern in (
        rf"{_POINT}(?: ?[-=:] ?|[.)] ){_LABEL}",
        rf"{_POINT} ?\({_LABEL}\)",
        rf"\({_POINT}\) {_LABEL}",
        rf"{_LABEL} ?\({_POINT}\)",
        rf"{_LABEL}(?: - | ?[=:] ?){_POINT}",
        rf"{_POINT}(?P<undivided> ){_LABEL}",
    )
]


def read_months(name: str, cells: pa.Array, sample: list[str], way: Way, *, is_needed: bool) -> Typed | None:
    """Month names alone. `is_needed` says that the table is short of numbers, or that the user asked for them."""
    seen = {folded(cell) for cell in sample}
    if not _FEWEST_MONTHS - is_needed <= len(seen) <= 3 * 12 or max(map(len, seen)) > 20:
        return None
    is_english = 2 * len(seen & ENGLISH_MONTHS.keys()) > len(seen)
    if not is_english and (
        len(seen) < _FEWEST_MONTHS + (not is_needed) or 4 * len(month_numbers(seen)) < 3 * len(seen)
    ):
        return None
    encoded = plain_characters(cells).dictionary_encode()
    words = [folded(word) for word in encoded.dictionary[:_MOST_SPELLINGS].to_pylist()]
    numbers = month_numbers(set(words))
    if 4 * len(numbers) < 3 * len(set(words)) or len(encoded.dictionary) > _MOST_SPELLINGS:
        return None
    by_word = pa.array([numbers.get(word) for word in words], pa.float64())
    months = by_word.take(encoded.indices).to_numpy(zero_copy_only=False)
    counts = likely_counts(months[~np.isnan(months)], 12, longest_step=0)
    how, asked = way.cycle or counts[0], None
    if len(counts) > 1 and not way.cycle:
        labels = {count: _MONTH_LABELS[count] for count in counts} | {"text": "They are categories"}
        asked = question("ambiguous_months", name, "the months could be counted in more than one way.", labels)
    note = _as_numbers(name, "months", _MONTH_NOTES.get(how, _MONTH_NOTES["wrap"]))
    return ColumnInfo(name, Kind.NUMBER, None, (note,), asked), pa.array(counted(months, 12, how), from_pandas=True)


def counting_word(sample: list[str]) -> str | None:
    """The one word that stands with every number, as in Week 4 and 第4周."""
    forms = [_counted.fullmatch(look.shape_of(cell[: LONGEST_VALUE + 1])) for cell in sample]
    words = Counter(folded(form["word"] + " " + (form["end"] or "")) for form in forms if form)
    return next(iter(words)) if len(words) == 1 and 4 * words.total() >= 3 * len(sample) else None


def is_period(word: str) -> bool:
    """Whether a counting word counts time. Group 1 and Group 2 are more often labels."""
    if word.isascii() and len(word) < 3:
        return word in (*_ENGLISH_PERIODS, "kw")
    return word in _ENGLISH_PERIODS or not vocabulary().periods.isdisjoint(word.split())


def read_counted(name: str, cells: pa.Array, word: str) -> Typed:
    shapes = Shapes(plain_characters(cells))
    spans = []
    for text in shapes.texts:
        form = _counted.fullmatch(text[: LONGEST_VALUE + 1]) if len(text) <= LONGEST_VALUE else None
        if form and folded(form["word"] + " " + (form["end"] or "")) == word:
            spans.append([len(text[:place].encode()) for place in form.span("number")])
        else:
            spans.append([0, len(text) * bool(re.fullmatch(r"-?1{1,15}", text))])
    starts, stops = shapes.per_cell(spans, np.int32).T
    values = translated(shapes.cut(starts, stops, stops > 0), b",", b".").cast(pa.float64())
    note = _as_numbers(name, "counted", "The word that stands with each number is dropped: Week 4 is 4.")
    return ColumnInfo(name, Kind.NUMBER, None, (note,)), values


def read_rating(name: str, cells: pa.Array, sample: list[str]) -> Typed | None:
    """A few whole numbers, some or all of which have a label, and always the same one."""
    seen = set(sample)
    if len(seen) > 2 * _MOST_POINTS or (len(cells) <= len(sample) and not any(map(_anchor, seen))):
        return None
    if not any(_anchor(cell) or cell.lstrip("-+").isdecimal() for cell in seen):
        return None
    encoded = plain_characters(cells).dictionary_encode()
    if len(encoded.dictionary) > _MOST_SPELLINGS:
        return None
    texts = encoded.dictionary.to_pylist()
    anchors = {text: anchor for text in texts if (anchor := _anchor(text))}
    plain = {text: int(text) for text in texts if re.fullmatch(_POINT, text)}
    points = plain | {text: int(anchor["point"]) for text, anchor in anchors.items()}
    pairs = {(points[text], folded(anchor["label"])) for text, anchor in anchors.items()}
    labelled, labels = {point for point, _ in pairs}, {label for _, label in pairs}
    if not pairs or not len(pairs) == len(labelled) == len(labels) or len(set(points.values())) > _MOST_POINTS:
        return None
    # With only a space between, 3 apples is no rating: the labels must mark the two ends of a scale.
    is_undivided = any(anchor.groupdict().get("undivided") for anchor in anchors.values())
    if is_undivided and not (plain and len(pairs) > 1 and labelled >= {min(points.values()), max(points.values())}):
        return None
    if len(points) < 2 or 4 * len(points) < 3 * len(texts) or any(meanings(a["label"]) for a in anchors.values()):
        return None
    note = _as_numbers(name, "rating", "The labels beside the numbers are dropped: “1 - Strongly disagree” is 1.")
    values = pa.array([points.get(text) for text in texts], pa.float64()).take(encoded.indices)
    return ColumnInfo(name, Kind.NUMBER, None, (note,)), values


def _anchor(cell: str) -> re.Match[str] | None:
    if len(cell) > LONGEST_VALUE or cell.isdecimal():
        return None
    plain = cell if cell.isascii() else "".join(map(plain_character, cell))
    return next(filter(None, (anchor(plain) for anchor in _ANCHORS)), None)


def _as_numbers(name: str, code: str, message: str) -> Note:
    return Note(code, message, options=(answer(name, "text", "Treat them as categories"),))
