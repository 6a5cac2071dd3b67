"""The reports of a sum of terms fitted to known uncertainties, and of York's line."""

from dataclasses import replace
from fractions import Fraction

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.inference import is_significant
from analyses.fitting.prediction import Prediction
from analyses.report.derivation import finished, names_of
from analyses.report.derivation.model import ModelSteps, prediction_values
from analyses.report.derivation.steps import Derivation, Step
from analyses.report.exports.scripts import python, r
from analyses.report.exports.scripts.recipe import Recipe, paragraphs
from analyses.report.exports.scripts.uncertainty import PYTHON, R, york_block
from analyses.report.family import CheckWording
from analyses.report.iterated import UNMOVED, IteratedReport
from analyses.report.least_squares import LeastSquaresReport
from analyses.report.prose.associations import association
from analyses.report.prose.labels import on_fitted_scale, predictor_names, term_label, x_label
from analyses.report.uncertainty.headline import gradient_and_intercept
from analyses.report.uncertainty.steps import known_inference, weights_step
from analyses.report.uncertainty.york_steps import york_steps
from analyses.text.digits import count, figure, p_statement, percent
from analyses.text.measured import measured

_YORK_CHECK = CheckWording(
    agreement=UNMOVED,
    pair="York's iteration and statsmodels' next step",
    ours="York's iteration",
    method="York's line has no exact answer to check against. Near its minimum it is a weighted line through the "
    "points at their likeliest x, so statsmodels fits that line to the residuals, which at a minimum moves nothing, "
    "and works out the standard errors again. Both use the same weights. They agree when six digits match, measured "
    "against the larger of a value and its standard error.",
)


class KnownErrorsReport(LeastSquaresReport):
    tests_whole_model = False
    method = "A least-squares fit of {y} on {x}, weighted by 1/σ²"

    def reading(self, confidence: float) -> tuple[str, ...]:
        fit, p = self.fit, self.fit.model.p
        assert p is not None
        if is_significant(p, confidence):
            evidence = f"Errors the size of the bars would rarely give a pattern this strong ({p_statement(p)})."
        else:
            level = f"at {percent(confidence)} confidence"
            evidence = f"Errors the size of the bars could, {level}, give a pattern this strong ({p_statement(p)})."
        # Without an intercept that test is against y = 0, which says nothing of a pattern.
        return association(fit), evidence if fit.spec.intercept else "The fit is forced through the origin."

    def apa_sentence(self, confidence: float) -> str:
        fit, model = self.fit, self.fit.model
        x = x_label(fit, fit.spec.bases[0]) if len(fit.spec.bases) == 1 else predictor_names(fit)
        degrees = count(model.df_residual, "degree")
        if fit.is_straight_line:
            results = " and ".join(f"{name.lower()} {value}" for name, value in gradient_and_intercept(fit))
        else:
            results = "; ".join(
                f"{term_label(fit, term)}, {measured(term.estimate, term.std_error)}" for term in fit.terms
            )
        return (
            f"{self.method.format(x=x, y=on_fitted_scale(fit.response))} (N = {model.n:,}), gave {results} (standard "
            f"uncertainties), with χ² = {figure(model.chi_squared, 3)} on {degrees} of freedom."
        )

    def derivation(
        self, *, route: Route, notation: Notation, confidence: float, prediction: Prediction | None
    ) -> Derivation:
        fit, names = self.fit, names_of(self.fit, confidence)
        steps = [
            *self._fitting(notation, names, prediction),
            *known_inference(fit, notation, confidence, names, prediction),
        ]
        return Derivation([finished(step, fit, prediction) for step in steps])

    def _fitting(self, notation: Notation, names: dict[str, str], prediction: Prediction | None) -> list[Step]:
        given = {"confidence": Fraction(1, 2)} | (prediction_values(self.fit, prediction) if prediction else {})
        model, *middle, rss = ModelSteps(self.fit, notation, names, given).fitting()
        note = "With weights of 1/σ², this total is χ². The normal equations give it without going through the rows."
        rss = replace(rss, title="χ², the sum that is minimised", note=note, draws_squares=False)
        return [model, weights_step(self.fit, notation), *middle, rss]


class YorkReport(IteratedReport, KnownErrorsReport):
    script_subject = "York's line as Showfit fitted it"
    method = "York's regression of {y} on {x}, allowing for the uncertainties of both"

    def _fitting(self, notation: Notation, names: dict[str, str], prediction: Prediction | None) -> list[Step]:
        return list(york_steps(self.fit, notation, names, prediction))

    def python_steps(self, recipe: Recipe) -> str:
        report = PYTHON.report.format(confidence=recipe.confidence)
        return paragraphs(python.variables(recipe), york_block(recipe, PYTHON), report)

    def r_steps(self, recipe: Recipe) -> str:
        labels = ", ".join(r.literal(term.name) for term in recipe.fit.terms)
        report = R.report.format(confidence=recipe.confidence, labels=labels)
        return paragraphs(r.variables(recipe), york_block(recipe, R), report)

    @property
    def check_wording(self) -> CheckWording:
        return _YORK_CHECK
