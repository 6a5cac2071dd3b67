"""What each type of Plotly axis means: its values as numbers along a line, and the places for its ticks."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.text.digits import MINUS, superscript

Json = dict[str, Any]
Ticks = tuple[list[Any], list[str]]  # values as a figure holds them, and their labels

CLOCK_FORMAT = "%H:%M:%S"  # marks an axis of times that have no date
_PLAIN_EXPONENTS = range(-4, 9)
# The multiples of a power of ten that get a tick, and every how many powers.
_LOG_STEPS = (((1, 2, 3, 5), 1), ((1, 2, 5), 1), *(((1,), step) for step in (1, 2, 5, 10, 20, 50, 100, 500)))
# A unit of time, the steps that are round in it, and how its ticks are labelled, on one line or two.
_CALENDAR = (
    ("ms", (1, 2, 5, 10, 20, 50, 100, 200, 500), "{0:%H:%M:%S}.{1:03}<br>{0.day} {0:%b %Y}"),
    ("s", (1, 2, 5, 10, 15, 30), "{0:%H:%M:%S}<br>{0.day} {0:%b %Y}"),
    ("m", (1, 2, 5, 10, 15, 30), "{0:%H:%M}<br>{0.day} {0:%b %Y}"),
    ("h", (1, 2, 3, 6, 12), "{0:%H:%M}<br>{0.day} {0:%b %Y}"),
    ("D", (1, 2, 4, 7, 14), "{0.day} {0:%b}<br>{0.year}"),
    ("M", (1, 2, 3, 6), "{0:%b}<br>{0.year}"),
    ("Y", (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000), "{0.year}"),
)
_FIRST_MOMENT, _LAST_MOMENT = np.array(["0001-01-01", "9999-12-31"], "datetime64[ms]").astype(float)


@dataclass(frozen=True)
class Scale:
    numbers: Callable[[Sequence[Any]], Floats]  # a gap is NaN
    written: Callable[[float], Any]  # the way back, for the ends of a range
    ticks: Callable[[float, float, int], Iterator[Ticks]]  # choices of at most so many, from dense to sparse
    has_logs_for_ends: bool = False  # Plotly gives a log axis's range in powers of ten, unlike its data.

    def ends(self, of_range: Sequence[Any]) -> Floats:
        return np.array(of_range, dtype=float) if self.has_logs_for_ends else self.numbers(of_range)


def _number_ticks(low: float, high: float, most: int) -> Iterator[Ticks]:
    for power in count(math.floor(math.log10(high / most - low / most))):
        for multiple in (1, 2, 5):
            step = Decimal(multiple).scaleb(power)
            steps = range(math.ceil(Decimal(low) / step), math.floor(Decimal(high) / step) + 1)
            if len(steps) <= most:
                values = [step * each for each in steps]
                yield [float(value) for value in values], _number_labels(values, power)


def _number_labels(values: Sequence[Decimal], last_place: int) -> list[str]:
    exponent = max((value.adjusted() for value in values if value), default=0)
    is_offset = exponent - last_place > 3 and 0 < exponent < 15  # A power of ten would save no digits.
    if exponent in _PLAIN_EXPONENTS or is_offset:
        labels = [f"{value:{',' if exponent > 3 else ''}f}" if value else "0" for value in values]
    else:
        labels = [f"{each.scaleb(-exponent):f}×10{superscript(exponent)}" if each else "0" for each in values]
    return [label.replace("-", MINUS) for label in labels]


def _logs(values: Sequence[float | None]) -> Floats:
    numbers = np.array(values, dtype=float)
    return np.log10(numbers, out=np.full_like(numbers, np.nan), where=numbers > 0)


def _log_ticks(low: float, high: float, most: int) -> Iterator[Ticks]:
    """Powers of ten, with multiples between them if there is room. Within one power, any round numbers."""
    if high - low < 1:
        yield from _number_ticks(10 ** max(low, -300), 10 ** min(high, 308), most)
        return
    powers = range(math.floor(low), min(math.ceil(high), 307) + 1)
    for multiples, every in _LOG_STEPS:
        pairs = [(m, p) for p in powers if p % every == 0 for m in multiples if low <= p + math.log10(m) <= high]
        if len(pairs) <= most:
            values = [Decimal(multiple).scaleb(power) for multiple, power in pairs]
            is_plain = all(-4 <= power <= 5 for _, power in pairs)
            labels = [f"{'' if m == 1 else f'{m}×'}10{superscript(power)}" for m, power in pairs]
            yield list(map(float, values)), [f"{value:,f}" for value in values] if is_plain else labels


def _milliseconds(moments: Sequence[str | None]) -> Floats:
    return (np.array(moments, "datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "ms")


def _moment(milliseconds: float) -> np.datetime64:
    return np.datetime64(round(min(max(milliseconds, _FIRST_MOMENT), _LAST_MOMENT) * 1000), "us")


def _date_ticks(low: float, high: float, most: int) -> Iterator[Ticks]:
    for unit, steps, label in _CALENDAR:
        kind, zero = f"datetime64[{unit}]", -1970 if unit == "Y" else 0
        before, last = (int(_moment(end).astype(kind).astype(np.int64)) for end in (low - 0.5, high))
        for step in steps:
            places = range(before + 1 + (zero - before - 1) % step, last + 1, step)
            if len(places) <= most:
                moments = np.array(places, np.int64).astype(kind).astype("datetime64[ms]").tolist()
                labels = [label.format(moment, moment.microsecond // 1000) for moment in moments]
                yield [moment.isoformat() for moment in moments], _without_repeats(labels)


def _without_repeats(labels: Sequence[str]) -> list[str]:
    """The second line, such as the year, is given only where it changes."""
    parts = [label.partition("<br>") for label in labels]
    return [first if i and second == parts[i - 1][2] else labels[i] for i, (first, _, second) in enumerate(parts)]


SCALES = {
    "linear": Scale(lambda values: np.array(values, dtype=float), float, _number_ticks),
    "log": Scale(_logs, float, _log_ticks, has_logs_for_ends=True),
    "date": Scale(_milliseconds, lambda milliseconds: str(_moment(milliseconds)), _date_ticks),
}


def shares(axis: Json, values: Sequence[Any]) -> Floats:
    """How far along an axis with a range each value lies, from 0 to 1."""
    scale = SCALES[axis["type"]]
    low, high = scale.ends(axis["range"]) / 2  # Halved, so that the widest range does not overflow.
    return (scale.numbers(values) / 2 - low) / (high - low)
