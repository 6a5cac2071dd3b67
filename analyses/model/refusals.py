"""Why a model makes no sense for a table, whatever its rows hold."""

from collections.abc import Iterable

from analyses.model.expressions.tree import Call, Tree, names_in
from analyses.model.expressions.writing import name_of
from analyses.model.spec import ModelSpec, peeled
from analyses.tables import require_settled, why_not_numbers
from analyses.tables.table import Kind, Table
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed_in_quotes

_UNDO = {
    "degree": "Fit a straight line",
    "interact": "Fit without interactions",
    "curve": "Fit a straight line",
    "equation": "Fit a straight line",
    "start": "Let Showfit find the starting values",
    "weights": "Fit without weights",
    "x_transform": "Do not transform x",
    "y_transform": "Do not transform y",
    "uncertainty": "Remove the uncertainties",
    "robust": "Use ordinary standard errors",
    "exclude": "Exclude no rows",
    "filter": "Remove the filters",
    "baseline": "Use the first category as the baseline",
    "by": "Fit all the rows together",
    "also_y": "Predict only one column",
    "categorical": "Treat it as a number",
}


def undoing(field: str) -> tuple[Option, ...]:
    """The way to clear a request field, if it is one that a model can do without."""
    return (Option(_UNDO[field], ((field, ""),)),) if field in _UNDO else ()


def bad_option(field: str, message: str) -> Refusal:
    return Refusal("bad_option", message, field=field, options=undoing(field))


def require_columns_settled(table: Table, names: Iterable[str]) -> None:
    for name in names:
        require_settled(table[name])


def require_sensible(table: Table, spec: ModelSpec) -> None:
    """Refuses what can be refused before any row is looked at."""
    require_columns_settled(table, spec.columns)
    if not spec.x:
        raise bad_option("x", "Choose at least one column to predict from.")
    y = peeled(spec.y)[1]
    is_of_one_column = len(names_in(y)) <= 1
    if any(tree == y or (is_of_one_column and names_in(tree) == names_in(y)) for tree in spec.x):
        message = f"“{name_of(y)}” cannot be predicted from itself. Choose another column for x or for y."
        raise bad_option("x", message)
    if twice := [tree for tree in spec.x if spec.x.count(tree) > 1]:
        raise bad_option("x", f"“{name_of(peeled(twice[0])[1])}” is chosen twice as a predictor. Choose it once.")
    _require_numbers_in_y(table, spec)
    for name in spec.weight_columns:
        if table[name].info.kind is not Kind.NUMBER:
            raise _not_numbers(table, name, "weights", f"Weights must be numbers, and “{name}” is not a number column.")
    require_calculable(table, spec, spec.y, "y")
    for tree in spec.x:
        require_calculable(table, spec, tree, "x")
    if spec.weights is not None:
        require_calculable(table, spec, spec.weights, "weights")
    _require_interactions_of_x(spec)


def _require_numbers_in_y(table: Table, spec: ModelSpec) -> None:
    for name in names_in(spec.y):
        if table[name].info.kind is Kind.TEXT:
            message = f"“{name}” holds text, and only numbers can be predicted. Choose another column for y."
            raise _not_numbers(table, name, "y", message)
        if table[name].info.kind is Kind.DATE and spec.y != name:
            field = "y_transform" if peeled(spec.y)[1] == name else "y"
            raise bad_option(field, f"“{name}” holds dates, which cannot be transformed.")


def require_calculable(table: Table, spec: ModelSpec, tree: Tree, field: str) -> None:
    names = names_in(tree)
    if not names:
        raise bad_option(field, f"“{name_of(tree)}” uses no column, so it is the same in every row.")
    for name in names if isinstance(tree, Call) else ():
        kind = spec.kind_of(table[name].info)
        if kind is Kind.TEXT:
            message = f"“{name_of(tree)}” cannot be worked out, since “{name}” holds categories."
            raise _not_numbers(table, name, field, message)
        if kind is Kind.DATE and len(names) > 1:  # Each date is counted from its own earliest value.
            raise bad_option(field, f"“{name}” holds dates, which cannot be combined with another column.")


def _require_interactions_of_x(spec: ModelSpec) -> None:
    seen = set()
    for members in spec.interactions:
        name, distinct = ":".join(map(name_of, members)), frozenset(members)
        if len(distinct) < max(2, len(members)):
            raise bad_option("interact", f"“{name}” must join different predictors. For a square, add x^2 as an x.")
        if absent := [name_of(tree) for tree in members if tree not in spec.x]:
            message = f"“{name}” must join predictors of this model. Add {listed_in_quotes(absent)} as an x too."
            raise bad_option("interact", message)
        if distinct in seen:
            raise bad_option("interact", f"“{name}” is chosen twice. Choose it once.")
        seen.add(distinct)


def _not_numbers(table: Table, name: str, field: str, message: str) -> Refusal:
    why, ways_on = why_not_numbers([table[name]])
    return Refusal("bad_option", f"{message} {why}".strip(), field=field, options=(*undoing(field), *ways_on))
