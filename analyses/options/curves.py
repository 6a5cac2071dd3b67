"""The options that ask for a curve, and how they bear on the other choices."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from analyses.model.choices import Choices
from analyses.model.curves import CURVES, MAX_PARAMETERS, X
from analyses.model.expressions.parsing import column_in_equation, constant_named, named_without_unit, parse
from analyses.model.expressions.tree import Call, Tree, call, names_in, substituted
from analyses.model.refusals import bad_option
from analyses.options.declaration import Columns, RequestOption, tree_written
from analyses.options.fields import Fields, one
from analyses.tables.typed import typed_number
from analyses.text.digits import number_text
from analyses.text.notices import Refusal
from analyses.text.wording import listed_in_quotes, shortened

_LONGEST_PARAMETER = 30
_BLANK = Choices()
_ONLY_FOR_SUMS = ("degree", "intercept", "robust", "interactions")
_SCALES = ("x_transform", "y_transform")


def _curve(text: str, name: str, columns: Columns) -> str:
    if (key := text.strip().lower()) not in CURVES:
        raise Refusal("bad_option", f"“{name}” is one of {', '.join(CURVES)}, not “{shortened(text)}”.", field=name)
    return key


def _equation(text: str, name: str, columns: Columns) -> Tree:
    """An equation's tree, whose names are columns or else parameters."""
    exact = {info.name for info in columns}

    def resolve(word: str) -> str:
        if column := column_in_equation(columns, word):
            return column
        if constant_named(word) or len(word) > _LONGEST_PARAMETER or not word.isidentifier():
            hint = "Put * between a number and a name." if word[0].isdigit() else "Check its spelling."
            message = f"“{shortened(word)}” is not a column, and cannot be a parameter's name. {hint}"
            raise Refusal("bad_expression", message, field=name)
        return X if word.lower() == X else word

    tree = parse(re.sub(r"^\s*(y|f\(x\))\s*=", "", text, flags=re.IGNORECASE), name, resolve)
    with_exp = _powers_of_e(tree)
    return _with_units_put_back(tree if "e" in exact or "e" in names_in(with_exp) else with_exp, columns)


def _with_units_put_back(tree: Tree, columns: Columns) -> Tree:
    """The tree with `t (s)` for t, where it names no predictor otherwise. If it does, t may be meant as a parameter."""
    names = names_in(tree)
    if X in names or any(info.name in names for info in columns):
        return tree
    return substituted(tree, {name: named_without_unit(columns, name) or name for name in names})


def _powers_of_e(tree: Tree) -> Tree:
    """e^u as exp(u). It is used only if e appears in no other way."""
    if not isinstance(tree, Call):
        return tree
    arguments = tuple(map(_powers_of_e, tree.arguments))
    if tree.function == "^" and arguments[0] == "e":
        return call("exp", arguments[1])
    return Call(tree.function, arguments)


def _start(text: str, name: str, columns: Columns) -> tuple[str, float]:
    parameter, sign, value = text.partition("=")
    if not sign:
        raise bad_option(name, f"Write a starting value as name=value, such as k=0.5, not “{shortened(text)}”.")
    return parameter.strip(), typed_number(value, parameter.strip(), name)


CURVE_OPTIONS = (
    RequestOption("curve", f"A named curve in one x: {', '.join(CURVES)}.", _curve, phrase="{} curve"),
    RequestOption(
        "equation",
        "A curve of your own, such as b1*(1-exp(-b2*x)). Its columns are the predictors; other names are parameters.",
        _equation,
        tree_written,
        phrase="fitted to {}",
    ),
    RequestOption(
        "start",
        "name=value: where the search for a curve's parameter begins. It is seldom needed.",
        _start,
        lambda pair, _: f"{pair[0]}={number_text(pair[1])}",
        most=MAX_PARAMETERS,
        phrase="starting from {}",
    ),
)


def without_another_shape(present: Choices, values: Mapping[str, Any], fields: Fields) -> Choices:
    """The choices, less those that belong to a shape which the request replaces. A degree of 1 asks for a line."""
    shape = {name: values[name] for name in ("curve", "equation") if values.get(name) is not None}
    if len(shape) > 1:
        raise Refusal("bad_option", "Send either a curve or an equation, and not both.", field="equation")
    if any(value != getattr(present, name) for name, value in shape.items()):
        outdated = [*_ONLY_FOR_SUMS, "curve", "equation", "start"]
        if not present.is_curve:
            outdated += _SCALES
        return replace(present, **{name: getattr(_BLANK, name) for name in outdated})
    is_cleared = any(name in values and getattr(present, name) is not None for name in ("curve", "equation"))
    if not shape and (is_cleared or one(fields, "degree")):
        return replace(present, curve=None, equation=None, start=())
    x = values.get("x") or present.x
    if present.equation is not None and set(x) != set(present.x) and not shape:
        if len(x) != 1 or len(present.x) != 1:
            raise bad_option("equation", "The equation decides the predictors. Change it, or fit a sum of terms.")
        return replace(present, equation=substituted(present.equation, {str(present.x[0]): x[0]}), start=())
    return replace(present, start=()) if (x, values.get("y", present.y)) != (present.x, present.y) else present


def with_predictors_of_equation(choices: Choices, columns: Columns) -> Choices:
    """The choices with an equation's columns as their x. One that uses none has the letter x for the chosen one."""
    if choices.equation is None:
        return choices
    names, known = names_in(choices.equation), {info.name for info in columns}
    used = tuple(name for name in names if name in known)
    if X in names and X not in known:
        if used:
            message = (
                f"There is no column “x”, and the equation already uses {listed_in_quotes(used)} from the data. "
                "Write each predictor's own name, and other letters for the parameters."
            )
            raise bad_option("equation", message)
        return choices
    if not used:
        raise bad_option("equation", "This equation uses no column. Write x, or a column's name, for the predictor.")
    return replace(choices, x=used)
