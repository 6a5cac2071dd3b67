"""Totals and other summary rows among rows that have labels. A label alone is not enough: Total is also a company."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analyses.tables.arrays import by_distinct, flags, matches
from analyses.tables.cells.patterns import whole
from analyses.tables.remarks import Remarks
from analyses.tables.table import Column, Kind
from analyses.text.digits import count
from analyses.text.notices import Note, Option

_SUM = r"total(?:e?s?|t)|totaal|sum(?:s|me|m?a)?|somme|(?:ins)?gesamt|razem|итого|всего|合計|合计|总计|Σ|∑"
_MEAN = r"averages?|avg|mean|mittelwert|durchschnitt|moyenne|promedio|平均"
_EITHER = rf"(?:sub[- ]?)?(?:{_SUM}|{_MEAN})"
_AFTER = r"\W*(?:\(.*\))?"
_FULL_MARKS = r"points possible|out of|(?:max\.?|maximum|full) (?:points|marks?|score)"
_QUALIFIED = rf"(?:grand |sub[- ]?|zwischen|gesamt|overall |column |class )(?:{_SUM}|{_MEAN})"
_CERTAIN = rf"(?i:\W*(?:{_QUALIFIED}|{_FULL_MARKS}){_AFTER})"
TOTAL = rf"(?i:\W*(?:{_SUM}|{_MEAN}){_AFTER})|{_CERTAIN}"
ANY_SUMMARY = rf"(?i:\W*(?:{_EITHER}[ ,:].*|.* {_EITHER}\W*|all|all .*|overall|world))"
_SURE_STATISTIC = (
    r"median|minimum|maximum|variance|st(?:d|andard)?\.? ?(?:dev|err)\w*|slope|intercept|correlation|r.?squared"
)
STATISTIC = rf"(?i:(?:{_SURE_STATISTIC}|min|max|n|count|s\.?d|std|sem?|var|cv|%? ?rsd|range|mode|r|r\^?[2²])\W*)"

_LABEL_COLUMNS = 3
_MOST_ROWS_SET_APART = 3
_NUMBER_COLUMNS = 30
_TOLERANCE = 0.005
_FEWEST_ROWS_FOR_A_BARE_SUM = 5
_MOST_ROWS_WITH_SUBTOTALS = 5_000
_LARGEST_GROUP = 400


def find_totals(columns: tuple[Column, ...], after_gap: np.ndarray, remarks: Remarks) -> np.ndarray:
    """The positions of the rows to drop. Rows that only look like totals are kept and pointed out."""
    numbers = [column.values for column in columns if column.info.kind is Kind.NUMBER][:_NUMBER_COLUMNS]
    size = len(after_gap)
    # Labels that are few and off to the side belong to somebody's working, not to the rows.
    labels = [
        column.values
        for place, column in enumerate(columns[:_LABEL_COLUMNS])
        if column.info.kind is Kind.TEXT and (place == 0 or 2 * column.values.null_count < size)
    ]
    if not numbers or size < 3:
        return np.zeros(0, int)
    if not len(rows := _labelled_totals(numbers, labels, after_gap, remarks)):
        rows = _sums_set_apart(numbers, after_gap, remarks)
    if not len(rows):
        rows = _sum_and_working(columns[0].values, numbers, remarks)
    pointed_out = any(note.code == "possible_total" for note in remarks.notes)
    return rows if len(rows) or pointed_out else _unlabelled_total(columns, numbers, labels, remarks)


def find_subtotals(columns: tuple[Column, ...], _after_gap: np.ndarray, remarks: Remarks) -> np.ndarray:
    """Rows under any label, such as Q1, that each add up the rows since the last, all down the table."""
    numbers = [column.values for column in columns if column.info.kind is Kind.NUMBER][:_NUMBER_COLUMNS]
    if len(numbers) < 2 or columns[0].info.kind is Kind.NUMBER or len(numbers[0]) > _MOST_ROWS_WITH_SUBTOTALS:
        return np.zeros(0, int)
    values = np.nan_to_num(np.column_stack([column.to_numpy(zero_copy_only=False) for column in numbers]))
    ends = [-1]
    while size := _rows_added_up(values[ends[-1] + 1 :][:_LARGEST_GROUP]):
        ends.append(ends[-1] + size + 1)
    rows, largest, left = ends[1:], np.diff(ends).max(initial=0), len(values) - 1 - ends[-1]
    # One sum may be chance, unless it is of several rows and the figures fall back after it.
    alone = len(rows) == 1 and not (largest > 3 and left and (values[rows[0] + 1] < values[rows[0]]).all())
    if not rows or alone or left > largest:
        return np.zeros(0, int)
    if left == 1 and _rows_added_up(values[[*rows, -1]]):
        rows.append(len(values) - 1)
    remarks.note("totals", f"Skipped {count(len(rows), 'row')} of subtotals, each the sum of rows above it.")
    return np.array(rows)


def _rows_added_up(values: np.ndarray) -> int:
    """How many rows stand above the first that is their sum in every column, and larger than each in two; or 0."""
    with np.errstate(all="ignore"):
        is_sum = np.isclose(values[1:], values[:-1].cumsum(axis=0), 1e-9, 0).all(axis=1)
    larger = (np.abs(values[1:]) > np.maximum.accumulate(np.abs(values[:-1]))).sum(axis=1) > 1
    found = np.flatnonzero(is_sum & larger)
    return int(found[0]) + 1 if len(found) else 0


def _labelled_totals(
    numbers: list[pa.Array], labels: list[pa.Array], after_gap: np.ndarray, remarks: Remarks
) -> np.ndarray:
    size = len(after_gap)
    named = _labelled(labels, f"{TOTAL}|{ANY_SUMMARY}|{STATISTIC}", size)
    rows = np.flatnonzero(named)
    if not len(rows) or size - len(rows) < 2 or (2 * len(rows) > size and named[: size - len(rows)].any()):
        return rows[:0]

    labels = [cells.take(rows) for cells in labels]
    certain, total, statistic, sure = (
        _labelled(labels, pattern, len(rows))
        for pattern in (_CERTAIN, TOTAL, STATISTIC, rf"(?i:(?:{_SURE_STATISTIC})\W*)")
    )
    is_mean = _labelled(labels, rf"(?i:.*(?:{_MEAN}|all).*)", len(rows))
    adds_up, far_larger, typical = _arithmetic(numbers, named, is_mean)
    total |= far_larger & _labelled(labels, rf"(?i:.* (?:{_SUM})\W*)", len(rows))
    plausible = far_larger | typical
    at_foot = rows >= size - np.argmin(named[::-1])
    at_head = rows < np.argmin(named)
    found = certain | (adds_up & ~statistic) | (at_foot & total & (plausible | is_mean)) | (at_foot & sure)
    found |= at_head & total & plausible & ~is_mean & (size > 10)
    # Max, Min and SD are people and places too, unless they are set apart or in the company of other summaries.
    found |= at_foot & np.maximum.accumulate(at_foot & (found | after_gap[rows]))
    if (found & at_foot).any() and (at_foot & statistic).sum() > 1:
        found |= at_foot
    if found.any():
        remarks.note("totals", f"Skipped {count(int(found.sum()), 'row')} of totals or summary figures.")
    world = _labelled(labels, "(?i:world)", len(rows))
    doubtful = rows[(total | world & (world.sum() == 1)) & ~found]
    _point_out(
        doubtful - np.searchsorted(rows[found], doubtful), "is labelled like a total but does not add up", remarks
    )
    return rows[found]


def _labelled(labels: list[pa.Array], pattern: str, size: int) -> np.ndarray:
    found = np.zeros(size, bool)
    for cells in labels:
        found |= flags(by_distinct(cells, lambda some: pa.array(matches(some, whole(pattern)))))
    return found


def _arithmetic(numbers: list[pa.Array], named: np.ndarray, is_mean: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each named row: whether it sums up the rows before, after or all; far exceeds them; is typical of them."""
    rows = np.flatnonzero(named)

    def added(values: np.ndarray) -> np.ndarray:
        parts = np.add.reduceat(values, np.append(0, rows), dtype=float)
        return np.stack([parts[:-1], parts[1:], np.full(len(rows), parts.sum())])

    matched, clashed, filled = np.zeros((3, len(rows))), np.zeros((3, len(rows))), np.zeros(len(rows))
    far_larger, typical = np.zeros(len(rows), bool), np.ones(len(rows), bool)
    for column in numbers:
        values = column.to_numpy(zero_copy_only=False)
        usable = ~(named | np.isnan(values))
        if not usable.any():
            continue
        own, others = values[rows], values[usable]
        low, high = others.min(), others.max()
        with np.errstate(all="ignore"):
            sums = added(np.where(usable, values, 0))
            means = sums / added(usable)
            expected = np.where(is_mean, means, sums)
            like_a_rate = np.abs(own - means) <= (high - low) / 4
            close = (np.isclose(own, sums, _TOLERANCE, 0) | np.isclose(own, expected, _TOLERANCE, 0)) & (own != 0)
            far_larger |= (own >= 1.5 * high) & (low >= 0) & (own > 0)
        inside = (own >= low) & (own <= high)
        matched += close
        clashed += ~close & ~like_a_rate & ~np.isnan(own)
        filled += ~np.isnan(own)
        typical &= inside | close.any(axis=0) | np.isnan(own)
    several = added(~named) > 1
    adds_up = (matched > 0) & ((matched == filled) | several & ((matched > 1) | (clashed == 0)))
    return adds_up.any(axis=0), far_larger, typical


