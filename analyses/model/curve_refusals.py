"""Why a curve makes no sense as it is asked for, whatever the rows hold."""

from analyses.model.curves import CURVES, MAX_PARAMETERS
from analyses.model.refusals import bad_option
from analyses.model.spec import ModelSpec
from analyses.tables.table import Kind, Table
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed_in_quotes


def require_sensible_curve(table: Table, spec: ModelSpec) -> None:
    field = "curve" if spec.curve else "equation"
    if spec.curve and len(spec.x) != 1:
        message = f"A {CURVES[spec.curve].label} curve has one x. Choose one, or write an equation that uses them all."
        raise bad_option(field, message)
    for name in spec.x_columns:
        if spec.kind_of(table[name].info) is Kind.TEXT:
            raise bad_option(field, f"A curve needs numbers or dates, and “{name}” holds categories.")
    for is_asked, name, what in (
        (not spec.intercept, "intercept", "be forced through the origin. Write an equation that passes through it"),
        (spec.robust, "robust", "have robust standard errors. Weights can allow for an uneven spread"),
        (spec.interactions, "interact", "have interactions. Write the product in an equation"),
    ):
        if is_asked:
            way_on = Option("Fit the curve without that", ((name, ""),))
            raise Refusal("bad_option", f"A curve cannot {what}.", field=name, options=(way_on,))
    parameters = spec.formula.parameters
    if not parameters:
        raise bad_option(field, "This equation has nothing to fit. Put a letter for each unknown, as in a*exp(k*x).")
    if len(parameters) > MAX_PARAMETERS:
        raise bad_option(field, f"An equation can have {MAX_PARAMETERS} parameters, and this has {len(parameters)}.")
    started = [name for name, _ in spec.start]
    for name in started:
        if name not in parameters:
            raise bad_option("start", f"“{name}” is not a parameter. They are {listed_in_quotes(parameters)}.")
        if started.count(name) > 1:
            raise bad_option("start", f"“{name}” has two starting values. Give it one.")
