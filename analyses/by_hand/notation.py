"""The ways in which textbooks differ: how they reach the slope, and the letters that they use."""

from enum import StrEnum


class Route(StrEnum):
    DEVIATIONS = "deviations"
    COVARIANCE = "covariance"
    SUMS = "sums"
    CORRELATION = "correlation"

    @property
    def label(self) -> str:
        return _ROUTE_LABELS[self]


class Notation(StrEnum):
    BETA = "beta"
    B = "b"
    A_BX = "a_bx"
    AX_B = "ax_b"
    MX_C = "mx_c"

    @property
    def intercept(self) -> str:
        return _LETTERS[self][0]

    @property
    def slope(self) -> str:
        return _LETTERS[self][1]

    @property
    def slope_first(self) -> bool:
        return self in (Notation.AX_B, Notation.MX_C)

    @property
    def label(self) -> str:
        return f"{self.slope}x + {self.intercept}" if self.slope_first else f"{self.intercept} + {self.slope}x"


_ROUTE_LABELS = {
    Route.DEVIATIONS: "Deviations from the means",
    Route.COVARIANCE: "Covariance over variance",
    Route.SUMS: "Raw sums (Σx, Σy, Σxy, Σx²)",
    Route.CORRELATION: "r and the standard deviations",
}
_LETTERS = {
    Notation.BETA: ("β₀", "β₁"),
    Notation.B: ("b₀", "b₁"),
    Notation.A_BX: ("a", "b"),
    Notation.AX_B: ("b", "a"),
    Notation.MX_C: ("c", "m"),
}
