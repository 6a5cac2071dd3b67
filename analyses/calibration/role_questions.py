"""The question about columns of pasted unknowns whose roles are in doubt, with its likely answers."""

from collections.abc import Mapping, Sequence

from analyses.calibration import headings as says
from analyses.calibration.roles import DILUTION, IN_DOUBT, NAME, SIGNAL, UNUSED, Layout, places_of
from analyses.calibration.sheet import PastedSheet, Signal
from analyses.calibration.signal_columns import headed_like, replicate_groups
from analyses.tables.cells.patterns import quoted
from analyses.tables.short_lists import is_empty
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed

_MOST_OPTIONS = 6


def question(sheet: PastedSheet, signal: Signal, roles: Sequence[str]) -> Refusal:
    """Asks what the columns in doubt hold."""
    doubtful = places_of(roles, IN_DOUBT)
    columns = _labels(sheet, doubtful)
    message = f"It is not clear what {columns} {'holds' if len(doubtful) == 1 else 'hold'}. Choose a role for each."
    if not any(sheet.headings):
        return Refusal("ambiguous_unknowns", message, field="layout", options=_layouts(sheet, signal, roles))
    has_signal = bool({SIGNAL, *signal.parts} & set(roles))
    options = _beside_the_signal(sheet, roles) if has_signal else _possible_signals(sheet, roles)
    if not has_signal or headed_like(sheet, doubtful, places_of(roles, SIGNAL)):
        message = f"The standards' signal is {quoted(signal.heading)}. {message}"
    return Refusal("ambiguous_unknowns", message, field="roles", options=tuple(options[:_MOST_OPTIONS]))


def _beside_the_signal(sheet: PastedSheet, roles: Sequence[str]) -> list[Option]:
    doubtful = places_of(roles, IN_DOUBT)
    alike = headed_like(sheet, doubtful, places_of(roles, SIGNAL))
    others = [at for at in doubtful if at not in alike]
    return [
        _option(f"Do not use {_labels(sheet, doubtful)}", roles, {}),
        *([_signals_in(sheet, roles, alike, "More replicates")] if alike else []),
        *(_option(f"Dilutions are in {sheet.label(at)}", roles, {at: DILUTION}) for at in others),
    ]


def _possible_signals(sheet: PastedSheet, roles: Sequence[str]) -> list[Option]:
    doubtful = places_of(roles, IN_DOUBT)
    groups = []
    for group in replicate_groups(sheet, doubtful):
        groups += [group] if says.ends_in_signal(says.stem(sheet.headings[group[0]])) else [[at] for at in group]
    options = [_signals_in(sheet, roles, group, "Signals") for group in groups]
    for group in groups:
        if len(alike := headed_like(sheet, doubtful, group)) > len(group):
            return [*options[: _MOST_OPTIONS - 1], _signals_in(sheet, roles, alike, "Replicates")]
    return options


def _layouts(sheet: PastedSheet, signal: Signal, roles: Sequence[str]) -> tuple[Option, ...]:
    doubtful = places_of(roles, IN_DOUBT)
    options = [Option("The numbers on a line are replicates", (("layout", Layout.REPLICATES),))]
    if len(signal.parts) == len(doubtful):
        label = f"They are {', then '.join(signal.parts.values())}"
        options.insert(0, _option(label, roles, dict(zip(doubtful, signal.parts, strict=True))))
    fewest = min(sum(not is_empty(row[at]) for at in doubtful) for row in sheet.rows)
    if len(doubtful) > 1:
        options.append(Option("The last column is a dilution factor", (("layout", Layout.DILUTION),)))
    if fewest > 1:
        options.append(_option("The first number is part of the name", roles, {doubtful[0]: NAME}, SIGNAL))
    if fewest > 2 and DILUTION not in roles:
        ends = {doubtful[0]: NAME, doubtful[-1]: DILUTION}
        options.append(_option("The first is part of the name, and the last a dilution factor", roles, ends, SIGNAL))
    return (*options, Option("Each number is a separate unknown", (("layout", Layout.SEPARATE),)))


def _signals_in(sheet: PastedSheet, roles: Sequence[str], places: Sequence[int], called: str) -> Option:
    return _option(f"{called} are in {_labels(sheet, places)}", roles, dict.fromkeys(places, SIGNAL))


def _option(label: str, roles: Sequence[str], chosen: Mapping[int, str], others: str = UNUSED) -> Option:
    return Option(label, (("roles", ",".join(role or chosen.get(at, others) for at, role in enumerate(roles))),))


def _labels(sheet: PastedSheet, places: Sequence[int]) -> str:
    return listed([sheet.label(at) for at in places], 6)
