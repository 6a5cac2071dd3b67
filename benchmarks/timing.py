import statistics
import time
from collections.abc import Callable

PAUSE_SECONDS = 0.2  # lets the last run's clean-up finish, as it would between a person's requests


def median_seconds(action: Callable[[], object], runs: int = 5) -> float:
    """Of warm runs: one more is made first, and not counted."""
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
        time.sleep(min(times[-1], PAUSE_SECONDS))
    return statistics.median(times[1:])


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
