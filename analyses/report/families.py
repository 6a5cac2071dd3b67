"""Every family's report, under the name that `ModelSpec.family` gives."""

from analyses.fitting.result import Fit
from analyses.report.curves.report import CurveReport
from analyses.report.family import Report
from analyses.report.groups.report import GroupsReport
from analyses.report.least_squares import LeastSquaresReport
from analyses.report.uncertainty.reports import KnownErrorsReport, YorkReport

_REPORTS: dict[str, type[Report]] = {
    "least_squares": LeastSquaresReport,
    "known_errors": KnownErrorsReport,
    "york": YorkReport,
    "curve": CurveReport,
}


def report_of(fit: Fit) -> Report:
    return GroupsReport(fit, report_of) if fit.groups else _REPORTS[fit.spec.family](fit)
