"""Why a model's uncertainties make no sense for a table, whatever its rows hold."""

from analyses.model.expressions.tree import names_in
from analyses.model.grouping import one_y, y_columns
from analyses.model.refusals import bad_option, require_columns_settled, undoing
from analyses.model.spec import ModelSpec
from analyses.model.uncertainty import ORDINARY_FIT
from analyses.tables.table import Kind, Table
from analyses.text.notices import Refusal
from analyses.text.wording import shortened


def require_sensible_uncertainties(table: Table, spec: ModelSpec) -> None:
    require_columns_settled(table, spec.columns)
    for each in spec.uncertainties:
        for name in (*names_in(each.of), *each.size_columns) if each.size != 0 else ():
            if spec.kind_of(table[name].info) is not Kind.NUMBER:
                message = (
                    f"Only numbers can have or give an uncertainty, and “{shortened(name)}” is not a number column."
                )
                raise bad_option("uncertainty", message)
    if spec.errors_are_known and spec.robust:
        message = "Robust errors come from the scatter, so they cannot be used with errors from known uncertainties."
        raise Refusal("bad_option", message, field="robust", options=(*undoing("robust"), ORDINARY_FIT))
    if spec.also_y and spec.weight_by_uncertainty and (spec.weights is None or spec.errors_are_known):
        exact = [name for name in y_columns(spec) if not spec.is_uncertain(one_y(spec, name).y)]
        if 0 < len(exact) < len(y_columns(spec)):
            message = (
                f"“{shortened(exact[0])}” has no uncertainty, but another column that is predicted has. Give all one."
            )
            raise Refusal("bad_option", message, field="uncertainty", options=(ORDINARY_FIT,))
