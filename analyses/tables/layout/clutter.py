"""Lines under the header that are not rows of data: comments, rules, footnotes, further tables."""

import re
from itertools import pairwise

import numpy as np
import pyarrow.compute as pc

from analyses.tables.arrays import first_bytes, flags, matches, places
from analyses.tables.cells import patterns as look
from analyses.tables.layout.body import Body
from analyses.tables.layout.header import Header, starts_another_table
from analyses.tables.layout.passed_over import Why
from analyses.tables.layout.rows import Profile, Row
from analyses.tables.layout.summaries.labels import ANY_LABEL, Hint, read_label

_STARTS_LIKE_A_NUMBER = r"^[-+$(.]*\d"
_MOST_EXAMINED = 500
_GAPS_EXAMINED = 10


def sift(body: Body, header: Header, profile: Profile, headers: np.ndarray, *, keep_totals: bool) -> np.ndarray:
    """The `Why` of each row. One that might be data stays, to be named if a fit cannot use it."""
    keep, why = ~body.blank, np.where(body.blank, np.uint8(Why.BLANK.value), np.uint8(Why.DATA.value))

    def drop(rows: np.ndarray, reason: Why) -> None:
        if len(rows):
            rows = rows[keep[rows]]
            keep[rows], why[rows] = False, reason

    initials = body.initials if 0 in profile.values else first_bytes(body.columns[min(profile.values)])
    wordy = np.flatnonzero(keep & ((initials < ord("0")) | (initials > ord("9"))))
    valueless = _without_values(body, profile, wordy)
    drop(_rules(body, valueless), Why.BLANK)
    drop(headers, Why.HEADER)
    if not profile.has_values:
        return why
    commented = _under_other_comment(body, header, profile, valueless[keep[valueless]])
    drop(_comments(body, keep, valueless, numeric=0 in profile.values), Why.COMMENT)
    if second := commented or _another_table(body, profile, keep, valueless[keep[valueless]]):
        drop(np.arange(second, len(body)), Why.OTHER_TABLE)
    if min(profile.columns) in profile.values and len(wordy) and not keep_totals:
        drop(_labels_for_numbers(body, profile, wordy[initials[wordy] != ord("-")]), Why.SUMMARY)
    if not len(headers):
        drop(_trailer(body, profile, keep), Why.FOOTNOTE)
    drop(_footnotes(body, profile, keep), Why.FOOTNOTE)
    return why


def _labels_for_numbers(body: Body, profile: Profile, rows: np.ndarray) -> np.ndarray:
    """Where the other rows have a number or a date, Total can mean nothing else."""
    if not len(rows):
        return rows
    lead = body.columns[min(profile.columns)]
    rows = rows[matches(lead.take(rows), ANY_LABEL)]
    words = lead.take(rows).to_pylist()
    labels = {word: read_label(word) for word in set(words) if ":" not in word.rstrip(":")}
    known = {word for word, label in labels.items() if label and label.hint not in (Hint.SHORT, Hint.RESULT)}
    return rows[np.array([word in known for word in words], bool)]


def _without_values(body: Body, profile: Profile, rows: np.ndarray) -> np.ndarray:
    for pattern in (_STARTS_LIKE_A_NUMBER, look.whole(f"{look.NUMBER}|{look.MEASURE}|{look.MOMENT}")):
        for place in profile.values:
            if len(rows):
                rows = rows[~matches(body.columns[place].take(rows), pattern)]
    return rows


def _rules(body: Body, rows: np.ndarray) -> np.ndarray:
    for column in body.columns:
        if len(rows):
            cells = column.take(rows)
            rows = rows[matches(cells, look.whole(look.RULE)) | flags(cells.is_null())]
    return rows


def _comments(body: Body, keep: np.ndarray, valueless: np.ndarray, *, numeric: bool) -> np.ndarray:
    """Ranks such as #1, colours and #N/A start with the same mark as a comment."""
    first, initials = body.columns[0], body.initials
    rows = np.flatnonzero((initials == ord("#")) | (initials == ord("/")))
    if not len(rows):
        return rows
    cells = first.take(rows)
    commented_out = (numeric | matches(cells, "^(?:#+|//) ")) & (2 * len(rows) < keep.sum())
    is_error = matches(cells, look.whole(look.SPREADSHEET_ERROR)) & (body.lengths[rows] > 1)
    return rows[
        (np.isin(rows, valueless) | commented_out) & ~is_error & matches(cells, f"^(?:{'|'.join(look.COMMENT_MARKS)})")
    ]