def _sums_set_apart(numbers: list[pa.Array], after_gap: np.ndarray, remarks: Remarks) -> np.ndarray:
    """=SUM and =AVERAGE under a blank row, with no label at all."""
    size = len(after_gap)
    start = size - 1 - int(after_gap[::-1].argmax())
    if not after_gap[start] or size - start > _MOST_ROWS_SET_APART or start < 3:
        return np.zeros(0, int)
    for row in range(start, size):
        cells = [(column[row].as_py(), column[:start]) for column in numbers if column[row].is_valid]
        summed = (all(_is_near(own, how(above).as_py()) for own, above in cells) for how in (pc.sum, pc.mean))
        if len(cells) < 2 or not any(summed):
            return np.zeros(0, int)
    remarks.note("totals", f"Skipped {count(size - start, 'row')} of sums or means below the data.")
    return np.arange(start, size)


def _sum_and_working(first: pa.Array, numbers: list[pa.Array], remarks: Remarks) -> np.ndarray:
    """The first column stops a few rows early, at a row of sums with somebody's working under it."""
    start = len(first) - first.null_count
    if not 1 < first.null_count <= _MOST_ROWS_SET_APART <= start or first[:start].null_count:
        return np.zeros(0, int)
    owns = [(own, column[: start + 1]) for column in numbers if (own := column[start].as_py())]
    if len(owns) < 2 or not all(_is_sum_of_the_rest(own, column, _TOLERANCE) for own, column in owns):
        return np.zeros(0, int)
    remarks.note("totals", f"Skipped {count(first.null_count, 'row')} of sums and working below the data.")
    return np.arange(start, len(first))


