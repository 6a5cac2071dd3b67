"""Rows under the header that are not data: comments, rules, headers that come again, footnotes, further tables."""

import re
from itertools import dropwhile, pairwise, takewhile

import numpy as np
import pyarrow.compute as pc

from analyses.tables.arrays import first_bytes, flags, matches
from analyses.tables.cells import patterns as look
from analyses.tables.layout.body import Body
from analyses.tables.layout.header import Header, starts_another_table
from analyses.tables.layout.rows import Profile, Row
from analyses.tables.layout.totals import ANY_SUMMARY, STATISTIC, TOTAL
from analyses.tables.remarks import Remarks
from analyses.text.digits import count

_is_footnote = re.compile(
    r"(?i)(?:data )?(?:sources?|notes?|footnotes?|quelle|fuente|key|legend)\b *(?::|$)|©|copyright|[*†‡]+ "
    r"|\(\d+ rows?\)|(?:generated|exported|downloaded|printed|created|(?:last )?updated)(?: on| at| by|:)"
    r"|end of |\[\d+ rows x"
).match
_is_statistic = re.compile(look.whole(STATISTIC)).match
_STARTS_LIKE_A_NUMBER = r"^[-+$(.]*\d"
_MOST_EXAMINED = 500
_GAPS_EXAMINED = 10
_MOST_TITLE_LINES = 12


def find_data_rows(body: Body, header: Header, profile: Profile, remarks: Remarks, *, keep_totals: bool) -> np.ndarray:
    """A mask of the rows to keep. A row that might be data stays, to be named if a fit cannot use it."""
    keep = ~body.blank
    lead = body.columns[min(profile.columns)]
    lead_has_values = min(profile.columns) in profile.values

    def drop(indices: np.ndarray, why: str) -> int:
        indices = indices[keep[indices]]
        if len(indices):
            keep[indices] = False
            remarks.skip(body.texts(indices), why, len(indices))
        return len(indices)

    initials = first_bytes(body.columns[min(profile.values)])
    wordy = np.flatnonzero(keep & ((initials < ord("0")) | (initials > ord("9"))))
    valueless = _without_values(body, profile, wordy)
    keep[_rules(body, valueless)] = False
    commented = _under_other_comment(body, header, profile, valueless)
    if comments := drop(_comments(body, keep, valueless, numeric=0 in profile.values), "a comment"):
        remarks.note("comments", f"Skipped among or below the data: {count(comments, 'comment line')}.")
    copies = [_copies(body, row) for row in header.repeatable]
    second, titles = _later_parts(body, header, profile, keep, copies)
    again = np.sort(np.concatenate([titles, *copies]))
    if repeats := drop(again[again < (second or len(body))], "repeats the header"):
        message = f"Skipped {count(repeats, 'line')} where the header comes again. The parts are read as one table."
        remarks.note("repeated_header", message, warning=bool(len(titles)))

    if second := second or commented or _another_table(body, profile, keep, valueless[keep[valueless]]):
        rows = drop(np.arange(second, len(body)), "another table")
        message = f"Another table starts on line {body.line_of(second):,}; its {count(rows, 'line')} were not read."
        remarks.note("another_table", f"{message} Set the header row to read it instead.", warning=True)
    if lead_has_values and len(wordy) and not keep_totals:
        labelled = wordy[~matches(lead.take(wordy), _STARTS_LIKE_A_NUMBER)]
        is_total = matches(lead.take(labelled), look.whole(f"{TOTAL}|{ANY_SUMMARY}"))
        if totals := drop(labelled[is_total], "a total or summary"):
            remarks.note("totals", f"Skipped {count(totals, 'row')} of totals or summary figures.")
    if footnotes := sum(drop(find(body, profile, keep), "below the data") for find in (_trailer, _footnotes)):
        remarks.note("footnotes", f"Skipped {count(footnotes, 'line')} of notes below the data.")
    return keep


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
    first = body.columns[0]
    initials = first_bytes(first)
    rows = np.flatnonzero((initials == ord("#")) | (initials == ord("/")))
    if not len(rows):
        return rows
    cells = first.take(rows)
    commented_out = (numeric | matches(cells, "^(?:#+|//) ")) & (2 * len(rows) < keep.sum())
    is_error = matches(cells, look.whole(look.SPREADSHEET_ERROR)) & (body.lengths[rows] > 1)
    return rows[
        (np.isin(rows, valueless) | commented_out) & ~is_error & matches(cells, f"^(?:{'|'.join(look.COMMENT_MARKS)})")
    ]


