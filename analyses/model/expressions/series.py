"""A column of values, both as doubles and exactly."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analyses.by_hand.decimals import Decimals, digits_in, typed_decimals

_SMALLEST_UNIT = 1e-300


@dataclass(frozen=True)
class Series:
    floats: NDArray[Any]  # NaN where there is no value
    known_exactly: Decimals | None = None

    @classmethod
    def of_one(cls, value: Fraction) -> "Series":
        unit = abs(value) or Fraction(1)
        return cls(np.array([float(value)]), Decimals(np.array([int(value / unit)]), unit))

    @cached_property
    def exact(self) -> Decimals:
        """The values as they are known, or else as if the doubles had been typed."""
        return self.known_exactly or typed_decimals(self.floats)

    @cached_property
    def length(self) -> int:
        """About how many digits its values have been worked out to; 0 if they are only doubles."""
        if self.known_exactly is None:
            return 0
        digits, unit = self.known_exactly.digits, self.known_exactly.unit
        return digits_in(max(int(np.abs(digits).max()) * unit.numerator, unit.denominator))

    def centred(self, centre: Fraction) -> NDArray[np.float64]:
        """The values less a centre.

        It subtracts before rounding, since as a double 1700000000.001 has lost the digits that tell rows apart.
        """
        exact = self.exact
        if not centre or exact.shifts is not None or exact.unit < _SMALLEST_UNIT:
            differences = self.floats - float(centre)
            near = np.abs(differences) < abs(float(centre)) / 1000
            if abs(centre) > _SMALLEST_UNIT * 1e20 and near.any():  # Values so alike fit in 64 bits.
                differences[near] = Series(self.floats[near]).centred(centre)
            return differences
        whole = round(centre / exact.unit)
        differences = np.asarray((exact.digits - whole) - float(centre / exact.unit - whole), np.float64)
        differences *= float(exact.unit)
        return differences