def _another_table(body: Body, profile: Profile, keep: np.ndarray, valueless: np.ndarray) -> int | None:
    """Where a gap is followed by new names, perhaps under a title, and then by rows that suit those names."""
    if not len(valueless):
        return None
    # R prints the columns that did not fit with no gap, and starts the row names again.
    labels, inner = body.columns[0], valueless[valueless < len(body) - 1]
    wraps = inner[flags(pc.and_(labels.take(inner).is_null(), pc.equal(labels.take(inner + 1), labels[0])))]
    for start in np.union1d(valueless[body.after_gap[valueless]], wraps)[:50].tolist():
        following = body.rows(start + np.flatnonzero(keep[start : start + 12]))
        for row, under in pairwise(following):
            if profile.tally(row)[0] or (
                len(row.filled) == 1 and row.first.endswith(":") and len(under.filled) > 1 and under.values
            ):
                break
            if starts_another_table(row, profile) and under.values and len(under.filled) <= len(row.filled) + 1:
                return start
    return None


def _under_other_comment(body: Body, header: Header, profile: Profile, valueless: np.ndarray) -> int | None:
    """Where the header is a comment, so is that of the next table."""
    if not header.row or not header.row.is_comment:
        return None
    for row in body.rows(valueless[: min(_MOST_EXAMINED, body.affordable_rows)]):
        named = row.is_comment and row.first not in look.COMMENT_MARKS and row.cells != header.row.cells
        if named and profile.tally(row)[1] > 1 and row.line + 1 < len(body) and body.after_gap[: row.line + 1].any():
            (under,) = body.rows(np.array([row.line + 1]))
            if under.values and under.filled == row.filled:
                return row.line
    return None


def _trailer(body: Body, profile: Profile, keep: np.ndarray) -> np.ndarray:
    """After a gap, an instrument's settings or a page of notes, of which a line or two may happen to fit."""
    if not body.after_gap.any():
        return np.zeros(0, int)
    kept = np.flatnonzero(keep)[-min(_MOST_EXAMINED, body.affordable_rows) :]
    for start in np.flatnonzero(body.after_gap[kept])[:_GAPS_EXAMINED].tolist():
        if not _is_data(body.rows(kept[start : start + 1])[0], profile):
            rows = body.rows(kept[start:])
            data = [
                _is_data(row, profile) and row.width <= profile.usual_length and _leads_like_data(row, profile)
                for row in rows
            ]
            # A label with nothing beside it may be a row of data too, so it is no evidence.
            foreign = [profile.tally(row)[1] or len(row.cells) != profile.usual_length for row in rows]
            if 3 * sum(data) < sum(bool(odd) and not fits for odd, fits in zip(foreign, data, strict=True)):
                return kept[start:]
    return kept[:0]


def _footnotes(body: Body, profile: Profile, keep: np.ndarray) -> np.ndarray:
    """From the first line, after the last row of data, that shows itself to be something else."""
    kept = places(keep)
    for size in (1, 20, min(_MOST_EXAMINED, body.affordable_rows)):
        tail = body.rows(kept[-size:])
        if data := [at for at, row in enumerate(tail) if _is_data(row, profile)]:
            tail = tail[data[-1] + 1 :]
            break
    for row in tail:
        if body.after_gap[row.line] or _is_prose(row, profile) or _names_a_figure(row, profile):
            # A note may wander over the cells of several lines. Then lone words over it are its start.
            is_wandering = row.filled[0] > min(profile.columns) and all(len(each.filled) < 3 for each in tail)
            return kept[kept >= (tail[0] if is_wandering else row).line]
    return kept[:0]


def _leads_like_data(row: Row, profile: Profile) -> bool:
    lead = min(profile.columns)
    return lead not in profile.values or lead in row.values


def _is_prose(row: Row, profile: Profile) -> bool:
    out_of_place = row.filled[0] in profile.values and row.kinds[row.filled[0]] is look.Cell.WORD
    short = len(row.filled) == 1 or len(row.cells) < profile.usual_length
    words = len(" ".join(row.cells).split())
    if out_of_place and (len(row.filled) == 1 or (" " in row.first and not profile.tally(row)[0])):
        return True
    # A name with no figures beside it is a row of data; a remark has a colon, a leading mark or more words.
    punctuated = bool(re.search(r"(?<!\d):|:(?!\d)", row.first)) or not row.first[0].isalnum()
    cut_short = len(row.cells) == 1 < profile.usual_length and words > 2
    return (short or out_of_place) and (punctuated or cut_short or (not row.values and words > 3))


def _names_a_figure(row: Row, profile: Profile) -> bool:
    """Whether it starts with slope, R² or n, where the others have a number. No sum of the rows would show an R²."""
    return row.filled[0] in profile.values and row.filled[0] not in row.values and bool(read_label(row.first))


def _is_data(row: Row, profile: Profile) -> bool:
    """A row that has its numbers is data, whatever its words."""
    blanks_only = not profile.tally(row)[1] and len(row.filled) > 1 and look.Cell.MISSING in row.kinds
    remark = len(row.cells) < profile.usual_length and ": " in row.first
    return (profile.fits(row) or blanks_only) and not remark and not _names_a_figure(row, profile)
