"""The report of a fit for each group, which puts its members' reports together."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from analyses.by_hand.notation import Notation, Route
from analyses.fitting.prediction import Prediction
from analyses.fitting.result import Fit
from analyses.report.derivation.steps import Derivation
from analyses.report.family import CheckWording, Report
from analyses.report.groups import prose, scripts
from analyses.report.groups.steps import comparing_steps
from analyses.report.prose.equations import SHORT_LENGTH
from analyses.tables.table import Table
from analyses.text.digits import count


@dataclass(frozen=True)
class GroupsReport(Report):
    report_of: Callable[[Fit], Report]

    @property
    def coefficient_noun(self) -> str:  # type: ignore[override]
        return self.members[0].coefficient_noun

    @property
    def members(self) -> list[Report]:
        return [self.report_of(group.fit) for group in self.fit.groups]

    def equations(self, **form: bool) -> list[str]:
        """Each group's equation, after its name. The equations of several y name themselves."""
        names = [f"{prose.name_of_group(self.fit, group)}: " if self.fit.spec.by else "" for group in self.fit.groups]
        return [name + member.equation(**form) for name, member in zip(names, self.members, strict=True)]

    def equation(self, *, whole: bool = False, slope_first: bool = False) -> str:
        shown = equations = self.equations(whole=whole, slope_first=slope_first)
        while not whole and len(shown) > 1 and len("; ".join(shown)) > SHORT_LENGTH:
            shown = shown[:-1]
        more = [f"… ({count(len(equations) - len(shown), 'more group')})"] if len(shown) < len(equations) else []
        return "; ".join([*shown, *more])

    def reading(self, confidence: float) -> tuple[str, ...]:
        return prose.reading(self.fit, confidence)

    def apa_sentence(self, confidence: float) -> str:
        return prose.apa_sentence(self.fit, confidence)

    def derivation(
        self, *, route: Route, notation: Notation, confidence: float, prediction: Prediction | None
    ) -> Derivation:
        """The steps of the group that is predicted for, and then the test."""
        member = self.members[int(prediction.x[-1]) if prediction else 0]
        prediction = prediction and replace(prediction, x=prediction.x[:-1])
        own = member.derivation(route=route, notation=notation, confidence=confidence, prediction=prediction)
        steps = (replace(step, draws_squares=False) for step in own.steps)
        return Derivation([*steps, *comparing_steps(self.fit, notation)])

    def python_script(self, table: Table, confidence: float) -> str:
        return scripts.python_script(table, self.fit, confidence, self.report_of)

    def r_script(self, table: Table, confidence: float) -> str:
        return scripts.r_script(table, self.fit, confidence, self.report_of)

    @property
    def check_wording(self) -> CheckWording:
        own = self.members[0].check_wording
        return replace(own, method=f"Each group's fit is checked by itself. {own.method}")
