"""The search for the least sum of squares: which starts are tried, in what order, and which result is kept."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.descent import Budget, Path, descend
from analyses.fitting.curves.problem import Squares
from analyses.fitting.curves.settling import Landing, in_extended_precision, settle, tangent_at
from analyses.fitting.curves.starts import drawn_starts, grid_start, redrawn_starts

SEARCH_OPERATIONS = 1e9  # some seconds
_ROWS_FOR_STARTS = 250
_ROWS_FOR_DESCENT = 2000
_ROWS_FOR_A_SECOND_LOOK = 30_000
_EVALUATIONS_FROM_GIVEN = 3000
_EVALUATIONS_A_TRIAL = 60
_EVALUATIONS_TO_FINISH = 300
_HOPS = 5
_FINALISTS = 3
_TIED = 1e-7
_SAME_PLACE = 1e-4
_FAINT = 1e-6  # residuals below this share of y lose digits to rounding


def minimum(squares: Squares, name: str | None, given: Mapping[int, float], *, searches: bool) -> tuple[Landing, bool]:
    """The best landing, and whether it came from the values given. `name` is that of a named curve.

    A given start that leads to an answer is followed, even where another start would lead to a smaller sum.
    """
    budget, count = Budget(SEARCH_OPERATIONS), len(squares.program.formula.parameters)
    landings = []
    with np.errstate(all="ignore"):
        if given and given.keys() >= set(squares.program.nonlinear):
            start = np.array([given.get(position, 0.0) for position in range(count)])
            for projected in (False, True) if len(given) == count else (True,):
                landings.append(_followed(squares, start, budget, _EVALUATIONS_FROM_GIVEN, projected=projected))
                if landings[-1].is_answer:
                    return _finished(squares, landings[-1]), True
            given = {}
        if name and not given:
            start = grid_start(squares.sample(_ROWS_FOR_DESCENT // 2), name)
            landings.append(_followed(squares, start, budget, _EVALUATIONS_TO_FINISH, projected=True))
        if searches and not any(landing.is_answer for landing in landings):
            landings += _searched(squares, given, budget)
        best = _best(squares, landings)
        return _finished(squares, best), bool(given)


def _followed(squares: Squares, start: Floats, budget: Budget, most: int, *, projected: bool) -> Landing:
    return _settled(squares, descend(squares.sample(_ROWS_FOR_DESCENT), start, budget, most, projected=projected))


def _settled(squares: Squares, path: Path) -> Landing:
    """The landing on every row. Steps that were taken on a sample count only as the way to a start.

    Every row is stepped through only from an answer on a sample, so that a hopeless fit of large data ends soon.
    """
    landing = settle(squares.sample(_ROWS_FOR_DESCENT), path)
    if len(squares.y) <= _ROWS_FOR_DESCENT or not path:
        return landing
    if not landing.is_answer:
        more = squares.sample(_ROWS_FOR_A_SECOND_LOOK)
        landing = settle(
            more, descend(more, path[-1][0], Budget(SEARCH_OPERATIONS / 4), _EVALUATIONS_A_TRIAL, projected=True)
        )
    if landing.is_answer:
        return settle(squares, landing.path[-1:])
    return replace(landing, tangent=landing.tangent and tangent_at(squares, landing.tangent.values))


def _searched(squares: Squares, given: Mapping[int, float], budget: Budget) -> list[Landing]:
    """A short descent from each of many starts, and then the whole way from the best few."""
    some, few = squares.sample(_ROWS_FOR_DESCENT), squares.sample(_ROWS_FOR_STARTS)

    def tried(starts: list[Floats]) -> list[Path]:
        return [
            path for start in starts if (path := descend(some, start, budget, _EVALUATIONS_A_TRIAL, projected=True))
        ]

    paths, free = tried(drawn_starts(few, given)), len(set(squares.program.nonlinear) - set(given))
    leasts = []
    for seed in range(1, _HOPS + 1) if paths and free > 2 else ():
        values, total = min((path[-1] for path in paths), key=lambda end: end[1])
        leasts.append(total)
        if sum(each < total * 1.01 for each in leasts) > (2 if free > 3 else 1):  # More parameters, more patience.
            break
        paths += tried(redrawn_starts(few, values, given, seed))
    landings: list[Landing] = []
    for path in sorted(paths, key=lambda path: path[-1][1]):
        if len(landings) >= _FINALISTS and path[-1][1] > landings[0].total * (1 + _TIED):
            break
        landing = _reached_already(path[-1][0], landings)
        if landing is None:
            further = descend(some, path[-1][0], budget, _EVALUATIONS_TO_FINISH, projected=True)
            landing = settle(some, path + further[1:])
        landings.append(landing)
    return landings if some is squares or not landings else [_settled(squares, _best(some, landings).path)]


def _reached_already(values: Floats, landings: list[Landing]) -> Landing | None:
    """The answer that these parameters are all but at. Most starts of a simple equation lead to the same one."""
    answers = (landing for landing in landings if landing.is_answer)
    return next((each for each in answers if np.allclose(values, each.path[-1][0], rtol=_SAME_PLACE, atol=0)), None)


def _best(squares: Squares, landings: list[Landing]) -> Landing:
    """The least sum of squares, even if that is no answer: a worse minimum is not the least-squares curve.

    Of answers that tie, as a wave does with its aliases, it is the one that hangs least on its parameters' digits.
    """
    least = min(landings, key=lambda landing: landing.total, default=Landing([]))
    if least.tangent is None:
        return least
    bound = least.total * (1 + _TIED) + (100 * least.tangent.rounding(squares)) ** 2
    tied = [(each, each.tangent.rounding(squares)) for each in landings if each.tangent and each.total <= bound]
    answers = [pair for pair in tied if pair[0].is_answer]
    gentlest = min((rounding for _, rounding in answers), default=0)
    return next((landing for landing, rounding in answers if rounding < gentlest * 1.001), least)


@np.errstate(all="ignore")
def with_plain_signs(squares: Squares, landing: Landing) -> Landing:
    """The landing without any minus sign that makes no difference, as on a width that is squared."""
    few, path = squares.sample(_ROWS_FOR_STARTS), landing.path
    residuals = few.residuals(path[-1][0])
    for position in squares.program.nonlinear:
        for partner in (position, *squares.program.linear) if path[-1][0][position] < 0 else ():
            signs = np.ones(len(path[-1][0]))
            signs[[position, partner]] = -1
            if np.allclose(few.residuals(path[-1][0] * signs), residuals, rtol=0, atol=1e-15):
                path = [(values * signs, total) for values, total in path]
                break
    return landing if path is landing.path else rewritten(squares, landing, path)


def rewritten(squares: Squares, landing: Landing, path: Path) -> Landing:
    """The landing with other parameters that make the very same curves."""
    with np.errstate(all="ignore"):
        return replace(landing, path=path, tangent=tangent_at(squares, path[-1][0]))


def _finished(squares: Squares, landing: Landing) -> Landing:
    if not landing.is_answer or len(squares.y) > _ROWS_FOR_DESCENT or landing.total > (_FAINT * squares.size) ** 2:
        return landing
    finer = settle(in_extended_precision(squares), landing.path)
    return finer if finer.is_answer else landing
