"""A curve's answers to what every report is asked."""

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.prediction import Prediction
from analyses.model.expressions.calculus import inverse
from analyses.model.expressions.writing import spelt
from analyses.report.curves import scripts, sentences
from analyses.report.curves.derivation import derive_curve
from analyses.report.curves.equation import curve_name, in_numbers
from analyses.report.curves.meanings import meanings
from analyses.report.curves.other_way import from_a_curve
from analyses.report.derivation.steps import Derivation
from analyses.report.exports.scripts import Recipe
from analyses.report.family import CheckWording, Parameter
from analyses.report.iterated import UNMOVED, IteratedReport
from analyses.report.prose.equations import SHORT_LENGTH
from analyses.report.prose.labels import on_fitted_scale, quantity
from analyses.text.notices import Note
from analyses.text.wording import shortened

_CHECK = CheckWording(
    agreement=UNMOVED,
    pair="Showfit's answer and statsmodels' next step",
    ours="Showfit",
    method="A curve has no exact answer to check against. So statsmodels fits the residuals to the curve's slopes at "
    "Showfit's answer, which at a minimum moves nothing, and works out the standard errors again. Both use the same "
    "slopes. This shows that the steps converged, and not that no other minimum is lower. They agree when six digits "
    "match, measured against the larger of a value and its natural scale in the data.",
)


class CurveReport(IteratedReport):
    coefficient_noun = "parameter"
    script_subject = "a curve fitted by Showfit"

    @property
    def wants_log_x(self) -> bool:
        return self.fit.spec.curve == "logistic4"

    def equation(self, *, whole: bool = False, slope_first: bool = False) -> str:
        text = f"{on_fitted_scale(self.fit.response)} = {in_numbers(self.fit, for_copying=whole)[0]}"
        return text if whole else shortened(text, SHORT_LENGTH)

    def equation_in_original_units(self, *, slope_first: bool = False) -> str | None:
        y = self.fit.response
        if y.transform is None or (undone := inverse(y.transform)) is None:
            return None
        return shortened(f"{quantity(y)} = {spelt(undone, 'label', lambda _: in_numbers(self.fit))[0]}", SHORT_LENGTH)

    def reading(self, confidence: float) -> tuple[str, ...]:
        return sentences.reading(self.fit, confidence)

    def apa_sentence(self, confidence: float) -> str:
        return sentences.apa_sentence(self.fit, confidence)

    @property
    def formula(self) -> str:
        return f"The {curve_name(self.fit)} {sentences.formula(self.fit)}"

    def meanings(self, confidence: float) -> tuple[Parameter, ...]:
        return meanings(self.fit, confidence)

    @property
    def other_way(self) -> Note | None:
        return from_a_curve(self.fit)

    def derivation(
        self, *, route: Route, notation: Notation, confidence: float, prediction: Prediction | None
    ) -> Derivation:
        return derive_curve(self.fit, confidence, prediction)

    def python_steps(self, recipe: Recipe) -> str:
        return scripts.python_steps(recipe)

    def r_steps(self, recipe: Recipe) -> str:
        return scripts.r_steps(recipe)

    @property
    def check_wording(self) -> CheckWording:
        return _CHECK
