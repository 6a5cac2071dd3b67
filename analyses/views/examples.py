"""The one-click examples on the home page and in the guides."""

from dataclasses import dataclass, field

from statsmodels.datasets import engel, stackloss

from analyses.calibration.examples import ELISA, TWO_ANALYTES
from analyses.options import Fields


@dataclass(frozen=True)
class Example:
    label: str
    title: str
    text: str
    goals: tuple[str, ...] = ("",)  # the home page's tabs that offer it
    fields: Fields = field(default_factory=dict)  # its model, where a guess would not find it
    opens_at: str = ""  # a goal of its own, whichever page offered it
    looking: Fields = field(default_factory=dict)  # the ways of looking that it opens with


TIMINGS = """L (m),T1 (s),T2 (s),T3 (s)
0.20,0.91,0.89,0.90
0.40,1.25,1.28,1.26
0.60,1.57,1.55,1.56
0.80,1.78,1.81,1.79
1.00,2.02,2.00,1.99
1.20,2.19,2.22,2.21
"""


def _csv(x_name: str, x: str, y_name: str, y: str) -> str:
    return "".join(f"{a},{b}\n" for a, b in zip([x_name, *x.split()], [y_name, *y.split()], strict=True))


def _anscombe(numeral: str, y: str, x: str = "10 8 13 9 11 14 6 4 12 7 5") -> Example:
    """F. J. Anscombe, Graphs in Statistical Analysis (1973)."""
    return Example(f"Anscombe {numeral}", f"Anscombe's quartet, set {numeral}", _csv("x", x, "y", y))


EXAMPLES = {
    "exam": Example(
        "Exam scores",
        "Study hours and exam score",
        _csv("hours", "2 3 5 7 8", "score", "70 85 95 80 90"),
        goals=("", "work"),
    ),
    "engel": Example(
        "Income and food",
        "Food spending and income of Belgian households (Engel, 1857)",
        engel.load_pandas().data.round(2).to_csv(index=False, header=["income", "food spending"]),
    ),
    "test": Example(
        "Test scores",
        "Study hours and test score",
        _csv("hours", "1 2 3 4 5", "score", "2 3 5 4 6"),
        goals=("", "work"),
    ),
    "anscombe1": _anscombe("I", "8.04 6.95 7.58 8.81 8.33 9.96 7.24 4.26 10.84 4.82 5.68"),
    "anscombe2": _anscombe("II", "9.14 8.14 8.74 8.77 9.26 8.10 6.13 3.10 9.13 7.26 4.74"),
    "anscombe3": _anscombe("III", "7.46 6.77 12.74 7.11 7.81 8.84 6.08 5.39 8.15 6.42 5.73"),
    "anscombe4": _anscombe("IV", "6.58 5.76 7.71 8.84 8.47 7.04 5.25 12.50 5.56 7.91 6.89", "8 8 8 8 8 8 8 19 8 8 8"),
    "standards": Example(
        "Six standards (Massart and others, 1997)",
        "Calibration with six standards",
        _csv("concentration", "0 10 20 30 40 50", "signal", "4 21.2 44.6 61.8 78 105.2"),
        goals=("calibration",),
        opens_at="calibration",
    ),
    "pendulum": Example(
        "g from a pendulum (made-up data)",
        "A pendulum's period and length",
        TIMINGS,
        fields={
            "y": ["mean(T1, T2, T3)^2"],
            "x": ["L (m)"],
            "uncertainty": ["mean(T1, T2, T3)=sd(T1, T2, T3)/sqrt(3)", "L=0.002"],
        },
        looking={"quantity": ["g (m/s²) = 4*pi^2/slope"]},
    ),
    "elisa": Example(
        "An ELISA (made-up data)",
        "IL-6 by ELISA",
        ELISA,
        goals=("", "calibration"),
        fields={"curve": ["logistic4"]},
        opens_at="calibration",
    ),
    "run": Example(
        "Two analytes (made-up data)",
        "Caffeine in drinks",
        TWO_ANALYTES,
        goals=("calibration",),
        opens_at="calibration",
    ),
    "additions": Example(
        "Standard additions",
        "Standard additions",
        _csv("added", "0 5 10 15 20 25 30", "signal", "0.32 0.41 0.52 0.60 0.70 0.77 0.89"),
        goals=("calibration",),
        opens_at="additions",
    ),
    "timings": Example(
        "A pendulum's timings (made-up data)",
        "The period of a pendulum",
        TIMINGS,
        goals=(),
        fields={"y": ["T1 (s)"], "x": ["L (m)"]},
    ),
    "plant": Example(
        "Ammonia lost by a plant (Brownlee, 1965)",
        "Ammonia lost by a nitric acid plant (Brownlee, 1965)",
        stackloss.load_pandas().data.to_csv(index=False, header=["loss", "air", "water", "acid"]),
        goals=(),
        fields={"y": ["loss"], "x": ["air"]},
    ),
}
