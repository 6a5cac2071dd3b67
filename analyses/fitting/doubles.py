"""Exact figures as doubles, or a refusal where a double cannot hold them."""

import sys
from fractions import Fraction

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.text.notices import Refusal

FARTHEST = 1e300  # leaves room to add and scale before a double overflows
_SMALLEST, _LARGEST = Fraction(sys.float_info.min), Fraction(sys.float_info.max)


def first_if_finite(array: Floats | None) -> float | None:
    return float(array[0]) if array is not None and np.isfinite(array[0]) else None


def out_of_range(subject: str, *, too_large: bool, field: str | None = None) -> Refusal:
    size, remedy = ("large", "divide") if too_large else ("small", "multiply")
    return Refusal(
        "out_of_range",
        f"{subject} would be too {size} to store: figures must lie between about 10⁻³⁰⁰ and 10³⁰⁰. Change the units "
        f"of your data (for example, {remedy} a column by a power of ten) so that the values are nearer to 1.",
        field=field,
    )


def double(value: Fraction, subject: str, field: str | None = None) -> float:
    """The nearest double, or a refusal where that would be infinity, or 0 for what is not 0."""
    if value and not _SMALLEST <= abs(value) <= _LARGEST:
        raise out_of_range(subject, too_large=abs(value) > 1, field=field)
    return float(value)
