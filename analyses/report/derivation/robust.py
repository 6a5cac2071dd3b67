"""The steps of a model whose standard errors are HC3."""

from typing import Any

from analyses.report.derivation.common import heading
from analyses.report.derivation.model import ModelSteps
from analyses.report.derivation.steps import Line, Step
from analyses.report.maths import letter
from analyses.report.typesetting import added, beside, negative, numeral, over, raised, related, rooted, sigma
from analyses.text.digits import as_typed, figure

_RESIDUAL, _LEVERAGE, _PULL = letter("e", "i"), letter("h", "i"), letter("a", "ji")
_HC3 = rooted(sigma(raised(over(beside(_PULL, _RESIDUAL), added([numeral(1), negative(_LEVERAGE)])), numeral(2))))
_LEGEND = (
    (_RESIDUAL, "a row's residual"),
    (_LEVERAGE, "its leverage"),
    (_PULL, "how much the coefficient changes for 1 more of that row's y"),
)


class RobustSteps(ModelSteps):
    covariance = "robust covariance matrix"

    def stated_values(self) -> dict[str, Any]:
        errors = [as_typed(term.std_error) for term in self.fit.terms if term.std_error is not None]
        return super().stated_values() | {"std_error": errors if len(errors) == len(self.fit.terms) else None}

    def step_notes(self) -> dict[str, str]:
        if self.fit.model.f is None:
            return super().step_notes()
        wald = figure(self.fit.model.f)
        note = f"This F assumes an equal spread. The robust Wald F, which the results give, is {wald}."
        return super().step_notes() | {"f": note}

    def errors_step(self) -> Step:
        title, why = heading("robust", self.names)
        working = self.working
        if working.values["std_error"] is None:
            reason = self.fit.undefined.get("p") or working.why_undefined("std_error")
            return Step("robust", title, "none exist", why, note=reason)
        line = Line(working.words("std_error"), working.symbol("std_error"), (related("=", _HC3),))
        return Step("robust", title, "HC3", why, (line,), _LEGEND, working.table(["std_error"], {}), 1)

    def within_a_line(self, line: list[Step]) -> list[Step]:
        """The line's own steps stop where they would bring in the ordinary standard error."""
        ordinary_error = [step.key for step in line].index("se")
        self.working.written.update(("ss_residual", "prediction"))
        return [*super().within_a_line(line[:ordinary_error]), *self.inference()]
