"""What each column of pasted unknowns holds: as the user says, as headings or every line show, or else a question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum

from analyses.calibration import headings as says
from analyses.calibration.sheet import PastedSheet, Signal, with_last_at
from analyses.calibration.signal_columns import headed_like, more_replicates, rules_out, signal_columns
from analyses.calibration.values import FOLD, likeliest_signals
from analyses.tables.short_lists import is_empty, is_label, is_number
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

NAME, SIGNAL, DILUTION, UNUSED = "name", "signal", "dilution", "unused"
IN_DOUBT = ""
_ALIKE = 1.5  # the greatest ratio between numbers that pass for replicates
_NEXT_TO_NOTHING = 0.05  # Such signals may differ by any ratio, and no name or factor is this small.


class Layout(StrEnum):
    """What several numbers on a line mean, where no headings say."""

    REPLICATES = "replicates"
    DILUTION = "dilution"
    SEPARATE = "separate"


def role_labels(signal: Signal) -> dict[str, str]:
    parts = {role: shortened(name, 30) for role, name in signal.parts.items()}
    whole = shortened(signal.variable.name, 30) if parts else "Signal"
    return {NAME: "Name", **parts, SIGNAL: whole, DILUTION: "Dilution", UNUSED: "Not used"}


def roles_of(sheet: PastedSheet, signal: Signal, given: Sequence[str] = ()) -> list[str]:
    """A role a column, IN_DOUBT where neither the user nor the evidence gives one."""
    if unknown := set(given) - {IN_DOUBT, *role_labels(signal)}:
        message = f"“{shortened(min(unknown))}” is not a role. Use {', '.join(role_labels(signal))}."
        raise Refusal("bad_option", message, field="roles")
    padded = [*given, *[IN_DOUBT] * len(sheet.headings)]
    roles = [role or (IN_DOUBT if cells else UNUSED) for role, cells in zip(padded, sheet.columns, strict=False)]
    if any(sheet.headings):
        return _by_headings(sheet, signal, roles)
    return _by_values(sheet, signal, _with_plain_columns(sheet, roles))


def laid_out(sheet: PastedSheet, signal: Signal, layout: Layout) -> tuple[PastedSheet, list[str]]:
    """The sheet and its roles, by the user's word on the numbers of each line. Headings overrule it."""
    if any(sheet.headings):
        return sheet, []
    roles = _with_plain_columns(sheet, [IN_DOUBT if cells else UNUSED for cells in sheet.columns])
    numbers = places_of(roles, IN_DOUBT)
    if layout is Layout.SEPARATE:
        return _apart(sheet, roles)
    if layout is Layout.DILUTION and len(numbers) > 1:
        values, last = _values(sheet, signal, numbers), (places_of(roles, DILUTION) or numbers)[-1]
        rows = [_with_factor_at(last, row, numbers, values) for row in sheet.rows]
        sheet, roles[last] = sheet.with_rows(rows), DILUTION
    return sheet, [role or SIGNAL for role in roles]


def places_of(roles: Sequence[str], role: str) -> list[int]:
    return [at for at, each in enumerate(roles) if each == role]


def _with_plain_columns(sheet: PastedSheet, roles: list[str]) -> list[str]:
    """Settles the columns that their cells give away: words that start the lines, and factors such as 1:10."""
    for at in places_of(roles, IN_DOUBT):
        cells, leads = sheet.columns[at], set(roles[:at]) <= {NAME, UNUSED}
        numbers = [cell for cell in cells if is_number(cell)]
        if at and any(map(FOLD.search, cells)) and all(cell == "1" or FOLD.search(cell) for cell in cells):
            roles[at] = DILUTION
        elif leads and at < len(roles) - 1 and any(map(is_label, cells)):
            may_be_numbered = NAME not in roles and all(map(str.isdecimal, numbers))
            roles[at] = NAME if may_be_numbered or not numbers else IN_DOUBT
    return roles


def _values(sheet: PastedSheet, signal: Signal, places: Sequence[int]) -> dict[str, float]:
    cells = [cell for at in places for cell in sheet.columns[at]]
    return likeliest_signals(cells, signal.variable, sheet.separator)


def _by_values(sheet: PastedSheet, signal: Signal, roles: list[str]) -> list[str]:
    """Settles the columns of numbers, without headings. One line that reads otherwise leaves them in doubt."""
    places = places_of(roles, IN_DOUBT)
    if len(places) < 2 and not {SIGNAL, *signal.parts} & set(roles):
        return [role or SIGNAL for role in roles]
    if len(places) < 2 or signal.parts:
        return roles
    values = _values(sheet, signal, places)
    lines = [line for row in sheet.rows if (line := [values[row[at]] for at in places if row[at] in values])]
    if not lines or (NAME not in roles and _may_start_with_names(lines)):
        return roles
    longest = [line for line in lines if len(line) == max(map(len, lines)) > 1]
    may_end_in_factors = DILUTION not in roles and bool(longest) and all(_is_round(line[-1]) for line in longest)
    if all(map(_are_alike, lines)):
        return roles if may_end_in_factors else [role or SIGNAL for role in roles]
    if may_end_in_factors and all(len(line) == len(places) and _are_alike(line[:-1]) for line in lines):
        return [role or (DILUTION if at == places[-1] else SIGNAL) for at, role in enumerate(roles)]
    return roles


