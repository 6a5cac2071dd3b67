"""What the results page shows of a fit for each group."""

from typing import Any

from analyses.fitting.result import Fit
from analyses.report.families import report_of
from analyses.report.groups import prose
from analyses.report.groups.report import GroupsReport
from analyses.web.looking import View

_MOST_EQUATIONS_SHOWN = 5


def groups_context(fit: Fit, view: View) -> dict[str, Any]:
    if not fit.groups:
        return {"to_separate": prose.separate_fits(fit)}
    equations = GroupsReport(fit, report_of).equations()
    shown = equations if len(equations) <= _MOST_EQUATIONS_SHOWN else equations[: _MOST_EQUATIONS_SHOWN - 2]
    return {
        "group_equations": shown,
        "more_groups": len(equations) - len(shown),
        "groups_table": prose.table_of(fit, view.confidence, view.confidence_percent),
        "ungroupings": prose.other_models(fit),
    }