def _copies(body: Body, row: Row) -> np.ndarray:
    first, *others = row.filled
    rows = np.flatnonzero(flags(pc.equal(body.columns[first], row.cells[first])))
    for place in others:
        if len(rows):
            rows = rows[flags(pc.equal(body.columns[place].take(rows), row.cells[place]))]
    return rows


def _later_parts(
    body: Body, header: Header, profile: Profile, keep: np.ndarray, copies: list[np.ndarray]
) -> tuple[int | None, np.ndarray]:
    """Where the header comes again under a new title, and the rows before that which repeat a title: Run 1, Run 2."""
    known = {_first_word(row) for row in header.titles}
    titles: list[int] = []
    for at in copies[0][:_MOST_EXAMINED].tolist() if copies else ():
        before = np.arange(max(0, at - _MOST_TITLE_LINES), at)
        part = list(takewhile(lambda row: not _is_data(row, profile), body.rows(before[keep[before]])[::-1]))[::-1]
        part = list(dropwhile(lambda row: not body.after_gap[row.line], part))
        if part and _first_word(part[0]) not in known and not any(part[0].line in rows for rows in copies):
            return part[0].line, np.array(titles, int)
        titles += [row.line for row in part if not any(row.line in rows for rows in copies)]
    return None, np.array(titles, int)


def _first_word(row: Row) -> str:
    return re.split(r"[\W\d_]", row.first)[0]


def _another_table(body: Body, profile: Profile, keep: np.ndarray, valueless: np.ndarray) -> int | None:
    """Where a gap is followed by new names, perhaps under a title, and then by rows that suit those names."""
    # R prints the columns that did not fit with no gap, and starts the row names again.
    labels, inner = body.columns[0], valueless[valueless < len(body) - 1]
    wraps = inner[flags(pc.and_(labels.take(inner).is_null(), pc.equal(labels.take(inner + 1), labels[0])))]
    for start in np.union1d(valueless[body.after_gap[valueless]], wraps)[:50].tolist():
        following = body.rows(start + np.flatnonzero(keep[start : start + 12]))
        for row, under in pairwise(following):
            if profile.tally(row)[0] or _is_footnote(row.first):
                break
            if starts_another_table(row, profile) and under.values and len(under.filled) <= len(row.filled) + 1:
                return start
    return None


def _under_other_comment(body: Body, header: Header, profile: Profile, valueless: np.ndarray) -> int | None:
    """Where the header is a comment, so is that of the next table."""
    if not header.row or not header.row.is_comment:
        return None
    for row in body.rows(valueless[:_MOST_EXAMINED]):
        named = row.is_comment and row.first not in look.COMMENT_MARKS and row.cells != header.row.cells
        if named and profile.tally(row)[1] > 1 and row.line + 1 < len(body) and body.after_gap[: row.line + 1].any():
            (under,) = body.rows(np.array([row.line + 1]))
            if under.values and under.filled == row.filled:
                return row.line
    return None


def _trailer(body: Body, profile: Profile, keep: np.ndarray) -> np.ndarray:
    """After a gap, an instrument's settings or a page of notes, of which a line or two may happen to fit."""
    kept = np.flatnonzero(keep)[-_MOST_EXAMINED:]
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
    kept = np.flatnonzero(keep)
    for size in (1, 20, _MOST_EXAMINED):
        tail = body.rows(kept[-size:])
        if data := [at for at, row in enumerate(tail) if _is_data(row, profile)]:
            tail = tail[data[-1] + 1 :]
            break
    for row in tail:
        if (
            body.after_gap[row.line]
            or _is_prose(row, profile)
            or _is_footnote(row.first)
            or _names_a_figure(row, profile)
        ):
            return kept[kept >= row.line]
    return kept[:0]


def _leads_like_data(row: Row, profile: Profile) -> bool:
    lead = min(profile.columns)
    return lead not in profile.values or lead in row.values


def _is_prose(row: Row, profile: Profile) -> bool:
    out_of_place = row.filled[0] in profile.values and row.kinds[row.filled[0]] is look.Cell.WORD
    if len(row.filled) == 1 and out_of_place:
        return True
    short = len(row.filled) == 1 or len(row.cells) < profile.usual_length
    return not row.values and len(" ".join(row.cells).split()) > 3 and (short or out_of_place)


def _names_a_figure(row: Row, profile: Profile) -> bool:
    return row.filled[0] in profile.values and bool(_is_statistic(row.first))


def _is_data(row: Row, profile: Profile) -> bool:
    blanks_only = not profile.tally(row)[1] and len(row.filled) > 1 and look.Cell.MISSING in row.kinds
    return (profile.fits(row) or blanks_only) and not _is_footnote(row.first) and not _names_a_figure(row, profile)