def _is_near(value: float, expected: float | None, tolerance: float = _TOLERANCE) -> bool:
    return expected is not None and abs(value - expected) <= tolerance * abs(value)


def _unlabelled_total(
    columns: tuple[Column, ...], numbers: list[pa.Array], labels: list[pa.Array], remarks: Remarks
) -> np.ndarray:
    """A last or first row that is the sum of the others, under a label that is blank or means nothing to us."""
    size = len(numbers[0])
    for row in (size - 1, 0):
        owns = [(column, own) for column in numbers if (own := column[row].as_py())]
        near, exact = (
            sum(_is_sum_of_the_rest(own, column, tolerance) for column, own in owns) >= max(2, len(owns) / 2)
            for tolerance in (_TOLERANCE, 1e-9)
        )
        if not near or size < 4:
            continue
        no_label = not columns[0].values[row].is_valid and columns[0].values.null_count == 1
        texts = [column.values[row : row + 1] for column in columns if column.info.kind is Kind.TEXT]
        if no_label or _labelled(texts, TOTAL, 1)[0] or (exact and labels and size > _FEWEST_ROWS_FOR_A_BARE_SUM):
            remarks.note("totals", f"Skipped the {'last' if row else 'first'} row, which is the sum of the others.")
            return np.array([row])
        if labels or (row and size > _FEWEST_ROWS_FOR_A_BARE_SUM):
            _point_out(np.array([row]), "is the sum of the other rows, so it may be a total", remarks)
    return np.zeros(0, int)


def _is_sum_of_the_rest(value: float, column: pa.Array, tolerance: float) -> bool:
    """Among noughts, two equal values are no total."""
    adds_up = _is_near(value, column.sum().as_py() - value, tolerance)
    return adds_up and pc.equal(column, value).true_count == 1


def _point_out(rows: np.ndarray, why: str, remarks: Remarks) -> None:
    if len(rows):
        numbers = [str(row + 1) for row in rows[:20].tolist()]
        others = f" The same goes for {count(len(rows) - 1, 'other row')}." if len(rows) > 1 else ""
        option = Option(f"Leave out {count(len(numbers), 'row')}", tuple(("exclude", number) for number in numbers))
        message = f"Row {numbers[0]} {why}. It is kept as data.{others}"
        remarks.notes.append(Note("possible_total", message, warning=True, options=(option,)))
