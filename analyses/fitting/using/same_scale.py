"""Whether a column of other rows is on the scale of a fit's predictor. Alone, a short list often cannot show it."""

from analyses.fitting.result import Variable
from analyses.tables import TIME_OF_DAY, Column, Table
from analyses.tables.cells.ambiguity import thousands_question
from analyses.tables.cells.durations import is_duration, parts_question
from analyses.tables.lookup import require_answered
from analyses.tables.units import Labelled, differing_units, unit_key
from analyses.text.notices import Refusal

_IN_SIXTIETHS = (unit_key("min"), unit_key("h"))  # In either, 2:30 is 2.5.


def require_same_scale(variable: Variable, table: Table, name: str, *, is_mark_given: bool) -> None:
    """Refuses another unit, and asks about cells that the fit's own data shows could be meant another way."""
    column, fitted = table[name], Labelled(variable.name, variable.unit)
    if variable.kind == column.info.kind == "date":
        if (variable.unit == TIME_OF_DAY) != (column.info.unit == TIME_OF_DAY):
            raise _other_unit(variable, f"is in {variable.unit or 'dates'}", column.info.unit or "dates")
    elif units := differing_units(fitted, Labelled(name, column.info.unit)):
        raise _other_unit(variable, f"is in {units[0]}", units[1])
    elif is_duration(column.info):
        ours, theirs = fitted.unit_like("s"), column.info.unit
        if theirs and not ours:
            raise _other_unit(variable, "has no unit", theirs)
        if ours and not theirs and unit_key(ours) not in _IN_SIXTIETHS:
            require_answered(parts_question(name))
    elif variable.kind == "number" and not is_mark_given:
        beside = (cell for each in table.columns for cell in _typed(each))
        require_answered(thousands_question(name, _typed(column), variable.reach, beside))


def _typed(column: Column) -> list[str]:
    return [] if column.typed is None else column.typed.drop_null().to_pylist()


def _other_unit(variable: Variable, ours: str, theirs: str) -> Refusal:
    message = f"“{variable.name}” {ours} in the fit, but is in {theirs} here. Give it as the fit has it."
    return Refusal("other_unit", message, field="file")
