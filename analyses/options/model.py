"""The options that describe a model, and how a request edits one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from analyses.fitting.result import Fit
from analyses.model.choices import Choices, Reciprocal
from analyses.model.expressions.parsing import tree_over
from analyses.model.expressions.tree import Tree, call, names_in
from analyses.model.expressions.writing import typed_interaction
from analyses.model.spec import MAX_DEGREE, MAX_EXCLUDED, MAX_TERMS, Transform, assignment
from analyses.model.uncertainty import Uncertainty
from analyses.options import exclusions, grouping, offers, rows, uncertainty, weights
from analyses.options.controls import Control, Menu, TickBox
from analyses.options.curves import CURVE_OPTIONS, with_predictors_of_equation, without_another_shape
from analyses.options.declaration import (
    Columns,
    RequestOption,
    by_name,
    column_name,
    fields_of,
    tree_written,
    true_or_false,
    values_sent,
    whole_number,
    with_values,
)
from analyses.options.fields import Fields, one, one_line
from analyses.options.interactions import interaction
from analyses.text.notices import Refusal
from analyses.text.wording import MAX_TITLE_LENGTH

MAX_FILTER_VALUES = 1000
MAX_COLUMN_SETTINGS = 500
MAX_UNCERTAINTIES = 60
_ONE_OF_THE_TRANSFORMS = f"one of {', '.join(Transform)}"
_BLANK = Choices()


def _expression(text: str, name: str, columns: Columns) -> Tree:
    return tree_over(columns, text, name)


def _transform(text: str, name: str, columns: Columns) -> Transform:
    try:
        return Transform(text.strip().lower())
    except ValueError:
        raise Refusal("bad_option", f"“{name}” is {_ONE_OF_THE_TRANSFORMS}, not “{text}”.", field=name) from None


_OF_CHOICES = (
    RequestOption(
        "y",
        "The response: a column's name, #2 for the second column, or an expression such as T^2. Guessed when absent.",
        _expression,
        tree_written,
    ),
    RequestOption(
        "x",
        "A predictor, written as y is; repeat for several. Guessed when absent.",
        _expression,
        tree_written,
        most=MAX_TERMS,
    ),
    RequestOption(
        "interact",
        "An interaction: two or three of x, joined by colons.",
        interaction,
        typed_interaction,
        most=MAX_TERMS,
        phrase="with {}",
        attribute="interactions",
    ),
    RequestOption(
        "degree",
        f"1 to {MAX_DEGREE}, with one x.",
        whole_number,
        control=offers.shapes,
        phrase="degree {}",
    ),
    *CURVE_OPTIONS,
    RequestOption(
        "intercept",
        "false fits through the origin.",
        true_or_false,
        control=TickBox("Go through the origin", sends="false"),
        phrase="through the origin",
    ),
    RequestOption(
        "x_transform", f"For x, {_ONE_OF_THE_TRANSFORMS}.", _transform, control=offers.x_transforms, phrase="{} of x"
    ),
    RequestOption(
        "y_transform",
        f"For y, {_ONE_OF_THE_TRANSFORMS}.",
        _transform,
        control=Menu("Transform y", offers.TRANSFORMS),
        phrase="{} of y",
    ),
    RequestOption(
        "weights",
        "A column, an expression, 1/x or 1/x^2.",
        weights.read,
        weights.written,
        control=weights.offer,
        phrase="weighted by {}",
    ),
    RequestOption(
        "uncertainty",
        "A column's standard uncertainty: T=sigma_T, T=0.02, T=1% or a formula. A cell such as 2.1 ± 0.1 has its own.",
        uncertainty.read,
        Uncertainty.as_typed,
        most=MAX_UNCERTAINTIES,
        adds=True,
        phrase="uncertainty {}",
        attribute="uncertainties",
        put=uncertainty.with_uncertainties,
    ),
    RequestOption(
        "weight_by_uncertainty", "false only draws the error bars.", true_or_false, phrase="error bars only drawn"
    ),
    RequestOption(
        "robust",
        "true for HC3 standard errors.",
        true_or_false,
        control=TickBox("Robust (HC3) standard errors"),
        phrase="robust errors",
    ),
    RequestOption(
        "exclude",
        "A data row's number, from 1, or a range such as 3-5. A reason of its own may follow in brackets.",
        exclusions.row_run,
        lambda run, _: exclusions.run_text(run),
        most=MAX_EXCLUDED,
        adds=True,
        phrase="without row {}",
        get=exclusions.runs_of,
        put=exclusions.with_excluded,
    ),
    RequestOption(
        "exclude_reason",
        "Why the rows in this request's `exclude` are left out; everyone with the link sees it.",
        lambda text, name, _: one_line(text, name, exclusions.MAX_REASON_LENGTH),
        phrase="“{}”",
        get=exclusions.reason_of_all,
        put=exclusions.with_reason,
    ),
    RequestOption(
        "filter",
        "column=low..high keeps a range (either end may be empty); column=level keeps a category.",
        rows.single_filter,
        lambda single, _: single.as_typed[0],
        most=MAX_FILTER_VALUES,
        adds=True,
        phrase="only {}",
        get=rows.single_filters,
        put=rows.with_filters,
    ),
    RequestOption(
        "missing",
        "column=value: a code, such as -999, that stands for a missing value.",
        rows.missing_code,
        lambda pair, _: f"{pair[0]}={pair[1]!r}",
        most=MAX_COLUMN_SETTINGS,
        adds=True,
        phrase="{} as missing",
        attribute="missing_codes",
    ),
    RequestOption(
        "categorical",
        "A number column to treat as categories.",
        column_name,
        most=MAX_COLUMN_SETTINGS,
        control=offers.categories,
        phrase="{} as categories",
    ),
    RequestOption(
        "baseline",
        "column=level: the category that the others are compared with.",
        rows.column_and_value,
        lambda pair, _: assignment(*pair),
        most=MAX_COLUMN_SETTINGS,
        control=offers.baselines,
        phrase="baseline {}",
        attribute="baselines",
    ),
    *grouping.GROUPING_OPTIONS,
)
MODEL_FIELDS = by_name(
    *_OF_CHOICES,
    RequestOption("weights_are", "weights confirms that a column named like an uncertainty really holds weights."),
    RequestOption("like", "An analysis's id: its model, on this data, with columns matched by name."),
    RequestOption("title", "Defaults to “y against x”."),
    RequestOption(
        "publish",
        "A private-looking column that the link may show, or * for any. Only the pages ask for it.",
        most=MAX_COLUMN_SETTINGS,
        adds=True,
    ),
)


def title_from(fields: Fields) -> str:
    return one_line(one(fields, "title") or "", "title", MAX_TITLE_LENGTH)


def edited_choices(present: Choices, fields: Fields, columns: Columns) -> Choices:
    """The present choices, edited by a request. A new analysis starts from `Choices()`."""
    fields = grouping.with_further_y_apart(fields)
    values = exclusions.reason_with_its_rows(values_sent(_OF_CHOICES, fields, columns, _BLANK))
    if present.y is not None:
        values |= _swapped(present, values)
    kept = _without_outdated(without_another_shape(present, values, fields), values)
    edited = with_values(_OF_CHOICES, kept, values, fields)
    if "equation" in values or edited.equation != present.equation:
        edited = with_predictors_of_equation(edited, columns)
    return grouping.without_clashes(present, edited)


def fields_of_choices(choices: Choices, columns: Columns) -> dict[str, list[str]]:
    """The request that makes these choices from nothing, in a table with these columns."""
    return fields_of(_OF_CHOICES, choices, _BLANK, columns)


def controls_for(fit: Fit, columns: Columns) -> Iterator[Control]:
    """The controls of the form of options, each set as the fit has it."""
    for option in _OF_CHOICES:
        if option.control is None:
            continue
        present = tuple(option.texts_in(fit.choices, _BLANK, columns))
        for control in [option.control] if isinstance(option.control, Control) else option.control(fit, columns):
            yield replace(control, name=option.name, chosen=control.chosen or present)


def _swapped(present: Choices, values: dict[str, Any]) -> dict[str, Any]:
    """What else changes when the same column is chosen on both sides, which means "the other way round"."""
    y, x = values.get("y"), values.get("x", ())
    if y not in x:
        return {}
    if y != present.y:
        return {"x": tuple(dict.fromkeys(present.y if tree == y else tree for tree in x))}
    return {"y": next((tree for tree in present.x if tree not in x), None)}


def _without_outdated(present: Choices, values: dict[str, Any]) -> Choices:
    """The choices, less those that were made for a y or an x that is being replaced."""
    if values.get("y") not in (None, present.y):
        present = replace(present, y_transform=None)
    if (x := values.get("x")) and x != present.x:
        is_of_another = isinstance(present.weights, Reciprocal) and names_in(*x) != names_in(*present.x)
        kept_weights = None if is_of_another else present.weights
        # A predictor may come back with its transform written out.
        transform = present.x_transform
        written = {tree: call(transform.value, tree) for tree in present.x if transform and tree not in x}
        renamed = (tuple(written.get(tree, tree) for tree in members) for members in present.interactions)
        interactions = tuple(members for members in renamed if set(members) <= set(x))
        present = replace(present, x_transform=None, degree=1, weights=kept_weights, interactions=interactions)
    return present
