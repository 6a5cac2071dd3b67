"""Hours and months come round again. Does 01:00 stand before 23:00 or after it?

A column is counted in one of three ways: `restart` at midnight or in January; `wrap`, as one night or season that
lies across that point; or `run`, as a log in which each step back is a new day or year.
"""

import numpy as np


def is_log(positions: np.ndarray, period: float) -> bool:
    """Whether they only ever go forward, if a long step back is taken as a short one across the turn."""
    steps = np.diff(positions)
    return bool(((steps >= 0) | (steps < -period / 2)).all())


def likely_counts(positions: np.ndarray, period: float, *, longest_step: float) -> list[str]:
    """One way of counting if the evidence settles it, and otherwise those to choose from.

    A log that goes round more than once is believed if its usual step is at most `longest_step`, or never varies.
    """
    steps = np.diff(positions)
    forward, runs_on = steps % period, is_log(positions, period) and (steps < 0).any()
    if runs_on and forward.max() <= period / 2:
        is_steady = longest_step and (np.median(forward) <= longest_step or not np.ptp(forward))
        if forward.sum() < period or is_steady:
            return ["run"]
    widest, across_the_turn = _widest_gap(positions)[1], period - np.ptp(positions)
    straddles = widest > max(2 * across_the_turn, period / 3)
    return [how for how, is_possible in (("wrap", straddles), ("run", runs_on), ("restart", True)) if is_possible]


def counted(positions: np.ndarray, period: float, how: str) -> np.ndarray:
    """NaN stays NaN."""
    known = ~np.isnan(positions)
    result, values = positions.copy(), positions[known]
    if how == "run" and len(values):
        result[known] += period * np.cumsum(np.diff(values, prepend=values[0]) < 0)
    elif how == "wrap" and len(values):
        result[known] += period * (values < _widest_gap(values)[0])
    return result


def _widest_gap(positions: np.ndarray) -> tuple[float, float]:
    """Where it ends, and its width."""
    distinct = np.unique(positions)
    gaps = np.diff(distinct, prepend=distinct[0])
    return float(distinct[gaps.argmax()]), float(gaps.max())