def _are_alike(numbers: Sequence[float]) -> bool:
    """Whether the numbers pass for replicates."""
    low, high = min(numbers), max(numbers)
    return high <= _ALIKE * low or (high < 0 and low >= _ALIKE * high) or max(-low, high) < _NEXT_TO_NOTHING


def _is_round(number: float) -> bool:
    return bool(re.fullmatch(r"(1|2|25|4|5)0*", f"{number:.15g}"))


def _may_start_with_names(lines: list[list[float]]) -> bool:
    """Whether the first numbers may be names: they are whole, and are unlike the signals or run in order."""
    first = [line[0] for line in lines]
    if all(len(line) == 1 for line in lines) or not all(number.is_integer() for number in first):
        return False
    all_whole = all(number.is_integer() for line in lines for number in line)
    return not all_whole or not all(map(_are_alike, lines)) or (len(first) > 1 and first == sorted(first))


def _with_factor_at(last: int, row: Sequence[str], places: list[int], values: dict[str, float]) -> Sequence[str]:
    """Moves a short line's last number to the factors' column, unless it is plainly one more replicate."""
    filled = [at for at in places if row[at] in values]
    numbers = [values[row[at]] for at in filled]
    if len(filled) < 2 or any(row[filled[-1] + 1 :]) or (_are_alike(numbers) and not _is_round(numbers[-1])):
        return row
    return with_last_at(row[: filled[-1] + 1], last + 1)


def _apart(sheet: PastedSheet, roles: list[str]) -> tuple[PastedSheet, list[str]]:
    """The sheet with a row for each number, and its roles."""
    rows, lines = [], []
    for row, line in zip(sheet.rows, sheet.lines, strict=True):
        name, factor = (" ".join(row[at] for at in places_of(roles, role)).strip() for role in (NAME, DILUTION))
        cells = [row[at] for at in places_of(roles, IN_DOUBT) if not is_empty(row[at])] or [""]
        rows += [[name and f"{name} ({number})", cell, factor] for number, cell in enumerate(cells, 1)]
        lines += [line] * len(cells)
    return replace(sheet, headings=[""] * 3, rows=rows, lines=lines), [NAME, SIGNAL, DILUTION]


def _by_headings(sheet: PastedSheet, signal: Signal, roles: list[str]) -> list[str]:
    headings = sheet.headings

    def give(role: str, places: Sequence[int]) -> None:
        """Gives a role to some columns, unless another has it already."""
        if role not in roles:
            for at in places:
                roles[at] = role

    def undecided() -> list[int]:
        return places_of(roles, IN_DOUBT)

    def headed(name: str) -> list[int]:
        exact = [at for at in undecided() if headings[at] == name]
        alike = [at for at in undecided() if says.folded(headings[at]) == says.folded(name)]
        return exact or [at for at in alike if not rules_out(headings[at], name)]

    for role, name in signal.parts.items():
        if SIGNAL not in roles and len(places := headed(name)) == 1:
            give(role, places)
    if len(dilutions := [at for at in undecided() if says.names_dilutions(headings[at])]) == 1:
        give(DILUTION, dilutions)
    numeric = [at for at in undecided() if any(map(is_number, sheet.columns[at]))]
    if not signal.parts.keys() & roles:
        give(SIGNAL, signal_columns(sheet, numeric, signal.heading))
    chosen = places_of(roles, SIGNAL)
    for at in more_replicates(sheet, undecided(), chosen, signal.heading):
        roles[at] = SIGNAL
    alike = [at for at in headed_like(sheet, numeric, chosen) if not rules_out(headings[at], signal.heading)]
    has_signal = bool({SIGNAL, *signal.parts} & set(roles))
    labels = [at for at in undecided() if at not in numeric or says.names_places(headings[at])]
    labels.sort(key=lambda at: (not says.names_samples(headings[at]), not says.names_places(headings[at])))
    give(NAME, labels[:1] or [at for at in undecided() if at == 0 and has_signal and _is_plain(headings[0])])
    for at in undecided():
        scales = says.may_scale_results(headings[at]) and (DILUTION not in roles or at in dilutions)
        if not (scales or at in alike) and (at not in numeric or (has_signal and headings[at])):
            roles[at] = UNUSED
    return roles


def _is_plain(heading: str) -> bool:
    return not (says.may_scale_results(heading) or says.mentions_signal(heading) or says.names_counter(heading))
