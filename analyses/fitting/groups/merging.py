"""What the groups' own fits say about their rows, put together."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

import numpy as np

from analyses.fitting.diagnostics.row_measures import even_sample
from analyses.fitting.diagnostics.verdicts import DOUBTFUL_P, PROBLEM_P
from analyses.fitting.evidence import ALL_OBSERVATIONS_UP_TO, Check, Observations, Verdict
from analyses.fitting.result import Fit, Group
from analyses.text.notices import Note
from analyses.text.wording import listed, shortened

_EXTREME_SHARE = 20  # Of a group's rows that are kept, one in so many is for its largest residuals.
_WORST_FIRST = (Verdict.PROBLEM, Verdict.DOUBTFUL, Verdict.UNKNOWN, Verdict.FINE)
_NAMES_LISTED = 4
_NAME_LENGTH = 40
_NOT_BY_ROW = ("x", "added_variable", "extreme", "log_weights")


def thinned(fits: Sequence[Fit]) -> Iterator[Observations]:
    """Each fit's observations, few enough for all the groups to share one chart. Small groups keep every row."""
    sizes, room = sorted(fit.model.n for fit in fits), ALL_OBSERVATIONS_UP_TO
    while len(sizes) > 1 and sizes[0] <= room // len(sizes):
        room -= sizes.pop(0)
    most = room // len(sizes)
    for fit in fits:
        seen = fit.observations
        kept = np.arange(len(seen.rows))
        if len(kept) > most:
            farthest = np.argsort([-abs(each or 0) for each in seen.standardized])[: most // _EXTREME_SHARE]
            usual = np.setdiff1d(kept, np.concatenate([seen.extreme, farthest]))
            kept = np.union1d(farthest, usual[even_sample(len(usual), most - len(farthest))])
        yield _taken([seen], kept.tolist())


def merged_observations(groups: Sequence[Group]) -> Observations:
    """In row order, with each row's group as a last predictor."""
    parts = [
        replace(seen, x=(*seen.x, (float(position),) * len(seen.rows)))
        for position, seen in enumerate(group.fit.observations for group in groups)
    ]
    return _taken(parts, np.argsort([row for seen in parts for row in seen.rows], kind="stable").tolist())


def _taken(parts: Sequence[Observations], positions: Sequence[int]) -> Observations:
    """The rows at these positions, counted through all the parts."""

    def take(columns: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
        return tuple(map(list(chain(*columns)).__getitem__, positions))

    columns = {field.name: [getattr(seen, field.name) for seen in parts] for field in fields(Observations)}
    by_row: dict[str, Any] = {
        name: take(values) if all(isinstance(each, tuple) and each for each in values) else None
        for name, values in columns.items()
        if name not in _NOT_BY_ROW
    }
    log_weights = None if None in columns["log_weights"] else sum(columns["log_weights"])  # of every row, kept or not
    x = tuple(map(take, zip(*columns["x"], strict=True)))
    return Observations(x=x, added_variable=(), log_weights=log_weights, **by_row)


def merged_checks(every_group: Sequence[Group]) -> tuple[Check, ...]:
    """Each check as it came out in the group where it is worst."""
    merged = []
    for code in dict.fromkeys(check.code for group in every_group for check in group.fit.checks):
        pairs = [(group, check) for group in every_group for check in group.fit.checks if check.code == code]
        groups, checks = zip(*pairs, strict=True)
        verdicts = [_among(check, len(groups)) for check in checks]
        worst = min(range(len(groups)), key=lambda at: (_WORST_FIRST.index(verdicts[at]), checks[at].p or 0))
        check, verdict, name = checks[worst], verdicts[worst], shortened(groups[worst].name, _NAME_LENGTH)
        alike = [group.name for group, each in zip(groups, verdicts, strict=True) if each is verdict]
        message = f"In {name}: {check.message}"
        if verdict is not check.verdict and verdict is Verdict.FINE:
            message = f"{name} hints at a departure, but no more than one of {len(groups)} groups would by chance."
        elif verdict is Verdict.FINE or _say_the_same(checks):
            message = f"In every group: {check.message}" if _say_the_same(checks) else f"No group fails. {message}"
        elif len(alike) > 1:
            message += f" The same holds in {_names([each for each in alike if each != groups[worst].name])}."
        detail = f"Each group is checked by itself. The figures are those of {name}. {check.detail}".strip()
        remedies = check.remedies if verdict.is_alarm else ()
        merged.append(replace(check, verdict=verdict, message=message, detail=detail, remedies=remedies))
    return tuple(merged)


def _say_the_same(checks: Sequence[Check]) -> bool:
    return len({check.message for check in checks}) == 1


def _among(check: Check, groups: int) -> Verdict:
    """The verdict, allowing for the number of groups that had a chance to raise an alarm (Bonferroni)."""
    if not check.verdict.is_alarm or check.p is None or check.code == "influence":  # That also goes by size alone.
        return check.verdict
    if check.p * groups >= DOUBTFUL_P:
        return Verdict.FINE
    return check.verdict if check.p * groups < PROBLEM_P else Verdict.DOUBTFUL


def merged_notes(groups: Sequence[Group]) -> Iterator[Note]:
    """Each note once, with its groups unless it holds in all."""
    owners: dict[Note, list[str]] = {}
    for group in groups:
        for note in group.fit.notes:
            owners.setdefault(note, []).append(group.name)
    shown: dict[str, int] = {}
    for note, names in owners.items():
        shown[note.code] = shown.get(note.code, 0) + 1
        if len(names) == len(groups):
            yield note
        elif note.warning or shown[note.code] <= _NAMES_LISTED:
            yield replace(note, message=f"In {_names(names)}: {note.message}")


def _names(names: Sequence[str]) -> str:
    return listed([shortened(name, _NAME_LENGTH) for name in names], _NAMES_LISTED)
