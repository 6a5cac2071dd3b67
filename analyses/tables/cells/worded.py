"""Numbers that are written with words: Week 4, and 1 - Strongly disagree."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa

from analyses.tables.arrays import translated
from analyses.tables.cells import patterns as look
from analyses.tables.cells.cycles import counted, likely_counts
from analyses.tables.cells.languages import folded, vocabulary
from analyses.tables.cells.measures import meanings
from analyses.tables.cells.shapes import LONGEST_VALUE, Shapes, plain_characters
from analyses.tables.cells.ways import Typed, Way, counted_note, question
from analyses.tables.table import ColumnInfo, Kind
from analyses.text.numerals import plain_character

_MOST_SPELLINGS = 100
_MOST_POINTS = 12
_WEEKS = 52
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


def read_counted(name: str, cells: pa.Array, word: str, way: Way) -> Typed | None:
    """None if other labels stand among them, as Baseline may. A total may follow."""
    shapes = Shapes(plain_characters(cells))
    spans = []
    for text in shapes.texts:
        form = _counted.fullmatch(text[: LONGEST_VALUE + 1]) if len(text) <= LONGEST_VALUE else None
        if form and folded(form["word"] + " " + (form["end"] or "")) == word:
            spans.append([len(text[:place].encode()) for place in form.span("number")])
        else:
            spans.append([0, len(text) if re.fullmatch(r"-?1{1,15}", text) else 0])
    starts, stops = shapes.per_cell(spans, np.int32).T
    values = translated(shapes.cut(starts, stops, stops > 0), b",", b".").cast(pa.float64())
    rows = np.flatnonzero(stops)
    if not len(rows) or (not way.type and rows[-1] + 1 - cells[: rows[-1]].null_count > len(rows)):
        return None
    numbers, asked = values.to_numpy(zero_copy_only=False), None
    known, weeks = numbers[rows], max(_WEEKS, numbers[rows].max())
    if way.cycle:
        values = pa.array(counted(numbers, weeks, way.cycle), from_pandas=True)
    elif (
        known.min() >= 1
        and _WEEKS - 4 <= known.max() <= _WEEKS + 1
        and likely_counts(known, weeks, longest_step=0) == ["run"]
    ):
        labels = {"run": f"They go on into a new year: its week 1 is {weeks + 1:.0f}", "restart": "Use them as written"}
        asked = question("ambiguous_weeks", name, "the numbers start again, as a year's weeks do.", labels)
    note = counted_note(name, "counted", "The word that stands with each number is dropped: Week 4 is 4.")
    return ColumnInfo(name, Kind.NUMBER, None, (note,), asked), values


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
    if len(points) < 2 or 4 * len(points) < 3 * len(texts) or all(meanings(a["label"]) for a in anchors.values()):
        return None
    points = {text: point for text, point in points.items() if not _is_off_the_scale(point, labelled, points.values())}
    note = counted_note(name, "rating", "The labels beside the numbers are dropped: “1 - Strongly disagree” is 1.")
    values = pa.array([points.get(text) for text in texts], pa.float64()).take(encoded.indices)
    return ColumnInfo(name, Kind.NUMBER, None, (note,)), values


def _anchor(cell: str) -> re.Match[str] | None:
    if len(cell) > LONGEST_VALUE or cell.isdecimal():
        return None
    plain = cell if cell.isascii() else "".join(map(plain_character, cell))
    return next(filter(None, (anchor(plain) for anchor in _ANCHORS)), None)


def _is_off_the_scale(point: int, labelled: set[int], points: Collection[int]) -> bool:
    """Such as 99 - Don't know: a customary code, well beyond an end that has a label of its own."""
    is_code = point == -1 or set(str(abs(point))) <= set("789")
    scale = [other for other in points if 0 <= other <= 10 and other != point]
    if not is_code or point not in labelled or len(labelled.intersection(scale)) < 2:
        return False
    return (max(scale) in labelled and point > max(scale) + 2) or (min(scale) in labelled and point < min(scale) - 1)
