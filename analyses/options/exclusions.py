"""Rows left out by hand, as a request writes them: `3`, `3-5`, or with a reason of their own, `3-5 (spilt)`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from analyses.model.choices import Choices
from analyses.model.spec import MAX_EXCLUDED, Exclusion
from analyses.options.declaration import Columns
from analyses.options.fields import one_line
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

MAX_REASON_LENGTH = 500
MAX_REASONS = 100
_DASH = r"\s*(?:[-–—−]|\.\.|to)\s*"
_RUN = re.compile(rf"(\d{{1,9}})(?:{_DASH}(\d{{1,9}}))?\s*(?:\((.*)\))?", re.DOTALL)


class RowRun(NamedTuple):
    rows: range
    reason: str = ""


def row_run(text: str, name: str, columns: Columns) -> RowRun:
    if not (found := _RUN.fullmatch(text.strip())):
        message = f"“{name}” takes a whole number, or a range such as 3-5, not “{shortened(text)}”."
        raise Refusal("bad_option", message, field=name)
    first, last = int(found[1]), int(found[2] or found[1])
    if last < first:
        raise Refusal("bad_option", f"The rows {first}-{last} run backwards. Swap the ends.", field=name)
    return RowRun(range(first, last + 1), one_line(found[3] or "", "reason", MAX_REASON_LENGTH))


def run_text(run: RowRun) -> str:
    rows = f"{run.rows[0]}-{run.rows[-1]}" if len(run.rows) > 1 else str(run.rows[0])
    return f"{rows} ({run.reason})" if run.reason else rows


def rows_text(exclusion: Exclusion) -> str:
    """Its rows as a list such as `3-5, 9`."""
    return ", ".join(run_text(RowRun(rows)) for rows in consecutive(exclusion.rows))


def runs_typed(text: str) -> list[str]:
    """The values of `exclude` in a list such as `3 - 5, 9 and 12`."""
    return re.sub(r"[,;]|\band\b|\brows?\b", " ", re.sub(_DASH, "-", " ".join(text.lower().split()))).split()


def runs_of(choices: Choices) -> tuple[RowRun, ...]:
    """The runs of rows left out. Each has its reason, unless one reason serves for all."""
    has_one = len(choices.exclusions) == 1
    return tuple(
        RowRun(rows, "" if has_one else exclusion.reason)
        for exclusion in choices.exclusions
        for rows in consecutive(exclusion.rows)
    )


def reason_of_all(choices: Choices) -> str:
    return choices.exclusions[0].reason if len(choices.exclusions) == 1 else ""


def consecutive(rows: Iterable[int]) -> Iterator[range]:
    """The rows as runs of three or more, with the others standing alone."""
    for _, numbered in groupby(enumerate(sorted(rows)), key=lambda pair: pair[1] - pair[0]):
        run = [row for _, row in numbered]
        yield from [range(run[0], run[-1] + 1)] if len(run) > 2 else (range(row, row + 1) for row in run)


def reason_with_its_rows(values: dict[str, Any]) -> dict[str, Any]:
    """A request's values, with its reason given to the rows that it names, and so to no others."""
    if "exclude" not in values:
        return values
    _require_few_rows(sum(len(run.rows) for run in values["exclude"]))
    runs = tuple(RowRun(run.rows, run.reason or values.get("exclude_reason", "")) for run in values["exclude"])
    return {name: value for name, value in values.items() if name != "exclude_reason"} | {"exclude": runs}


def with_excluded(choices: Choices, runs: tuple[RowRun, ...]) -> Choices:
    """The choices with just these rows left out. A row keeps its reason unless it is given another."""
    before = {row: exclusion.reason for exclusion in choices.exclusions for row in exclusion.rows}
    reasons: dict[int, str] = {}
    for run in runs:
        reasons |= {row: run.reason or reasons.get(row) or before.get(row, "") for row in run.rows}
    _require_few_rows(len(reasons))
    grouped: dict[str, list[int]] = {}
    for row in sorted(reasons):
        grouped.setdefault(reasons[row], []).append(row)
    if len(grouped) > MAX_REASONS:
        raise Refusal("too_many_values", f"Rows can be left out for up to {MAX_REASONS} reasons.", field="exclude")
    return replace(choices, exclusions=tuple(Exclusion(tuple(rows), reason) for reason, rows in grouped.items()))


def with_reason(choices: Choices, reason: str) -> Choices:
    """The choices with one reason for every row left out, which is what a reason sent with no rows asks for."""
    return replace(choices, exclusions=(Exclusion(choices.exclude, reason),)) if choices.exclude else choices


def _require_few_rows(rows: int) -> None:
    if rows > MAX_EXCLUDED:
        message = f"“exclude” can have up to {MAX_EXCLUDED:,} rows, not {rows:,}. A filter can leave out any number."
        raise Refusal("too_many_values", message, field="exclude")
