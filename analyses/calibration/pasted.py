"""The layout of a pasted list of unknowns.

The table reader cannot find it, since here every line counts, lines may differ in length, and a name such as 007 must
stay as typed.
"""

import csv
import re
from dataclasses import dataclass
from enum import StrEnum

from analyses.calibration.pasted_values import (
    FOLD,
    PastedLine,
    bad_unknowns,
    factor_of,
    factor_values,
    is_number,
    signal_values,
    signals_of,
)
from analyses.calibration.unknowns import MAX_UNKNOWNS, Unknown
from analyses.fitting.result import Variable
from analyses.tables.cells.patterns import RULE, Cell, classify, quoted
from analyses.text.notices import Refusal

MAX_CELLS_A_LINE = 50
_MAX_LINE_LENGTH = 1000
_ALIKE = 1.5  # the greatest ratio between numbers that pass for replicates

_NAME = re.compile(r"name|sample|\bid\b|label|unknown|probe|well|vial|tube|^no\b|^#$")
_DILUTION = re.compile(r"dil|verd|^df$|fa[ck]tor")
_SIGNAL = re.compile(r"signal|abs|area|response|reading|intensity|height|count|value|^(y|od|au?)\b")
# Spaces that do not part two cells: "Sample 3", "Rep 2", "dilution factor".
_INNER_SPACE = re.compile(
    r"\b(sample|unknown|probe|well|vial|tube|qc) (?=[1-9]\d*[ ,]+[-−\d.]|name\b|id\b)"
    r"|\b(rep|replicate|dilution) (?=\d|f)",
    re.IGNORECASE,
)
_SPOILT = re.compile(r"^[<>≤≥]|\d[.,]\d")  # no number, but a signal rather than a word


class Layout(StrEnum):
    """What several numbers on a line mean, where no headings say."""

    REPLICATES = "replicates"
    DILUTION = "dilution"
    SEPARATE = "separate"


@dataclass(frozen=True)
class Pasted:
    unknowns: tuple[Unknown, ...]
    reading: str  # how the text was understood, or "" where it could mean only one thing


def read_unknowns(text: str, signal: Variable, layout: Layout | None = None) -> Pasted:
    """Lines with the same name and dilution are replicates of one unknown."""
    rows, separator = _split(text)
    if len(rows) > 1 and _are_headings(rows[min(rows)], signal.name):
        lines, reading = _by_headings(rows, signal.name, separator)
    else:
        lines, reading = [_without_headings(number, cells, separator) for number, cells in rows.items()], ""
        if any(len(line.signals) > 1 for line in lines):
            lines, reading = _laid_out(lines, layout or _evident_layout(lines, signal, separator))
    signals, remarks = signal_values(lines, signal, separator)
    factors = factor_values(lines, separator)
    merged: dict[tuple[str, float], list[float]] = {}
    for position, line in enumerate(lines, 1):
        key = (line.name or f"Unknown {position}", factor_of(line, factors))
        merged.setdefault(key, []).extend(signals_of(line, signals))
    unknowns = tuple(Unknown(name, tuple(values), factor) for (name, factor), values in merged.items())
    return Pasted(unknowns, " ".join([reading, *remarks]).strip())


def _split(text: str) -> tuple[dict[int, list[str]], str]:
    """The cells of each line that has any, by line number, and the separator."""
    lines = {
        number: line
        for number, line in enumerate(text.replace("\0", "").splitlines(), 1)
        if re.search(r"[^\s,;|\"]", line) and not re.fullmatch(RULE, line.strip()[:_MAX_LINE_LENGTH])
    }
    if not lines:
        raise bad_unknowns("Paste at least one measured signal.")
    if len(lines) > MAX_UNKNOWNS or max(map(len, lines.values())) > _MAX_LINE_LENGTH:
        raise bad_unknowns(
            f"A batch holds up to {MAX_UNKNOWNS:,} lines of {_MAX_LINE_LENGTH:,} characters. Split this one."
        )
    words = {
        number: [word.replace("\0", " ") for word in _INNER_SPACE.sub("\\1\\2\0", line).split()]
        for number, line in lines.items()
    }
    # A comma within a number is a decimal or thousands mark, unless some other comma shows that it parts cells.
    commas = any("," in word and (word[-1] == "," or not is_number(word)) for line in words.values() for word in line)
    separator = next((mark for mark in "\t;|" if mark in text), "," if commas else " ")
    if separator != " ":
        for number, line in lines.items():
            cells = next(csv.reader([line.strip("| ")], delimiter=separator, skipinitialspace=True))
            words[number] = [cell.strip() for cell in cells]
    for number, cells in words.items():
        if any(cells[MAX_CELLS_A_LINE:]):
            raise bad_unknowns(
                f"there are more than {MAX_CELLS_A_LINE} cells. Put each unknown on its own line.", number
            )
    return words, separator


def _folded(heading: str) -> str:
    return heading.casefold().replace("_", " ")


def _are_headings(cells: list[str], y: str) -> bool:
    """Some word must be a known one, or a first unknown whose signal is spoilt would be dropped as headings."""
    first, *rest = map(_folded, cells)
    if first in ("name", "sample", "id") and len(rest) > 1 and rest == [str(at + 1) for at in range(len(rest))]:
        return True
    if any(is_number(cell) or _SPOILT.search(cell) for cell in cells):
        return False
    known = (_NAME, _DILUTION, _SIGNAL, re.compile(rf"^rep|^{re.escape(_folded(y))}"))
    telling = rest if rest and first[-1:].isdigit() else [first, *rest]
    return any(pattern.search(cell) for pattern in known for cell in telling)


