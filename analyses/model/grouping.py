"""Models that are fitted several times: for each level of a column, or for each of several y."""

from dataclasses import replace

from analyses.model.expressions.tree import names_in, substituted
from analyses.model.refusals import bad_option, require_columns_settled, undoing
from analyses.model.spec import ModelSpec, peeled
from analyses.model.uncertainty import Uncertainty, precision_of
from analyses.tables.table import Kind, Table
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

MAX_GROUPS = 50
MAX_COEFFICIENTS = 300  # of all the groups together
_COLUMN_LENGTH = 24


def group_in_words(spec: ModelSpec, name: str) -> str:
    """What a sentence calls a group. A bare code says nothing by itself, so it follows its column: “origin 2”."""
    is_bare = not any(map(str.isalpha, name))
    return f"{shortened(spec.by, _COLUMN_LENGTH)} {name}" if spec.by and is_bare else name


def y_columns(spec: ModelSpec) -> tuple[str, ...]:
    """Every column that is predicted, where there are several."""
    return (*names_in(spec.y), *spec.also_y)


def one_y(spec: ModelSpec, name: str) -> ModelSpec:
    """The model with this column in the place of y's."""
    y = substituted(spec.y, {names_in(spec.y)[0]: name})
    own = replace(spec, y=y, also_y=(), weights=precision_of(y) if spec.errors_are_known else spec.weights)
    return replace(own, missing_codes=tuple(pair for pair in spec.missing_codes if pair[0] in own.columns))


def as_one_y(spec: ModelSpec) -> ModelSpec:
    """The model of several y once they are stacked in the first one's column, with their uncertainties in its cells."""
    if not spec.also_y:
        return spec
    names = y_columns(spec)
    of_x = (each for each in spec.uncertainties if not set(names_in(each.of)) & set(names))
    of_y = (Uncertainty(names[0]),) if spec.errors_are_known else ()
    return replace(spec, also_y=(), uncertainties=(*of_y, *of_x))


def require_groupable(table: Table, spec: ModelSpec) -> None:
    require_columns_settled(table, spec.columns)
    if spec.by is not None and spec.also_y:
        raise bad_option("also_y", "Choose either a fit for each group or several columns to predict, but not both.")
    if spec.by in names_in(spec.y, *spec.x):
        message = f"“{shortened(spec.by or '')}” is part of the model, so it cannot also split the rows into groups."
        raise bad_option("by", message)
    if not spec.also_y:
        return
    if not isinstance(peeled(spec.y)[1], str):
        raise bad_option("also_y", "To predict several columns, y must be a column too, and not a calculation.")
    for name in y_columns(spec):
        if table[name].info.kind is not Kind.NUMBER:
            message = f"Several columns can be predicted only if all hold numbers, and “{shortened(name)}” does not."
            raise bad_option("also_y", message)
    _require_same_model_for_each_y(spec)


def _require_same_model_for_each_y(spec: ModelSpec) -> None:
    """Refuses weights or an x worked out from one of several y. The others could be meant to use it, or themselves."""
    weight_columns = () if spec.errors_are_known else spec.weight_columns
    for field, part, columns in (("weights", "the weights", weight_columns), ("x", "a predictor", spec.x_columns)):
        if shared := [name for name in y_columns(spec) if name in columns]:
            message = (
                f"“{shortened(shared[0])}” is one of several columns to predict, so it cannot also be part of {part}, "
                "which they all share. Fit each column by itself."
            )
            raise Refusal("bad_option", message, field=field, options=(*undoing("also_y"), *undoing(field)))
