"""Whether a column of other rows is on the scale of a fit's predictor. Alone, a short list often cannot show it."""

from analyses.fitting.result import Variable
from analyses.tables import TIME_OF_DAY, Column
from analyses.tables.cells.ambiguity import thousands_question
from analyses.tables.cells.durations import is_duration, parts_question
from analyses.tables.headings import unit_named_in, units_differ
from analyses.tables.lookup import require_answered, unit_of_column
from analyses.text.notices import Refusal


def require_same_scale(variable: Variable, column: Column, *, is_mark_given: bool) -> None:
    """Refuses another unit, and asks about cells that the fit's own data shows could be meant another way."""
    ours, theirs = variable.unit or unit_named_in(variable.name), unit_of_column(column.info)
    if variable.kind == column.info.kind == "date":
        if (ours == TIME_OF_DAY) != (theirs == TIME_OF_DAY):
            raise _other_unit(variable, f"is in {ours or 'dates'}", theirs or "dates")
    elif units_differ(ours, theirs):
        raise _other_unit(variable, f"is in {ours}", theirs)
    elif is_duration(column.info) and theirs and not ours:
        raise _other_unit(variable, "has no unit", theirs)
    elif is_duration(column.info) and ours and not theirs:
        require_answered(parts_question(column.info.name))
    elif variable.kind == "number" and column.typed is not None and not is_mark_given:
        require_answered(thousands_question(column.info.name, column.typed.drop_null().to_pylist(), variable.reach))


def _other_unit(variable: Variable, ours: str, theirs: str | None) -> Refusal:
    message = f"“{variable.name}” {ours} in the fit, but is in {theirs} here. Give it as the fit has it."
    return Refusal("other_unit", message, field="file")