def _without_headings(number: int, cells: list[str], separator: str) -> PastedLine:
    cells = [cell for cell in cells if cell]
    words = 0 if not cells or is_number(cells[0]) else 1
    while separator == " " and 0 < words < len(cells) - 1 and classify(cells[words]) is Cell.WORD:
        if _SPOILT.search(cells[words]):
            break
        words += 1
    return PastedLine(number, " ".join(cells[:words]).removesuffix(":"), cells[words:])


def _evident_layout(lines: list[PastedLine], signal: Variable, separator: str) -> Layout:
    several = [line.signals for line in lines if len(line.signals) > 1]
    if any(FOLD.search(cells[-1]) for cells in several):
        return Layout.DILUTION
    reach = max(-signal.low, signal.high)
    values, _ = signal_values(lines, signal, separator)
    rows = [row for line in lines if len(row := signals_of(line, values)) > 1]
    alike = [max(row) <= _ALIKE * min(row) or max(row) - min(row) < reach / 50 for row in rows]
    replicates = 2 * sum(alike) > len(rows) or not rows
    round_factors = bool(rows) and all(re.fullmatch(r"(1|2|25|4|5)0*", f"{row[-1]:g}") for row in rows)
    # Numbers that all look like factors may equally be the signals of samples named by number.
    diluted = round_factors and (all(line.name for line in lines) or not all(row[0].is_integer() for row in rows))
    if replicates == diluted or (round_factors and replicates):
        message = (
            "Several numbers on a line could be read in more than one way. "
            "Choose what they are, or add a first line of headings such as “name, signal, dilution”."
        )
        raise Refusal("ambiguous_unknowns", message, field="layout")
    return Layout.DILUTION if diluted else Layout.REPLICATES


def _laid_out(lines: list[PastedLine], layout: Layout) -> tuple[list[PastedLine], str]:
    if layout is Layout.REPLICATES:
        return lines, "The numbers on a line were read as replicates."
    if layout is Layout.SEPARATE:
        apart = [
            PastedLine(line.number, line.name and f"{line.name} ({position})", [cell])
            for line in lines
            for position, cell in enumerate(line.signals or [""], 1)
        ]
        return apart, "Each number was read as a separate unknown."
    marked = any(FOLD.search(line.signals[-1]) for line in lines if line.signals)
    diluted = [
        PastedLine(line.number, line.name, line.signals[:-1], line.signals[-1])
        if len(line.signals) > 1 and (not marked or FOLD.search(line.signals[-1]))
        else line
        for line in lines
    ]
    where = " where marked as one" if marked else ""
    return diluted, f"The last number on a line was read as its dilution factor{where}."


def _by_headings(rows: dict[int, list[str]], y: str, separator: str) -> tuple[list[PastedLine], str]:
    headings = rows.pop(min(rows))
    lowered = list(map(_folded, headings))
    dilution = next((at for at, heading in enumerate(lowered) if _DILUTION.search(heading)), None)
    body = list(rows.values())
    numeric = [at for at in range(len(headings)) if any(is_number(row[at]) for row in body if at < len(row))]
    signals = _signal_columns(lowered, [at for at in numeric if at != dilution], y)
    others = [at for at in range(len(headings)) if at not in (*signals, dilution)]
    name = min(
        (at for at in others if at not in numeric or _NAME.search(lowered[at]) or at == 0),
        key=lambda at: (not re.search("name|sample", lowered[at]), not _NAME.search(lowered[at]), at in numeric),
        default=None,
    )
    lines = []
    for number, cells in rows.items():
        if separator == " " and name == 0:
            line = _without_headings(number, cells, separator)
            cells = [line.name, *line.signals] if line.name else cells
        if any(cells[len(headings) :]):
            raise bad_unknowns("there are more cells than headings. Give every column a heading.", number)
        cell = dict[int | None, str](enumerate(cells))
        lines.append(
            PastedLine(number, cell.get(name, ""), [cell.get(at, "") for at in signals], cell.get(dilution, ""))
        )
    roles = {
        "Names": [] if name is None else [name],
        "Signals": signals,
        "Dilution factors": [] if dilution is None else [dilution],
        "Not used": [at for at in others if at != name and headings[at]],
    }
    said = (f"{role}: {', '.join(quoted(headings[at]) for at in used)}." for role, used in roles.items() if used)
    return lines, " ".join(["The first line was read as headings.", *said])


def _signal_columns(headings: list[str], numeric: list[int], y: str) -> list[int]:
    """Replicates have one heading, bar a number or letter. Area and height are two signals, and are never averaged."""
    groups: dict[str, list[int]] = {}
    for at in numeric:
        groups.setdefault(re.sub(r"[\s#.-]*(?<!\d)(?:\d\d?|\s[a-z])$", "", headings[at]), []).append(at)
    unnamed = {stem: columns for stem, columns in groups.items() if not _NAME.search(stem)}
    for fitting in (
        [columns for stem, columns in groups.items() if _folded(y) in (stem, headings[columns[0]])],
        list(unnamed.values()),
        [columns for stem, columns in groups.items() if _SIGNAL.search(stem) or len(columns) > 1],
        list(groups.values()),
    ):
        if len(fitting) == 1:
            return fitting[0]
    raise bad_unknowns(f"It is not clear which column holds the signals. Give it the heading {quoted(y)}.")
