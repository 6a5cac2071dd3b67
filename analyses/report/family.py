"""What each kind of model says of itself. Pages, exports and the API ask these, and never which kind they have."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.report.derivation.steps import Derivation
from analyses.report.exports.scripts.recipe import Recipe
from analyses.report.prose.units import with_unit
from analyses.tables.table import Table
from analyses.text.digits import digits_to_tell_apart, estimate_figure, interval_text
from analyses.text.notices import Note, Refusal


@dataclass(frozen=True)
class CheckWording:
    """What the cross-check really did."""

    agreement: str  # completes "… to 12 digits"
    pair: str  # the two calculations; completes "… match to only 3 digits"
    ours: str  # the heading of the reported figures, beside statsmodels'
    method: str


@dataclass(frozen=True)
class Parameter:
    """A parameter, or a figure that follows from one. An end of its interval is None where it has no limit."""

    name: str
    meaning: str
    estimate: float
    ci_low: float | None
    ci_high: float | None
    unit: str | None

    @property
    def is_bounded(self) -> bool:
        return None not in (self.ci_low, self.ci_high)

    @property
    def digits(self) -> int:
        return digits_to_tell_apart(self.ci_low, self.ci_high)

    @property
    def estimate_text(self) -> str:
        return with_unit(estimate_figure(self.estimate, self.digits), self.unit)

    @property
    def interval_text(self) -> str | None:
        return interval_text(self.ci_low, self.ci_high, self.digits, estimate_figure)


@dataclass(frozen=True)
class Report(ABC):
    fit: Fit

    tests_whole_model: ClassVar[bool] = False  # whether F and its p are figures of this kind of model
    coefficient_noun: ClassVar[str] = "slope"

    @abstractmethod
    def equation(self, *, whole: bool = False, slope_first: bool = False) -> str:
        """The fitted equation. Unless `whole`, a long one is cut short. `slope_first` is the notation's wish."""

    def equation_in_original_units(self, *, slope_first: bool = False) -> str | None:
        """The equation solved for y; None where y was not transformed."""
        return None

    @abstractmethod
    def reading(self, confidence: float) -> tuple[str, ...]:
        """What goes with what, how closely, and how sure that is."""

    @abstractmethod
    def apa_sentence(self, confidence: float) -> str:
        """The result as a paper would give it."""

    def meanings(self, confidence: float) -> tuple[Parameter, ...]:
        """The figures that are the point of the fit, where the reading cannot hold them all."""
        return ()

    @property
    def wants_log_x(self) -> bool:
        """Whether the model is customarily drawn against a logarithmic x."""
        return False

    @property
    def formula(self) -> str:
        """The equation in the letters that `meanings` explains."""
        return ""

    @property
    def other_way(self) -> Note | None:
        """How the same shape is fitted by another family, if it can be."""
        return None

    @abstractmethod
    def derivation(
        self, *, route: Route, notation: Notation, confidence: float, prediction: Prediction | None
    ) -> Derivation:
        """How the fit was worked out, step by step."""

    @abstractmethod
    def python_script(self, table: Table, confidence: float) -> str:
        """A script that reproduces the fit."""

    @abstractmethod
    def r_script(self, table: Table, confidence: float) -> str:
        """The same in R."""

    def python_head(self, recipe: Recipe) -> str:
        """The imports of the Python script. This and the next two let a script fit each of several groups."""
        raise _no_script()

    def python_steps(self, recipe: Recipe) -> str:
        """The Python script after its `data`. It leaves the tables `coefficients` and `model`."""
        raise _no_script()

    def r_steps(self, recipe: Recipe) -> str:
        """The same in R."""
        raise _no_script()

    @property
    @abstractmethod
    def check_wording(self) -> CheckWording:
        """How the page words the cross-check."""


def _no_script() -> Refusal:
    return Refusal("no_script", "There is no script for groups of this model. Open one by itself, from their table.")
