"""Medians of timings, and the tables that they are printed in."""

import statistics
import time
from collections.abc import Callable, Sequence

PAUSE_SECONDS = 0.2  # lets the last run's clean-up finish, as it would between a person's requests


def median_seconds(action: Callable[[], object], runs: int = 5) -> float:
    return in_turns(action, runs=runs)[0]


def in_turns(*actions: Callable[[], object], runs: int) -> list[float]:
    """Each action's median seconds."""
    return medians(lambda: [_seconds(action) for action in actions], runs=runs)


def medians(one_round: Callable[[], Sequence[float]], *, runs: int) -> list[float]:
    """The median of each figure that a round gives, after one round that is not counted."""
    one_round()
    rounds = [one_round() for _ in range(runs)]
    return [statistics.median(figures) for figures in zip(*rounds, strict=True)]


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    seconds = time.perf_counter() - start
    time.sleep(min(seconds, PAUSE_SECONDS))
    return seconds


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
