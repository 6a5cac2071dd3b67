"""Where to start. Only the parameters that are not linear need a guess, since the rest can be solved for."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, product

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.curves.problem import Squares

_SEED = 0
_DRAWS = 1200
_ROUNDS = 5
_DRAWS_A_ROUND = 500
_DRAWS_A_PART = 60
_LINEAGES = 16
_CELLS_AT_ONCE = 20_000

_Grid = Sequence[Floats]  # the values to try of each parameter that is not linear


def _rates(x: Floats) -> Floats:
    sizes = np.geomspace(0.03, 100, 12) / np.ptp(x)
    return np.concatenate([sizes, -sizes])


def _places(x: Floats) -> Floats:
    return np.append(np.quantile(x, np.linspace(0, 1, 9)), [x.min() - np.ptp(x) / 3, x.max() + np.ptp(x) / 3])


def _doses(x: Floats, beyond: float) -> Floats:
    sizes = np.abs(x[x != 0])
    return np.geomspace(sizes.min() / beyond, sizes.max() * beyond, 15)


def _peaks(x: Floats, y: Floats) -> _Grid:
    return np.append(_places(x), x[[y.argmax(), y.argmin()]]), np.geomspace(0.004, 1, 9) * np.ptp(x)


_GRIDS: dict[str, Callable[[Floats, Floats], _Grid]] = {
    "exponential": lambda x, y: [_rates(x)],
    "power": lambda x, y: [np.linspace(-4.75, 4.75, 20)],
    "plateau": lambda x, y: [_rates(x)],
    "michaelis_menten": lambda x, y: [_doses(x, 10)],
    "logistic": lambda x, y: [np.outer([1, -1], [1, 3, 8, 20, 50]).ravel() / np.ptp(x), _places(x)],
    "logistic4": lambda x, y: [_doses(x, 2), np.array([0.5, 1, 2, 5])],
    "gaussian": _peaks,
}


def grid_start(squares: Squares, name: str) -> Floats:
    """The best of a grid that suits a named curve."""
    grid = np.array(list(product(*_GRIDS[name](squares.inputs[0], squares.y))))
    candidates = np.zeros((len(grid), len(squares.program.formula.parameters)))
    candidates[:, squares.program.nonlinear] = grid
    candidates, totals = _completed(squares, candidates)
    return candidates[totals.argmin()]


def drawn_starts(squares: Squares, given: Mapping[int, float]) -> list[Floats]:
    """Promising starts for any equation, best first, holding the values that were given.

    Parameters are drawn on the scales of the data. The best draws are then improved, one or two parameters at a time.
    """
    random, count = np.random.default_rng(_SEED), len(squares.program.formula.parameters)
    free = [position for position in squares.program.nonlinear if position not in given]
    candidates = np.zeros((_DRAWS if free else 1, count))
    candidates[:, list(given)] = list(given.values())
    candidates[:, free] = _drawn(squares, random, (len(candidates), len(free)))
    candidates, totals = _completed(squares, candidates)
    order = np.argsort(totals, kind="stable")[:_LINEAGES]
    best, least = candidates[order], totals[order]
    firsts = best[np.isfinite(least)]
    for _ in range(_ROUNDS if len(free) > 1 else 0):
        children = np.repeat(best, _DRAWS_A_ROUND // _LINEAGES, axis=0)
        shape = (len(children), len(free))
        changes = random.random(shape) < 0.5 / len(free)
        changes[np.arange(len(children)), random.integers(len(free), size=len(children))] = True
        nudged = children[:, free] * np.exp(random.normal(0, 0.2, shape))
        fresh = np.where(random.random(shape) < 0.3, nudged, _drawn(squares, random, shape))
        children[:, free] = np.where(changes, fresh, children[:, free])
        children, totals = _completed(squares, children)
        fittest = totals.reshape(_LINEAGES, -1).argmin(axis=1) + np.arange(0, len(children), len(children) // _LINEAGES)
        better = totals[fittest] < least
        best[better], least[better] = children[fittest[better]], totals[fittest[better]]
    improved = [best[at] for at in np.argsort(least, kind="stable") if np.isfinite(least[at])]
    return [*improved, *(firsts[: _LINEAGES // 2] if len(free) > 1 else ())]


def redrawn_starts(squares: Squares, values: Floats, given: Mapping[int, float], seed: int) -> list[Floats]:
    """Starts that keep most of a minimum and draw one part afresh, as when one of several peaks is misplaced.

    A part is one parameter, or two that stand side by side. It may borrow another part's values, which splits a peak.
    """
    random = np.random.default_rng(seed)
    free = [position for position in squares.program.nonlinear if position not in given]
    starts = []
    for part in (*((position,) for position in free), *pairwise(free)):
        candidates = np.tile(values, (_DRAWS_A_PART * len(part), 1))
        candidates[:, part] = _drawn(squares, random, (len(candidates), len(part)))
        borrowed = values[free][
            random.integers(len(free), size=(len(candidates) // 2, 1)) + np.arange(len(part)) - len(free)
        ]
        candidates[: len(borrowed), part] = borrowed * np.exp(random.normal(0, 0.4, borrowed.shape))
        is_far = (np.abs(candidates[:, part] - values[list(part)]) > np.abs(values[list(part)]) / 5).any(axis=1)
        candidates, totals = _completed(squares, candidates)
        starts.append(candidates[np.where(is_far, totals, np.inf).argmin()])
    shaken = np.tile(values, (len(free), 1))
    shaken[:, free] *= np.exp(random.normal(0, 0.4, (len(free), len(free))))
    return [*starts, *shaken]


def _drawn(squares: Squares, random: np.random.Generator, shape: tuple[int, int]) -> Floats:
    """Random parameters. Each is a place along an x, or is of the size of 1, of y, or of a power of an x's range."""
    kinds = []
    for x in squares.inputs:
        span = np.ptp(x) or np.abs(x).max() or 1.0
        places = random.uniform(x.min(), x.max(), shape)
        kinds += [places, places, *(span**power * _sizes(random, shape) for power in (1, 1, -1, -1, -2, -3))]
    kinds += [_sizes(random, shape), _sizes(random, shape), np.abs(squares.y).max() * _sizes(random, shape)]
    return np.take_along_axis(np.array(kinds), random.integers(len(kinds), size=(1, *shape)), axis=0)[0]


def _sizes(random: np.random.Generator, shape: tuple[int, int]) -> Floats:
    return 10 ** random.normal(0, 0.9, shape) * np.where(random.random(shape) < 0.7, 1, -1)


def _completed(squares: Squares, candidates: Floats) -> tuple[Floats, Floats]:
    if not squares.program.nonlinear:
        return candidates[:1], np.zeros(1)
    at_once = max(1, _CELLS_AT_ONCE // len(squares.y))
    parts = [squares.completed(candidates[start : start + at_once]) for start in range(0, len(candidates), at_once)]
    return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
