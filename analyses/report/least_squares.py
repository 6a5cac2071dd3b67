"""What a least-squares fit says of itself."""

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.prediction import Prediction
from analyses.report.curves.other_way import from_a_line
from analyses.report.derivation import derive
from analyses.report.derivation.steps import Derivation
from analyses.report.exports.scripts import Recipe, python, python_script, r, r_script
from analyses.report.family import CheckWording, Report
from analyses.report.prose import apa, equations, sentences
from analyses.tables.table import Table
from analyses.text.notices import Note


class LeastSquaresReport(Report):
    tests_whole_model = True

    def equation(self, *, whole: bool = False, slope_first: bool = False) -> str:
        return equations.equation(self.fit, whole=whole, slope_first=slope_first)

    def equation_in_original_units(self, *, slope_first: bool = False) -> str | None:
        return equations.equation_in_original_units(self.fit, slope_first=slope_first)

    def reading(self, confidence: float) -> tuple[str, ...]:
        return sentences.reading(self.fit, confidence)

    def apa_sentence(self, confidence: float) -> str:
        return apa.apa_sentence(self.fit, confidence)

    @property
    def other_way(self) -> Note | None:
        return from_a_line(self.fit)

    def derivation(
        self, *, route: Route, notation: Notation, confidence: float, prediction: Prediction | None
    ) -> Derivation:
        return derive(self.fit, route=route, notation=notation, confidence=confidence, prediction=prediction)

    def python_script(self, table: Table, confidence: float) -> str:
        return python_script(Recipe.of(table, self.fit, confidence))

    def r_script(self, table: Table, confidence: float) -> str:
        return r_script(Recipe.of(table, self.fit, confidence))

    def python_head(self, recipe: Recipe) -> str:
        return python.head(recipe)

    def python_steps(self, recipe: Recipe) -> str:
        return python.steps(recipe)

    def r_steps(self, recipe: Recipe) -> str:
        return r.steps(recipe)

    @property
    def check_wording(self) -> CheckWording:
        rounded = "" if self.fit.sums.exact else ", bar the very smallest values of a column, which were rounded"
        return CheckWording(
            agreement="two independent calculations agree",
            pair="statsmodels and the by-hand calculation",
            ours="By hand",
            method="statsmodels works in floating point. The by-hand path shares no code with it and works in exact "
            f"fractions from the numbers as typed{rounded}; its figures are the ones reported. They agree when six "
            "digits match, measured against the larger of a value and its natural scale in the data.",
        )
