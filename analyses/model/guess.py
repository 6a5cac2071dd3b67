"""Guessing x and y where the user named neither, or only one."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow.compute as pc

from analyses.model.private import Private, needing_consent, private_columns
from analyses.model.private.samples import correlation, words_of
from analyses.model.spec import MAX_TERMS
from analyses.model.uncertainty import names_an_uncertainty
from analyses.tables import find_column, why_not_numbers
from analyses.tables.table import Column, Kind, Table
from analyses.text.notices import Option, Refusal
from analyses.text.wording import shortened

_ROWS_CORRELATED = 100_000
_MOST_CHOICES = 6
_COLUMNS_WITH_UNCERTAINTIES = 50

_ROW_LABEL = re.compile(
    r"^(unnamed \d+|row|rownames?|obs|observation|record|no|nr|sn|s no|sl no|(row|record) (no|nr|num|number)|)$"
)
_STEP = re.compile(r"^(t|time|(second|minute|hour|day|week|month|year)s?|age|dose|conc|concentration)\b")
_CALENDAR = re.compile(r"^(year|yr|yyyy|month|mo|mm|day|dd|hour|week|quarter|date|time|timestamp|decimal)( date| 2)?$")
_TIME = re.compile(r"^(t|time)\b")
_YEAR = re.compile(r"^(year|yr|yy|yyyy)$")
_PART_OF_A_YEAR = re.compile(r"^(month|mon?|mm|mn|day|dy|dd|hour|hr|hh|minute|week|quarter)( 2)?$")
_RANK = re.compile(r"^(rank|rk|pos)$")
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
    may_be_reversed: bool = False  # something speaks for predicting x from y instead


class _Worth(IntEnum):
    MEASURED = 0
    SPARSE = 1
    COUNTING = 2  # 1, 2, 3…: row numbers, unless nothing else is there
    ROW_LABEL = 3
    CONSTANT = 4
    EMPTY = 5


def guess_columns(table: Table, y: str | None, x: Sequence[str]) -> Guess:
    """Fill in whichever of y and x was not given. Those given may be any reference that `find_column` takes."""
    infos = [column.info for column in table.columns]
    y = find_column(infos, y, "y") if y else None
    x = tuple(find_column(infos, reference, "x") for reference in x)
    if y and x:
        return Guess(y, x, had_choice=False, correlations=())

    private, given = private_columns(table.columns), (y, x)
    free = [column for column in table.columns if column.info.name not in (y, *x) and column.info.name not in private]
    worth = {column.info.name: _worth(column) for column in free}
    for name in _bookkeeping(table) & worth.keys():
        worth[name] = max(worth[name], _Worth.COUNTING)
    ranked = sorted(worth, key=worth.__getitem__)
    numbers = [column.info.name for column in free if column.info.kind is Kind.NUMBER]
    y = y or next((name for name in numbers if _is_called(name, "y")), None)
    # After a column of times and with no y, x is a position.
    if y or not _TIME.match(words_of(infos[0].name)):
        x = x or _called_x([name for name in ranked if name != y], y, [info.name for info in infos])
    if not y and not x:
        y, x = _customary_pair([name for name in numbers if worth[name] is _Worth.MEASURED])
    if not y:
        candidates = sorted((name for name in numbers if name not in x), key=worth.__getitem__)
        if not candidates:
            raise _question(table, private, *given) or _too_few(table)
        y = _response(candidates, worth, x_is_open=not x, leader=ranked[0])
    x = x or tuple(name for name in ranked if name != y)[:1]
    is_poor = not x or any(worth.get(name, 0) >= _Worth.ROW_LABEL for name in (y, *x))
    if is_poor and (question := _question(table, private, *given)):
        raise question
    if not x:
        raise _too_few(table)

    others = [name for name in ranked if name not in (y, *x) and worth[name] < _Worth.COUNTING]
    may_be_reversed = not any(given) and _may_be_reversed(table[y], table[x[0]])
    return Guess(y, x, bool(others), _correlations(table, y, others), may_be_reversed)


def _called_x(ranked: list[str], y: str | None, names: list[str]) -> tuple[str, ...]:
    """The best column that is called x. Of tables side by side, x, y, x, y, it is the one beside this y."""
    called = [name for name in ranked if _is_called(name, "x")]
    is_paired = len(called) > 1 and sum(_is_called(name, "y") for name in names) > 1
    beside = [name for name in called if is_paired and names[names.index(name) + 1 :][:1] == [y]]
    return tuple(beside or called)[:1]


def _may_be_reversed(y: Column, x: Column) -> bool:
    """Whether x looks more like an outcome than y does, as in `score, hours`."""
    if x.info.kind is not Kind.NUMBER or _is_called(y.info.name, "y") or _is_called(x.info.name, "x"):
        return False
    return _signs_of_an_outcome(x) > _signs_of_an_outcome(y)


def _signs_of_an_outcome(column: Column) -> int:
    """1 if it is named like an outcome, −1 if it is named like something that is set, and otherwise 0."""
    words = words_of(column.info.name)
    if _OUTCOME.search(words):
        return 1
    return -1 if _STEP.match(words) else 0


def _question(table: Table, private: dict[str, Private], y: str | None, x: Sequence[str]) -> Refusal | None:
    """Only private columns are left to take. Each option is a model that can be fitted, the least telling first."""
    usable = [column for column in table.columns if _can_predict(column)]
    usable.sort(key=lambda column: _how_telling(column, private))
    names = [column.info.name for column in usable]
    responses = (
        [y] if y else [each.info.name for each in usable if each.info.kind is Kind.NUMBER and each.info.name not in x]
    )
    if not y and not x:
        responses = [name for name in responses if name not in private][-1:] or responses[-1:]
    pairs = [
        (response, predictors)
        for response in responses
        for predictors in ([tuple(x)] if x else [(name,) for name in names if name != response])
        if (private.keys() - {y, *x}).intersection((response, *predictors))
    ][:_MOST_CHOICES]
    if not pairs:
        return None
    offered = dict.fromkeys(
        name for response, predictors in pairs for name in (*predictors, response) if name in private
    )
    telling = needing_consent((table[name] for name in offered), private)
    found = [f"“{shortened(name)}” {reason}." for name, reason in telling.items()]
    options = tuple(
        Option(
            f"Predict {shortened(response)} from {shortened(', '.join(predictors))}",
            (
                ("y", response),
                *(("x", name) for name in predictors),
                *(("publish", name) for name in (response, *predictors) if name in telling),
            ),
        )
        for response, predictors in pairs
    )
    message = " ".join(
        ["Which columns should be used? Anyone with the link will see every row of those you choose.", *found]
    )
    why, as_numbers = why_not_numbers(table.columns)
    if as_numbers:
        message = f"{why} {message}"
    return Refusal("choose_columns", message, field="y" if x else "x", options=(*as_numbers, *options))


def _can_predict(column: Column) -> bool:
    if column.info.kind is not Kind.TEXT:
        return _worth(column) < _Worth.ROW_LABEL
    filled = column.values.drop_null()
    return len(filled[:1000].unique()) <= MAX_TERMS and 2 <= len(filled.unique()) <= min(MAX_TERMS, len(filled) - 1)


def _how_telling(column: Column, private: dict[str, Private]) -> int:
    return len(column.values[:1000].unique()) if column.info.name in private else 0


def _bookkeeping(table: Table) -> set[str]:
    """Columns that say where a row stands or how sure it is, and are seldom what was measured."""
    words = {column.info.name: words_of(column.info.name) for column in table.columns}
    found = {name for name in words if _RANK.match(words[name])}
    if any(
        _YEAR.match(words[column.info.name]) and _worth(column) is _Worth.MEASURED
        for column in table.columns
        if column.info.kind is not Kind.TEXT
    ):
        found |= {name for name in words if _PART_OF_A_YEAR.match(words[name])}
    numbers = [
        column.info.name for column in table.columns[:_COLUMNS_WITH_UNCERTAINTIES] if column.info.kind is Kind.NUMBER
    ]
    if len(numbers) > 2:  # An uncertainty comes after its value.
        found |= {name for name in numbers[1:] if names_an_uncertainty(name, numbers)}
    first = table.columns[0]
    if first.info.kind is Kind.TEXT or len(leading := first.values[:1000].drop_null().to_numpy()) < 2:
        return found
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
        y, x = (next((name for name in names if re.search(pattern, words_of(name))), None) for pattern in patterns)
        if y and x and y != x:
            return y, (x,)
    return None, ()


def _response(candidates: list[str], worth: dict[str, _Worth], *, x_is_open: bool, leader: str) -> str:
    """Of two usable columns the second; of more, one named like an outcome, or else the one after x."""
    usable = [name for name in worth if worth[name] not in (_Worth.ROW_LABEL, _Worth.EMPTY)]
    measured = [name for name in worth if worth[name] is _Worth.MEASURED]
    for pair in (measured, usable):
        if x_is_open and len(pair) == 2 and pair[1] in candidates:
            return pair[1]
    best = [name for name in candidates if worth[name] == worth[candidates[0]]]
    outcomes = [name for name in best if _OUTCOME.search(words_of(name))]
    after_x = [name for name in best if not (x_is_open and name == leader)]
    measures = [name for name in after_x if not _CALENDAR.match(words_of(name))]
    return (outcomes[::-1] or measures or after_x or best)[0]


def _worth(column: Column) -> _Worth:
    values, name = column.values, words_of(column.info.name)
    filled = len(values) - values.null_count
    if not filled:
        return _Worth.EMPTY
    low, high = pc.min_max(values).as_py().values()
    if low == high:
        return _Worth.CONSTANT
    if column.info.kind is Kind.NUMBER:
        if low.is_integer() and high.is_integer() and _ROW_LABEL.match(name):
            return _Worth.ROW_LABEL
        if low in (0, 1) and high - low == filled - 1 and not _STEP.match(name) and _rises_by_one(column):
            return _Worth.COUNTING
    return _Worth.SPARSE if filled * 4 < len(values) else _Worth.MEASURED


def _rises_by_one(column: Column) -> bool:
    return bool((np.diff(column.values.drop_null().to_numpy()) == 1).all())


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
        (name, correlation(numbers[name].to_numpy(zero_copy_only=False)[rows], response))
        for name in names
        if name in numbers
    )


def _too_few(table: Table) -> Refusal:
    numbers = [column.info.name for column in table.columns if column.info.kind is Kind.NUMBER]
    found = f"only “{numbers[0]}” holds numbers" if numbers else "no column holds numbers"
    message = f"A regression needs two columns of numbers, but {found}."
    if len(table.columns) == 1:
        advice = "Put x and y side by side, one row for each point, with a comma or a tab between them."
        return Refusal("too_few_columns", f"{message} {advice}", field="separator")
    why, options = why_not_numbers(table.columns)
    advice = why or "Put x and y side by side, one row for each point."
    return Refusal("too_few_columns", f"{message} {advice}", field="read_as", options=options)
