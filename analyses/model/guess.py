"""Guessing x and y where the user named neither, or only one."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc

from analyses.tables import find_column
from analyses.tables.table import Column, Kind, Table
from analyses.text.notices import Refusal

_MOST_LEVELS = 12
_ROWS_CORRELATED = 100_000

_IDENTIFIER = re.compile(
    r"(^| )(id|uid|uuid|code|zip|zipcode|postcode|fips|phone|isbn|seqn|key)$|^id |^unnamed \d+$"
    r"|^(row|rownames?|obs|observation|record|serial|subject|participant|respondent|case|no|nr|sn|s no|sl no|)$"
    r"|^(row|student|roll|sample|serial|record|case|subject|patient|order|account|item) (no|nr|num|number)$"
    r"|\b(mobile|tel|telephone|ssn)$"
)
# What is guessed is shown to everyone with the link, so a column that tells people apart is used only on request.
_PERSON = re.compile(
    r"\b((sur|user|fore|nick|first|last)?names?|e ?mail|id|pupil|student|patient|person|employee|staff|customer|client"
    r"|participant|respondent|subject|user|member|teacher|player|who)\b"
)
_BIRTH_DATE = re.compile(r"\b(dob|born|birth ?(date|day)?)\b")
_STEP = re.compile(r"^(t|time|(second|minute|hour|day|week|month|year)s?|age|dose|conc|concentration)\b")
_CALENDAR = re.compile(r"^(year|yr|yyyy|month|mo|mm|day|dd|hour|week|quarter|date|time|timestamp|decimal)( date| 2)?$")
_TIME = re.compile(r"^(t|time)\b")
_YEAR = re.compile(r"^(year|yr|yy|yyyy)$")
_PART_OF_A_YEAR = re.compile(r"^(month|mon?|mm|mn|day|dy|dd|hour|hr|hh|minute|week|quarter)( 2)?$")
_RANK = re.compile(r"^(rank|rk|pos)$")
_SUBMITTED = re.compile(r"^(timestamp|(start|end|recorded|completion) (date|time)|duration in seconds|progress)$")
# y, then x
_CUSTOMARY_PAIRS = (
    (r"\bstress\b|spannung", r"\bstrain\b|dehnung"),
    (r"\b(load|force)\b|kraft", r"\b(extension|displacement|elongation|stroke)\b|dehnung|weg\b"),
    (r"\b(abs|absorbance|area|signal|response|od)\b", r"\b(conc|concentration|dose)\b"),
)
_OUTCOME = re.compile(
    r"\b(score|grade|marks?|sales|revenue|profit|price|salary|wage|yield|response|outcome|target|result"
    r"|absorbance|signal|peak area|mpg)\b"
)


@dataclass(frozen=True)
class Guess:
    y: str
    x: tuple[str, ...]
    had_choice: bool
    correlations: tuple[tuple[str, float | None], ...]  # the other number columns with y, where there was a choice


class _Worth(IntEnum):
    MEASURED = 0
    SPARSE = 1
    COUNTING = 2  # 1, 2, 3…: row numbers, unless nothing else is there
    CATEGORY = 3
    IDENTIFIER = 4
    CONSTANT = 5
    EMPTY = 6


def guess_columns(table: Table, y: str | None, x: Sequence[str]) -> Guess:
    """Fill in whichever of y and x was not given. Those given may be any reference that `find_column` takes."""
    infos = [column.info for column in table.columns]
    y = find_column(infos, y, "y") if y else None
    x = tuple(find_column(infos, reference, "x") for reference in x)
    if y and x:
        return Guess(y, x, had_choice=False, correlations=())

    free = [column for column in table.columns if column.info.name not in (y, *x)]
    worth = {column.info.name: rank for column in free if (rank := _worth(column)) is not None}
    for name in _bookkeeping(table) & worth.keys():
        worth[name] = max(worth[name], _Worth.COUNTING)
    ranked = sorted(worth, key=worth.__getitem__)
    numbers = [column.info.name for column in free if column.info.kind is Kind.NUMBER]
    y = y or next((name for name in numbers if _is_called(name, "y")), None)
    # After a column of times and with no y, x is a position.
    if y or not _TIME.match(_words(infos[0].name)):
        x = x or tuple(name for name in ranked if name != y and _is_called(name, "x"))[:1]
    if not y and not x:
        y, x = _customary_pair([name for name in numbers if worth[name] is _Worth.MEASURED])
    if not y:
        candidates = sorted((name for name in numbers if name not in x), key=worth.__getitem__)
        if not candidates:
            raise _too_few(table)
        y = _response(candidates, worth, x_is_open=not x, leader=ranked[0])
    x = x or tuple(name for name in ranked if name != y)[:1]
    if not x:
        raise _too_few(table)

    others = [name for name in ranked if name not in (y, *x) and worth[name] < _Worth.COUNTING]
    return Guess(y, x, bool(others), _correlations(table, y, others))


def _bookkeeping(table: Table) -> set[str]:
    """Columns that say where a row stands or when it was sent in, and are seldom what was measured."""
    words = {column.info.name: _words(column.info.name) for column in table.columns}
    found = {name for name in words if _RANK.match(words[name])}
    if any(_YEAR.match(words[column.info.name]) and _worth(column) is _Worth.MEASURED for column in table.columns):
        found |= {name for name in words if _PART_OF_A_YEAR.match(words[name])}
    first = table.columns[0]
    if first.info.kind is Kind.TEXT or len(leading := first.values[:1000].drop_null().to_numpy()) < 2:
        return found
    steps = np.abs(np.diff(leading).astype(float))
    # A form's answers come in at any time; a logger's come evenly.
    if first.info.kind is Kind.DATE and steps.max() > 3 * np.median(steps):
        found |= {name for name in words if _SUBMITTED.match(words[name])}
    # pandas leaves its index unnamed. After a filter or a sort it no longer counts 0, 1, 2.
    unnamed = [name for name in words if re.fullmatch(r"Column \d+", name)]
    if len(unnamed) > 1 and first.info.kind is Kind.NUMBER and 1700 < leading.min() <= leading.max() < 2200:
        found |= {column.info.name for column in table.columns[1:4] if _refines(column, leading)} & set(unnamed)
    if unnamed == [first.info.name] and first.info.kind is Kind.NUMBER and not np.mod(leading, 1).any():
        found |= set() if 1700 < leading.min() < 2200 else {first.info.name}
    return found


def _refines(column: Column, years: np.ndarray) -> bool:
    """With no name to go by: the months of these years, or the years again with a fraction."""
    values = column.values[: len(years)].to_numpy(zero_copy_only=False)
    if column.info.kind is not Kind.NUMBER or len(np.unique(years)) == len(years):
        return False
    return bool(np.isin(values, range(1, 13)).all() or (np.floor(values) == years).all())


def _customary_pair(names: list[str]) -> tuple[str | None, tuple[str, ...]]:
    """Among more than two columns: stress against strain, absorbance against concentration."""
    for patterns in _CUSTOMARY_PAIRS if len(names) > 2 else ():
        y, x = (next((name for name in names if re.search(pattern, _words(name))), None) for pattern in patterns)
        if y and x and y != x:
            return y, (x,)
    return None, ()


def _response(candidates: list[str], worth: dict[str, _Worth], *, x_is_open: bool, leader: str) -> str:
    """Of two usable columns the second; of more, one named like an outcome, or else the one after x."""
    usable = [name for name in worth if worth[name] not in (_Worth.CATEGORY, _Worth.IDENTIFIER, _Worth.EMPTY)]
    measured = [name for name in worth if worth[name] is _Worth.MEASURED]
    for pair in (measured, usable):
        if x_is_open and len(pair) == 2 and pair[1] in candidates:
            return pair[1]
    best = [name for name in candidates if worth[name] == worth[candidates[0]]]
    outcomes = [name for name in best if _OUTCOME.search(_words(name))]
    after_x = [name for name in best if not (x_is_open and name == leader)]
    measures = [name for name in after_x if not _CALENDAR.match(_words(name))]
    return (outcomes[::-1] or measures or after_x or best)[0]


def _worth(column: Column) -> _Worth | None:
    values, name = column.values, _words(column.info.name)
    filled = len(values) - values.null_count
    if column.info.kind is Kind.TEXT:
        levels = values[:1000].drop_null().unique()
        personal = _PERSON.search(name) or pc.match_substring(levels, "@").true_count
        return _Worth.CATEGORY if 2 <= len(levels) <= min(_MOST_LEVELS, filled // 2) and not personal else None
    if column.info.kind is Kind.DATE and _BIRTH_DATE.search(name):
        return None
    if not filled:
        return _Worth.EMPTY
    low, high = pc.min_max(values).as_py().values()
    if low == high:
        return _Worth.CONSTANT
    if column.info.kind is Kind.NUMBER:
        whole = low.is_integer() and high.is_integer()
        # A staff number has a fixed length, as a cell number or an atomic number has not.
        issued = name.endswith((" no", " nr", " num", " number")) and len(f"{low:.0f}") == len(f"{high:.0f}") > 2
        if whole and (issued or _IDENTIFIER.search(name)):
            return _Worth.IDENTIFIER
        if low in (0, 1) and high - low == filled - 1 and not _STEP.match(name) and _rises_by_one(column):
            return _Worth.COUNTING
    return _Worth.SPARSE if filled * 4 < len(values) else _Worth.MEASURED


def _rises_by_one(column: Column) -> bool:
    return bool((np.diff(column.values.drop_null().to_numpy()) == 1).all())


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def _is_called(name: str, letter: str) -> bool:
    """`x`, `x (hours)`, `X values`, `x1` and `Hours (X)` all are."""
    plain = unicodedata.normalize("NFKC", name).casefold()
    return bool(re.search(rf"^\W*{letter}(_?[1i]|[ _-]?(values?|axis|data))?\W*($|[(\[])|\({letter}\)$", plain))


def _correlations(table: Table, y: str, names: list[str]) -> tuple[tuple[str, float | None], ...]:
    """A hint for choosing, so a very large table is thinned to evenly spaced rows."""
    numbers = {column.info.name: column.values for column in table.columns if column.info.kind is Kind.NUMBER}
    if y not in numbers or not names:
        return ()
    rows = slice(None, None, 1 + (table.row_count - 1) // _ROWS_CORRELATED)
    response = numbers[y].to_numpy(zero_copy_only=False)[rows]
    return tuple(
        (name, _correlation(numbers[name].to_numpy(zero_copy_only=False)[rows], response))
        for name in names
        if name in numbers
    )


def _correlation(x: np.ndarray, y: np.ndarray) -> float | None:
    both = ~(np.isnan(x) | np.isnan(y))
    if not both.all():
        x, y = x[both], y[both]
    if len(x) < 2 or x.min() == x.max() or y.min() == y.max():
        return None
    with np.errstate(all="ignore"):
        x, y = x - x.mean(), y - y.mean()
        r = (x @ y) / (np.sqrt(x @ x) * np.sqrt(y @ y))
    return float(np.clip(r, -1, 1)) if np.isfinite(r) else None


def _too_few(table: Table) -> Refusal:
    numbers = [column.info.name for column in table.columns if column.info.kind is Kind.NUMBER]
    found = f"only “{numbers[0]}” holds numbers" if numbers else "no column holds numbers"
    message = (
        f"A regression needs two columns of numbers, but {found}. "
        "Put x and y side by side, one row for each point, or choose the separator and the header row."
    )
    return Refusal("too_few_columns", message, field="separator")
