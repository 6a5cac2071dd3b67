"""Why lines did not become rows, and telling the owner."""

from enum import IntEnum

import numpy as np

from analyses.tables.cells.patterns import quoted
from analyses.tables.layout.body import Body
from analyses.tables.remarks import MOST_UNUSED, Remarks
from analyses.text.digits import count
from analyses.text.notices import Note, Option, Refusal

_ROWS_OFFERED = 20
_ASKED_ONE_BY_ONE = 4


class Why(IntEnum):
    """What a line under the header is. They are reported in this order."""

    DATA = 0
    BLANK = 1
    SUMMARY = 2
    ASKED = 3
    COMMENT = 4
    HEADER = 5
    FOOTNOTE = 6
    OTHER_TABLE = 7


_WORDING = {  # the reason, and the note's code and message
    Why.SUMMARY: ("a total or summary", "totals", "Skipped {rows} of totals or summary figures."),
    Why.ASKED: ("skipped on request", "skipped_lines", "Skipped {lines} on request."),
    Why.COMMENT: ("a comment", "comments", "Skipped {lines} of comments among or below the data."),
    Why.HEADER: ("repeats the header", "repeated_header", "Skipped {lines} where the header comes again."),
    Why.FOOTNOTE: ("below the data", "footnotes", "Skipped {lines} of notes below the data."),
    Why.OTHER_TABLE: (
        "another table",
        "another_table",
        "Another table starts on line {first:,}; its {lines} were not read. Set the header row to read it instead.",
    ),
}


def report(parts: list[tuple[Body, np.ndarray, dict[int, str]]], remarks: Remarks) -> None:
    """Say what was skipped. `parts` has, for each table across the page, its body, each row's `Why` and any reasons."""
    counts = np.bincount(np.concatenate([why[why > Why.BLANK.value] for _, why, _ in parts]), minlength=len(Why))
    for kind, (reason, code, message) in _WORDING.items():
        if not (total := int(counts[kind])):
            continue
        first = 0
        for body, why, reasons in parts:
            if len(at := np.flatnonzero(why == kind.value)):
                first = first or body.line_of(at[0])
                rows = body.rows(at[: min(2 * MOST_UNUSED, body.affordable_rows)])
                remarks.skip([row.text for row in rows], reason, len(at))
                for row in rows:
                    if row.values:
                        remarks.not_used(body.line_of(row.line), row.text, reasons.get(row.line, reason))
                remarks.more_unused += len(at) - len(rows)
        text = message.format(rows=count(total, "row"), lines=count(total, "line"), first=first)
        remarks.note(code, text, warning=kind is Why.OTHER_TABLE)


def question(body: Body, doubtful: dict[int, str]) -> Refusal:
    rows = sorted(doubtful)
    lines = [str(line) for line in body.lines[rows].tolist()]
    message = f"Line {lines[0]}, {quoted(body.texts(np.array(rows[:1]))[0])}, is {doubtful[rows[0]]}."
    if len(lines) == 1:
        message, labels = f"{message} Is it a row of data?", ("It is data: keep it", "It is a summary: leave it out")
    else:
        others = ", ".join(lines[1:_ROWS_OFFERED]) + ("…" if len(lines) > _ROWS_OFFERED else "")
        message += f" The same doubt holds for {'lines' if len(lines) > 2 else 'line'} {others}. Are they data?"
        labels = ("They are data: keep them", "They are summaries: leave them out")
    ways = {labels[0]: lines, labels[1]: []}
    if 1 < len(lines) <= _ASKED_ONE_BY_ONE:
        ways |= {f"Only line {line} is data": [line] for line in lines}
    options = (
        Option(label, tuple(("keep_line" if line in kept else "skip_line", line) for line in lines))
        for label, kept in ways.items()
    )
    return Refusal("summary_row", message, field="totals", options=tuple(options))


def point_out(suspect: dict[int, str], remarks: Remarks) -> None:
    """Warn of the table's rows, from 0, that look like summaries in one way and like data in the others."""
    if not suspect:
        return
    rows = sorted(suspect)
    numbers = [str(row + 1) for row in rows[:_ROWS_OFFERED]]
    others = f" The same doubt holds for {count(len(rows) - 1, 'other row')}." if len(rows) > 1 else ""
    option = Option(f"Leave out {count(len(numbers), 'row')}", tuple(("exclude", number) for number in numbers))
    message = f"Row {numbers[0]} is {suspect[rows[0]]}. It is kept as data.{others}"
    remarks.notes.append(Note("possible_total", message, warning=True, options=(option,)))
