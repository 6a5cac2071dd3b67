"""Whether a row's figures sum up other rows, to the digits shown, and how easily that could be chance."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import permutations

import numpy as np
import pyarrow as pa

_SAMPLE = 200
_ROWS_FOR_DIGITS = 8
_FAR_FINER = 500  # by three places
_COLUMNS_PAIRED = 4
_ROWS_OF_A_LINE = 5
_FAR_OFF = 8  # standard errors of a prediction
_ROWS_OF_A_LONG_SUM = 4  # It lies too far beyond its rows to be one more of them.
_QUARTERS = 4  # Half of an even spread lies within a quarter of its range from the middle.
_TWO_SDS_OF_ROUNDING = 0.6  # in units of the last digit
FLOAT_ERROR = 1e-9
# How much likelier chance is for each figure that is not the statistic: a rate among sums, or anything else.
_RATE, _CLASH = 1.5, 30.0
_DESPITE_A_CLASH = 1e-4
_WORTH_ASKING = 0.012
_digits = re.compile(r"[1-9][\d.,:'’ \u00a0\u202f]{0,40}").search


class Statistic(StrEnum):
    SUM = "sum"
    MEAN = "mean"
    SD = "standard deviation"
    MEDIAN = "median"
    LEAST = "least"
    GREATEST = "greatest"
    POPULATION_SD = "population standard deviation"
    VARIANCE = "variance"
    STANDARD_ERROR = "standard error"
    VARIATION = "coefficient of variation"
    RANGE = "range"
    COUNT = "count"


@dataclass(frozen=True)
class Agreement:
    statistic: Statistic
    chance: float  # roughly, that a row of data would come as close
    columns: int  # in which it holds
    finer: bool  # written to more digits than the data


class Cover:
    """The rows that a summary may stand for. Each figure is an array with an entry for each column."""

    def __init__(self, values: np.ndarray) -> None:
        self.values, self.size = values, values.shape[1]
        self.sample = values[:, :: 1 + self.size // _SAMPLE]
        gaps = np.isnan(values)
        self._filled = ~gaps if gaps.any() else True
        self.count = self.size - gaps.sum(axis=1)
        self.sum = values.sum(axis=1, where=self._filled)
        self.mean = self.sum / self.count
        self.least, self.greatest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)

    @cached_property
    def sd(self) -> np.ndarray:
        squares = (self.values - self.mean[:, None]) ** 2
        return np.sqrt(squares.sum(axis=1, where=self._filled) / (self.count - 1))

    @cached_property
    def median(self) -> np.ndarray:
        ordered, columns = np.sort(self.values, axis=1), np.arange(len(self.count))
        return (ordered[columns, (self.count - 1) // 2] + ordered[columns, self.count // 2]) / 2

    @cached_property
    def correlations(self) -> np.ndarray:
        """Between each two columns."""
        centred = np.nan_to_num(self.sample - self.mean[:, None])
        scaled = np.nan_to_num(centred / np.linalg.norm(centred, axis=1, keepdims=True))
        return scaled @ scaled.T

    def figure(self, statistic: Statistic) -> np.ndarray:
        match statistic:
            case Statistic.POPULATION_SD:
                return self.sd * np.sqrt(1 - 1 / self.count)
            case Statistic.VARIANCE:
                return self.sd**2
            case Statistic.STANDARD_ERROR:
                return self.sd / np.sqrt(self.count)
            case Statistic.VARIATION:
                return 100 * self.sd / self.mean
            case Statistic.RANGE:
                return self.greatest - self.least
        return getattr(self, statistic.name.lower())


class Figures:
    """A table's columns of numbers, beside the cells that they were read from. Use it under `np.errstate`."""

    def __init__(self, numbers: Sequence[pa.Array], cells: Sequence[pa.Array], *, native: bool) -> None:
        self.columns = [column.to_numpy(zero_copy_only=False) for column in numbers]
        self._numbers, self._cells, self._native = numbers, cells, native
        self._units: dict[int, np.ndarray] = {}

    @cached_property
    def values(self) -> np.ndarray:
        return np.stack(self.columns)

    @cached_property
    def data_unit(self) -> np.ndarray:
        """The place of each column's last digit."""
        stop = min(_ROWS_FOR_DIGITS, len(self.columns[0]) // 2 + 1)  # The first and last rows may be summaries.
        usual = []
        for column in range(len(self.columns)):
            units = sorted(unit for unit in self._shown(column, 1, stop) if not math.isnan(unit))
            # Not the finest, which may be a subtotal's.
            place = (stop - 1) // 3
            usual.append(units[place if place < len(units) else 0] if units else 1.0)
        return np.array(usual)

    def unit(self, row: int) -> np.ndarray:
        """The place of the last digit in each of a row's figures."""
        if row not in self._units:
            shown = np.array([self._shown(column, row, row + 1)[0] for column in range(len(self.columns))])
            self._units[row] = np.where(np.isnan(shown), self.data_unit, shown)
        return self._units[row]

    def _shown(self, column: int, start: int, stop: int) -> list[float]:
        values = self.columns[column][start:stop].tolist()
        texts = [None] * len(values) if self._native else self._cells[column][start:stop].to_pylist()
        return list(map(_last_place, values, texts))

    def sums_above(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Each column's sum and count."""
        heads = [column[:row] for column in self.columns]
        counts = [row - column[:row].null_count for column in self._numbers]
        sums = [head.sum() if count == row else np.nansum(head) for head, count in zip(heads, counts, strict=True)]
        return np.array(sums), np.array(counts)

    def is_calculated(self, row: int, above: np.ndarray) -> bool:
        """Whether all its figures have far more decimals than those rows, or two are their slope and intercept."""
        own, unit = np.array([column[row] for column in self.columns]), self.unit(row)
        if len(filled := np.flatnonzero(~np.isnan(own))) < 2:
            return False
        return bool((unit < self._finest(above) / _FAR_FINER)[filled].all()) or self.gives_the_line(row, above)

    def is_finer(self, row: int) -> bool:
        """Whether any of its figures has more decimals than is usual in its column."""
        return bool((self.unit(row) < self.data_unit / 2).any())

    def _finest(self, rows: np.ndarray) -> np.ndarray:
        return np.min([self.unit(at) for at in rows[-_ROWS_FOR_DIGITS:].tolist()], axis=0)

    def gives_the_line(self, row: int, above: np.ndarray) -> bool:
        """Whether its only two figures are the slope and intercept of those rows."""
        own, unit = np.array([column[row] for column in self.columns]), self.unit(row)
        if len(filled := np.flatnonzero(~np.isnan(own))) != 2 or len(above) < 3:
            return False
        finest = self._finest(above)
        # Whole numbers meet a rounded slope too easily.
        reach = (unit[filled] / 2 if (unit < finest / 2)[filled].any() else 0) + FLOAT_ERROR * np.abs(own[filled]).max()
        lines = (_line(x[above], y[above]) for x, y in permutations(self.columns[:_COLUMNS_PAIRED], 2))
        return any((np.abs(own[filled] - pair) <= reach).all() for line in lines for pair in (line, line[::-1]))

    def is_far_off_the_line(self, row: int, above: np.ndarray) -> bool:
        """Whether it has just two figures, whose columns follow a close line in those rows, and is nowhere near it."""
        pair = [column for column in self.columns if not np.isnan(column[row])]
        if len(pair) != 2:
            return False
        x, y = pair
        known = above[~np.isnan(x + y)[above]]
        if len(known) < _ROWS_OF_A_LINE or not np.ptp(y[known]):
            return False
        slope, intercept = _line(x[known], y[known])
        misses = y - slope * x - intercept
        scatter = max(misses[known].std(ddof=2), y[known].std() / 100)
        leverage = (1 + (x[row] - x[known].mean()) ** 2 / x[known].var()) / len(known)
        return bool(scatter < y[known].std() / 4 and abs(misses[row]) > _FAR_OFF * scatter * np.sqrt(1 + leverage))

    def match(self, row: int, cover: Cover, statistics: Iterable[Statistic]) -> Agreement | None:
        """The statistic of those rows that this row is least likely to equal by chance."""
        own, unit = self.values[:, row], self.unit(row)
        filled = ~np.isnan(own) & (cover.count > 0)
        tight = unit / 2 + FLOAT_ERROR * np.abs(own)
        statistics = list(statistics)
        if not statistics:
            return None
        offs = np.abs(own - np.array([cover.figure(statistic) for statistic in statistics]))
        reaches = np.where(offs <= tight, tight, tight + self._rounding(statistics, cover))
        hits = filled & (offs <= reaches)
        best = None
        for at in np.flatnonzero(hits.any(axis=1)):
            statistic, hit = statistics[at], hits[at]
            rates = np.zeros(len(own), bool)
            if statistic is Statistic.SUM:
                hit |= filled & (np.abs(own - cover.mean) <= tight)
                # A sum may also count cells that have since become blank or unreadable.
                fuller = (own > cover.sum) & (offs[at] <= 2 * (cover.size - cover.count) * cover.greatest)
                rates = ~hit & (fuller | (own >= cover.least) & (own <= cover.greatest))
            clashes = np.count_nonzero(filled & ~hit & ~rates)
            chance = self._chance(row, cover, statistic, hit, reaches[at])
            chance *= _RATE ** np.count_nonzero(rates) * _CLASH**clashes
            if (not clashes or chance < _DESPITE_A_CLASH) and (best is None or chance < best.chance):
                is_finer = bool((unit < self.data_unit / 2)[hit].any())
                best = Agreement(statistic, chance, int(np.count_nonzero(hit)), is_finer)
        return best

    def _rounding(self, statistics: list[Statistic], cover: Cover) -> np.ndarray:
        """How far each may be from that of the rows as shown, if they were rounded after it was taken."""
        slack = self.data_unit * np.sqrt(cover.count) * _TWO_SDS_OF_ROUNDING
        of_a_sum = np.where(slack < np.abs(cover.sum) / 8, slack, 0)
        of_a_mean = np.where(self.data_unit < 1, slack / cover.count, 0)
        allowed, none = {Statistic.SUM: of_a_sum, Statistic.MEAN: of_a_mean, Statistic.SD: of_a_mean}, 0 * slack
        return np.array([allowed.get(statistic, none) for statistic in statistics])

    def _chance(self, row: int, cover: Cover, statistic: Statistic, hit: np.ndarray, reach: np.ndarray) -> float:
        """The share of the column's spread that would have passed, or of the rows that do, whichever is more."""
        own, sample, reach = self.values[hit, row], cover.sample[hit], reach[hit]
        unit = np.minimum(self.unit(row), self.data_unit)[hit]
        # Figures that all go in steps of 25 meet by chance 25 times as often.
        steps = np.nan_to_num(np.column_stack([sample, own]) / unit[:, None]).clip(-(2**53), 2**53)
        step = unit * np.gcd.reduce(steps.round().astype(np.int64), axis=1).clip(1)
        spread = np.maximum((cover.greatest - cover.least)[hit] + step, np.abs(own - cover.mean[hit]))
        if statistic is Statistic.MEDIAN:
            # Rows crowd around the median however far an outlier stretches their range.
            spread = np.fmin(spread, _QUARTERS * np.nanmedian(np.abs(sample - own[:, None]), axis=1) + step)
        alike = np.abs(sample - own[:, None]) <= reach[:, None]
        # One of the rows is the median whatever this one is, so it is no sign that such figures are common.
        itself = 1 if statistic is Statistic.MEDIAN else 0
        in_each, in_all = ((rows.sum(axis=-1) - itself) / sample.shape[1] for rows in (alike, alike.all(axis=0)))

        def within(spread: np.ndarray) -> float:
            each = np.maximum(np.maximum(2 * reach, step) / spread, in_each).clip(max=1)
            # A count is one figure, however many columns show it.
            return float(max(each.min() if statistic is Statistic.COUNT else each.prod(), in_all))

        is_short_sum = statistic is Statistic.SUM and cover.size < _ROWS_OF_A_LONG_SUM
        if not is_short_sum and statistic not in (Statistic.MEAN, Statistic.MEDIAN, Statistic.SD):
            return within(spread)
        # Where y follows x, a row that has the mean, SD or sum of x comes near that of y by itself.
        explained = np.tril(cover.correlations[np.ix_(hit, hit)] ** 2, -1).max(axis=1).clip(max=1)
        on_the_line = within(spread * np.sqrt(1 - explained) + step * explained)
        return min(on_the_line, max(within(spread), _WORTH_ASKING)) if is_short_sum else on_the_line


def _line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The slope and intercept, or NaN."""
    known = ~np.isnan(x + y)
    x, y = x[known], y[known]
    mean_x, mean_y = x.sum() / len(x), y.sum() / len(y)
    slope = (x - mean_x) @ (y - mean_y) / ((x - mean_x) @ (x - mean_x))
    return np.array([slope, mean_y - slope * mean_x])


def _last_place(value: float, text: object) -> float:
    """0.01 for 1.50, whatever its marks, scale or exponent. Nought and a blank show nothing."""
    if not value or math.isnan(value):
        return math.nan
    found = _digits(text) if isinstance(text, str) else None
    digits = sum(map(str.isdigit, found[0])) if found else len(f"{abs(value):.14e}"[:16].rstrip("0")) - 1
    place = math.floor(math.log10(abs(value))) + 1 - min(digits, 15)
    return 10.0 ** max(place if found else min(place, 0), -300)
