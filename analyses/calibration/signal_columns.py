"""Which headed columns of pasted unknowns hold the standards' signal, and which are its replicates."""

from collections.abc import Sequence

from analyses.calibration import headings as says
from analyses.calibration.sheet import PastedSheet
from analyses.tables.units import Labelled, differing_units


def signal_columns(sheet: PastedSheet, numeric: Sequence[int], y: str) -> list[int]:
    """The columns named as y; or else the only ones that can be signals; or else the only ones called just that."""
    headings, groups = sheet.headings, replicate_groups(sheet, numeric)
    if _is_numbered(y) and (own := [at for at in numeric if _is_just(headings[at], y)]):
        return own
    first = [(headings[group[0]], group) for group in groups]
    named = [(name, group) for name, group in first if says.folded(y) in (says.stem(name), says.folded(name))]
    others = (says.names_places, says.names_counter, says.may_scale_results)
    if named:
        choices = [[(name, group) for name, group in named if says.quantity(name) == says.quantity(y)], named]
    else:
        choices = [
            [(name, group) for name, group in first if not any(test(name) for test in others)],
            [(name, group) for name, group in first if _is_called_signal(says.stem(name))],
        ]
    name, group = next((fitting[0] for fitting in choices if len(fitting) == 1), ("", []))
    return group if group and not rules_out(name, y) and _may_hold(name, len(group), y) else []


def replicate_groups(sheet: PastedSheet, places: Sequence[int]) -> list[list[int]]:
    """Groups the columns that are headed as replicates of each other. Any other is a group of one."""
    alike: dict[object, list[int]] = {}
    for at in places:
        alike.setdefault(says.quantity(sheet.headings[at]) if sheet.headings[at] else at, []).append(at)
    groups = []
    for group in alike.values():
        groups += [group] if says.are_replicates([sheet.headings[at] for at in group]) else [[at] for at in group]
    return groups


def more_replicates(sheet: PastedSheet, places: Sequence[int], signals: Sequence[int], y: str) -> list[int]:
    """The columns that are headed as replicates of those chosen. Where y is Chl a, Chl b may be something else."""
    if _is_numbered(y) and any(_is_just(sheet.headings[at], y) for at in signals):
        return []
    groups = replicate_groups(sheet, [*signals, *places])
    return [at for group in groups if group[0] in signals for at in group if at not in signals]


def headed_like(sheet: PastedSheet, places: Sequence[int], others: Sequence[int]) -> list[int]:
    """The columns whose headings have the stem of one of the others."""
    stems = {says.stem(sheet.headings[at]) for at in others if sheet.headings[at]}
    return [at for at in places if says.stem(sheet.headings[at]) in stems]


def rules_out(heading: str, wanted: str) -> bool:
    """Whether the two have different qualifiers or units, as Area (%) and Area (counts) do."""
    qualifiers = {says.qualifier(heading), says.qualifier(wanted)} - {""}
    return len(qualifiers) == 2 or bool(differing_units(Labelled(heading), Labelled(wanted)))


def _may_hold(heading: str, count: int, y: str) -> bool:
    """Whether `count` columns, the first headed so, may hold y. Ch1 and Ch2 need not be one signal, whatever y is."""
    stem = says.stem(heading)
    if says.folded(heading) == says.folded(y) and not says.qualifier(heading):
        return True
    if count > 1 and stem not in ("", says.stem(y), says.folded(y)) and not says.ends_in_signal(stem):
        return False
    if _is_numbered(heading) and (count > 1 or stem != says.stem(y)):
        heading = stem
    return says.may_be_same_signal(heading, y)


def _is_numbered(heading: str) -> bool:
    return says.folded(heading) != says.stem(heading)


def _is_just(heading: str, y: str) -> bool:
    return (says.folded(heading), says.quantity(heading)) == (says.folded(y), says.quantity(y))


def _is_called_signal(stem: str) -> bool:
    return says.names_signals(stem) or stem in ("rep", "replicate")
