"""Why a model cannot be fitted, in words, with a way forward where there is one."""

from collections.abc import Sequence

from analyses.fitting.arrays import Floats, Mask, Positions
from analyses.fitting.result import LeftOut, Variable
from analyses.fitting.terms import Slot
from analyses.model.spec import MAX_DEGREE, RECIPROCAL_WEIGHTS, ModelSpec
from analyses.tables import require_settled
from analyses.tables.table import Kind, Table
from analyses.text.digits import count, figure_in_full, number_text
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed, rows_named

_MOST_ROWS_TO_EXCLUDE = 10
_MOST_REMOVALS_OFFERED = 3
_UNDO = {
    "degree": "Fit a straight line",
    "weights": "Fit without weights",
    "x_transform": "Do not transform x",
    "y_transform": "Do not transform y",
    "robust": "Use ordinary standard errors",
    "exclude": "Exclude no rows",
    "filter": "Remove the filters",
    "baseline": "Use the first category as the baseline",
    "categorical": "Treat it as a number",
}


def undo(field: str) -> Option:
    return Option(_UNDO[field], ((field, ""),))


def bad_option(field: str, message: str) -> Refusal:
    return Refusal("bad_option", message, field=field, options=(undo(field),) if field in _UNDO else ())


def require_sensible(table: Table, spec: ModelSpec) -> None:
    """What can be refused before any row is looked at."""
    for name in spec.columns:
        require_settled(table[name])
    if not spec.x:
        raise bad_option("x", "Choose at least one column to predict from.")
    if spec.y in spec.x:
        raise bad_option("x", f"“{spec.y}” cannot be predicted from itself. Choose another column for x or for y.")
    if twice := [name for name in spec.x if spec.x.count(name) > 1]:
        raise bad_option("x", f"“{twice[0]}” is chosen twice as a predictor. Choose it once.")
    if table[spec.y].info.kind is Kind.TEXT:
        raise bad_option("y", f"“{spec.y}” holds text, and only numbers can be predicted. Choose another column for y.")
    if spec.y_transform and table[spec.y].info.kind is Kind.DATE:
        raise bad_option("y_transform", f"“{spec.y}” holds dates, which cannot be transformed.")
    if spec.weight_column and table[spec.weight_column].info.kind is not Kind.NUMBER:
        raise bad_option("weights", f"Weights must be numbers, and “{spec.weights}” is not a number column.")
    kinds = [Kind.TEXT if name in spec.categorical else table[name].info.kind for name in spec.x]
    if not 1 <= spec.degree <= MAX_DEGREE:
        raise bad_option("degree", f"The degree must be from 1 to {MAX_DEGREE}, not {spec.degree}.")
    if spec.degree > 1 and kinds not in ([Kind.NUMBER], [Kind.DATE]):
        raise bad_option("degree", "A polynomial needs exactly one x, which holds numbers or dates.")
    if spec.weights in RECIPROCAL_WEIGHTS and kinds != [Kind.NUMBER]:
        raise bad_option("weights", f"Weights of {spec.weights} need exactly one x, which holds numbers.")
    if spec.x_transform and Kind.NUMBER not in kinds:
        raise bad_option("x_transform", "Only numbers can be transformed, and no x here is a number.")


def unusable_values(code: str, field: str, need: str, name: str, values: Floats, bad: Mask, rows: Positions) -> Refusal:
    """Names the rows and offers to leave them out: one by one if they are few, else by a rule."""
    numbers, shown = rows[bad], values[bad]
    which = "this row" if len(numbers) == 1 else f"these {len(numbers):,} rows"
    in_general = "0 or less" if shown.max() == 0 else "negative"
    what = figure_in_full(shown[0]) if (shown == shown[0]).all() else in_general
    message = f"{need}, but “{name}” is {what} in {rows_named(numbers)}."
    if bad.all():
        return Refusal(code, f"{message} No row is left to fit.", field=field, options=(undo(field),))
    if len(numbers) <= _MOST_ROWS_TO_EXCLUDE:
        fields = tuple(("exclude", str(number)) for number in numbers)
    elif (lowest := values[~bad].min()) > shown.max():
        fields = (("filter", f"{name}={number_text(lowest)}.."),)
    else:
        fields = (("missing", f"{name}={number_text(shown[0])}"),)
    options = (Option(f"Leave out {which}", fields), undo(field))
    return Refusal(code, f"{message} Leave out {which}, or change the model.", field=field, options=options)


def too_few_rows(spec: ModelSpec, used: int, needed: int, left_out: Sequence[LeftOut]) -> Refusal:
    there = {0: "there are none", 1: "there is only 1"}.get(used, f"there are only {used}")
    reasons = [f" {count(group.count, 'row').capitalize()} left out because {group.reason}." for group in left_out[:3]]
    remedy = "Add more rows." if needed == 2 else "Add more rows, or use fewer terms."
    asked = {"filter": spec.filters, "exclude": spec.exclude, "degree": spec.degree > 1 and used > 1}
    return Refusal(
        "too_few_rows",
        f"This model needs at least {needed} complete rows, and {there}.{''.join(reasons)} {remedy}",
        options=tuple(undo(field) for field, present in asked.items() if present),
    )


def constant(spec: ModelSpec, name: str) -> Refusal:
    return Refusal(
        "constant_x",
        f"“{name}” is the same in every row used. A predictor has to vary before it can have a slope, "
        "so choose another column or add rows where it differs.",
        field="x",
        options=(_without(spec, name),) if len(spec.x) > 1 else (),
    )


def collinear(spec: ModelSpec, predictors: Sequence[Variable], slots: Sequence[Slot], *, exactly: bool) -> Refusal:
    """`slots` are the terms that depend on one another."""
    names = list(dict.fromkeys(predictors[slot.predictor].name for slot in slots if slot.predictor is not None))
    if degree := slots[-1].power - 1:
        return Refusal(
            "too_few_x_values",
            f"“{names[0]}” takes too few different values for a polynomial of degree {spec.degree}. "
            f"The highest degree that they can determine is {degree}.",
            field="degree",
            options=(Option(f"Fit degree {degree}", (("degree", str(degree)),)),),
        )
    *others, last = (f"“{name}”" for name in names)
    if not others:
        return constant(spec, names[0])
    return Refusal(
        "collinear",
        f"{listed([*others, last])} are collinear: {last}{_level_of(slots[-1], predictors)} follows "
        f"{'exactly' if exactly else 'to within rounding'} from {listed(others)}, so their effects "
        "cannot be told apart. Remove one of them.",
        field="x",
        options=tuple(_without(spec, name) for name in names[::-1][:_MOST_REMOVALS_OFFERED]),
    )


def full_leverage(rows: Positions) -> Refusal:
    return Refusal(
        "full_leverage",
        f"Robust (HC3) errors do not exist for this data. The fit is forced through {rows_named(rows)}, "
        "whatever y is there (as when a category has one row), so its scatter cannot be measured.",
        field="robust",
        options=(undo("robust"),),
    )


def too_wide_a_range() -> Refusal:
    return Refusal(
        "out_of_range",
        "A column spans so many orders of magnitude that this model cannot be worked out reliably. "
        "Take its logarithm, keep part of its range with a filter, or use fewer terms.",
        field="x",
    )


def _level_of(slot: Slot, predictors: Sequence[Variable]) -> str:
    if slot.predictor is None or slot.level is None:
        return ""
    return f" being “{predictors[slot.predictor].levels[slot.level]}”"


def _without(spec: ModelSpec, name: str) -> Option:
    return Option(f"Remove {name}", tuple(("x", kept) for kept in spec.x if kept != name))
