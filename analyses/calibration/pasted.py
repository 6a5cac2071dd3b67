"""Pasted cells and the roles of their columns, made into unknowns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyses.calibration.role_questions import question
from analyses.calibration.roles import DILUTION, IN_DOUBT, NAME, SIGNAL, UNUSED, places_of, role_labels
from analyses.calibration.sheet import PastedSheet, Signal
from analyses.calibration.unknowns import MAX_NAME_LENGTH, MAX_UNKNOWNS, Unknown
from analyses.calibration.values import bad_unknowns, dilution_factors, part_values, signal_values
from analyses.model.expressions.values import floats_of
from analyses.tables.cells.patterns import Cell, classify, quoted
from analyses.tables.short_lists import is_empty
from analyses.tables.units import Labelled, are_convertible, differing_units
from analyses.text.notices import Refusal
from analyses.text.wording import listed


@dataclass(frozen=True)
class Pasted:
    unknowns: tuple[Unknown, ...]
    reading: str  # how the text was understood, or "" where it could mean only one thing


def read_unknowns(sheet: PastedSheet, signal: Signal, roles: Sequence[str]) -> Pasted:
    """The sheet's unknowns. Lines with the same name and dilution are replicates of one."""
    if IN_DOUBT in roles:
        raise question(sheet, signal, roles)
    _require_usable(roles, signal)
    sheet = _with_units_in_the_cells(sheet, signal, roles)

    def cells(row: Sequence[str], *wanted: str) -> list[str]:
        return [cell for role in wanted for cell, its in zip(row, roles, strict=True) if its == role]

    measured = [cells(row, SIGNAL, *signal.parts) for row in sheet.rows]
    every_cell = [cell for line in measured for cell in line]
    if SIGNAL in roles:
        values, remarks = signal_values(every_cell, signal.variable, sheet.separator)
    else:
        values, remarks = part_values(every_cell, sheet.separator), []
    dilutions = ["".join(cells(row, DILUTION)) for row in sheet.rows]
    factors = dilution_factors(dilutions, sheet.where, sheet.separator, every_cell)
    merged: dict[tuple[str, float], list[float]] = {}
    for at, row in enumerate(sheet.rows):
        name = " ".join(filter(None, cells(row, NAME)))
        signals = _signals(name, measured[at], values, sheet.where(at))
        if SIGNAL not in roles:
            signals = [_worked_out(signal, signals, sheet.where(at))]
        merged.setdefault((name or f"Unknown {at + 1}", factors[at]), []).extend(signals)
    if len(merged) > MAX_UNKNOWNS:
        raise bad_unknowns(f"A batch holds up to {MAX_UNKNOWNS:,} unknowns. Split this one.")
    unknowns = tuple(Unknown(name, tuple(signals), factor) for (name, factor), signals in merged.items())
    return Pasted(unknowns, " ".join([*_reading(sheet, signal, roles), *remarks]))


def _require_usable(roles: Sequence[str], signal: Signal) -> None:
    part_counts = {roles.count(role) for role in signal.parts}
    if roles.count(DILUTION) > 1:
        message = "Only one column can hold the dilution factors."
    elif signal.parts and part_counts != ({0} if SIGNAL in roles else {1}):
        parts = listed([quoted(name) for name in signal.parts.values()])
        message = f"Give one column for each of {parts}, or else give {quoted(signal.variable.name)} itself."
    elif not signal.parts and SIGNAL not in roles:
        message = "No column is marked as the signal. Choose one."
    else:
        return
    raise Refusal("bad_unknowns", message, field="roles")


def _with_units_in_the_cells(sheet: PastedSheet, signal: Signal, roles: Sequence[str]) -> PastedSheet:
    """Puts the nA of a heading after its signals, where the standards are in µA, so that they are converted."""
    rows = [list(row) for row in sheet.rows]
    for at in places_of(roles, SIGNAL):
        units = differing_units(Labelled(sheet.headings[at]), Labelled(signal.heading))
        if units and are_convertible(*units):
            for row in rows:
                row[at] += f" {units[0]}" if classify(row[at]) is Cell.NUMBER else ""
    return sheet.with_rows(rows)


def _signals(name: str, cells: Sequence[str], values: dict[str, float], where: str) -> list[float]:
    present = [cell for cell in cells if not is_empty(cell)]
    for cell in present:
        if cell not in values:
            raise bad_unknowns(f"{quoted(cell)} is not a number like the others. Correct it or remove it.", where)
    if not present:
        raise bad_unknowns(f"{quoted(name) if name else 'it'} has no signal. Add one or remove it.", where)
    if len(name) > MAX_NAME_LENGTH:
        raise bad_unknowns(f"the name is longer than {MAX_NAME_LENGTH} characters. Shorten it.", where)
    return [values[cell] for cell in present]


def _worked_out(signal: Signal, parts: Sequence[float], where: str) -> float:
    names = list(signal.parts.values())
    if len(parts) == len(names):
        value = float(floats_of(signal.tree, dict(zip(names, np.array(parts), strict=True))))
        if math.isfinite(value):
            return value
    raise bad_unknowns(f"{quoted(signal.variable.name)} cannot be worked out. Look for a blank or a 0.", where)


def _reading(sheet: PastedSheet, signal: Signal, roles: Sequence[str]) -> list[str]:
    """Sentences that say what each column was taken for."""
    places = {
        role: [at for at, its in enumerate(roles) if its == role and sheet.columns[at]] for role in role_labels(signal)
    }
    others = sum(len(used) for role, used in places.items() if role != NAME)
    if not any(sheet.headings) and len(places[NAME]) <= 1 and others == 1:  # It could mean nothing else.
        return []
    titles = role_labels(signal) | {NAME: "Names", DILUTION: "Dilution factors", UNUSED: "Not used"}
    titles[SIGNAL] = "Replicates" if len(places[SIGNAL]) > 1 else "Signals"
    said = [f"{titles[role]}: {', '.join(map(sheet.label, used))}." for role, used in places.items() if used]
    return ["The first line was read as headings.", *said] if any(sheet.headings) else said
