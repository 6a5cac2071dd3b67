"""The forms that change predictors: what they show, and the request fields that their controls amount to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from analyses.fitting.result import Fit
from analyses.model.choices import Choices
from analyses.model.expressions.functions import CONSTANTS, NAMED_FUNCTIONS
from analyses.model.expressions.parsing import tree_over
from analyses.model.expressions.tree import Call, Tree, call, names_in
from analyses.model.expressions.writing import name_of, typed_among, typed_interaction
from analyses.model.predictors import Predictors
from analyses.model.spec import MAX_DEGREE, MAX_WAYS, Transform, peeled
from analyses.options import Fields, edited_choices, grouped, one, several
from analyses.services.access import Opened
from analyses.services.sharing import visible_columns
from analyses.tables.table import ColumnInfo, Kind
from analyses.text import wording
from analyses.text.digits import digits_to_resolve, rounded
from analyses.text.notices import Refusal

AS_Y, AS_ANOTHER_X = "y", "x"  # Any other use of a calculated column is "for " and the predictor that it replaces.
_DIGITS_OF_A_CENTRE = 6
_TRANSFORMS = {
    Transform.LN: ("ln", "Take the natural log of"),
    Transform.LOG10: ("log₁₀", "Take the log to base 10 of"),
    Transform.SQRT: ("√", "Take the square root of"),
    Transform.INVERSE: ("1/x", "Take the inverse of"),
}


@dataclass(frozen=True)
class PredictorButton:
    change: str  # what `_changed` takes
    label: str
    meaning: str  # goes before the predictor's name


def listed_predictors(fit: Fit) -> Predictors:
    """The predictors that the form lists. A lone x is bare, since its shape and transform have their own controls."""
    choices = fit.choices
    if len(choices.x) == 1:
        return Predictors(choices.x)
    return Predictors.of(choices, [each.name for each in fit.predictors if each.kind == "number"])


def predictors_context(fit: Fit, columns: Sequence[ColumnInfo]) -> dict[str, Any]:
    listed, y = listed_predictors(fit), fit.choices.y or ""
    return {
        "predictor_rows": [_row(fit, listed, tree, typed_among(columns, tree)) for tree in listed.x],
        "other_columns": [info.name for info in columns if info.name not in listed.x and info.name != y],
        "interactions": [
            (typed_interaction(each, columns), " × ".join(map(name_of, each))) for each in listed.interactions
        ],
        "ways": range(1, MAX_WAYS + 1),
        "has_pairs_left": len(listed.with_every_pair().interactions) > len(listed.interactions),
        "functions": wording.listed([*NAMED_FUNCTIONS, *CONSTANTS]),
        "response_text": typed_among(columns, y),
    }


def _row(fit: Fit, listed: Predictors, tree: Tree, text: str) -> dict[str, Any]:
    edit_query = urlencode({"calculated": text, "use": f"for {text}"}) if isinstance(tree, Call) else ""
    return {"text": text, "edit_query": edit_query, "buttons": _buttons(fit, listed, tree)}


def _buttons(fit: Fit, listed: Predictors, tree: Tree) -> list[PredictorButton]:
    variables = [each for each in fit.predictors if each.name in names_in(tree)]
    if tree not in listed.bases or any(each.kind == "category" for each in variables):
        return []
    buttons, power = [], listed.next_power(tree)
    if len(listed.x) > 1 and power <= MAX_DEGREE:
        name = {2: "square", 3: "cube"}.get(power, f"power {power}")
        buttons.append(PredictorButton("raise", f"+ {name}", f"Add the {name} of"))
    if isinstance(tree, Call):
        if len(names_in(tree)) == 1:
            buttons.append(PredictorButton("plain", "undo", "Use the plain column for"))
    elif variables and variables[0].kind == "number":
        if len(listed.x) > 1:
            buttons += [PredictorButton(transform.value, *words) for transform, words in _TRANSFORMS.items()]
        if power == 2:
            buttons.append(PredictorButton("square", "x²", "Use only the square of"))
        buttons.append(PredictorButton("centre", "centre", "Subtract its mean from"))
    return buttons


def predictor_fields(opened: Opened, posted: Fields) -> dict[str, list[str]]:
    """The fields for what either form has sent; none if neither has."""
    if "calculated" in posted:
        return _with_calculated(opened.fit, visible_columns(opened), posted)
    if "predictors" in posted:
        return _as_ticked(opened.fit, visible_columns(opened), posted)
    return {}


def _as_ticked(fit: Fit, columns: Sequence[ColumnInfo], posted: Fields) -> dict[str, list[str]]:
    asked = edited_choices(
        Choices(), {name: posted.get(name, ()) for name in ("x", "interact", "degree", "x_transform")}, columns
    )
    predictors = Predictors(asked.x, asked.interactions).only_whole()
    if members := _new_members(columns, several(posted, "cross")):
        predictors = predictors.with_interaction(members)
    if not predictors.x:
        raise Refusal("bad_option", "Tick at least one predictor.", field="x")
    change, _, text = (one(posted, "change") or "").partition(" ")
    # A shape and a transform were chosen for the one x that the form showed, and not for those that join it.
    shaped = predictors.x[0]
    if change == "pairs":
        predictors = predictors.with_every_pair()
    elif change:
        tree = tree_over(columns, text, "x")
        predictors = _changed(fit, predictors.with_x(tree), tree, change)
        shaped = predictors.x[0]
    fields = grouped(predictors.fields(columns))
    if len(predictors.x) == 1:
        return {"x": fields["x"], "interact": fields["interact"]}
    if asked.degree > 1 or asked.x_transform:
        predictors = _with_shape(predictors, shaped, asked, columns)
    return grouped(predictors.fields(columns))


def _new_members(columns: Sequence[ColumnInfo], texts: list[str]) -> tuple[Tree, ...]:
    members = tuple(dict.fromkeys(tree_over(columns, text, "interact") for text in texts[:MAX_WAYS]))
    if len(members) == 1:
        raise Refusal("bad_option", "Choose two or three different predictors for an interaction.", field="interact")
    return members


def _with_shape(predictors: Predictors, tree: Tree, asked: Choices, columns: Sequence[ColumnInfo]) -> Predictors:
    if any(info.name == tree and info.kind is Kind.TEXT for info in columns):
        raise Refusal("bad_option", f"“{tree}” holds categories, so it has no curve and no transform.", field="x")
    if not 1 <= asked.degree <= MAX_DEGREE:
        raise Refusal("bad_option", f"The degree must be from 1 to {MAX_DEGREE}.", field="degree")
    base = call(asked.x_transform.value, tree) if asked.x_transform else tree
    predictors = predictors.replaced(tree, base)
    for _ in range(asked.degree - 1):
        predictors = predictors.with_next_power(base)
    return predictors


def _changed(fit: Fit, predictors: Predictors, tree: Tree, change: str) -> Predictors:
    variable = next((each for each in fit.predictors if each.name in names_in(tree)), None)
    if change == "raise":
        return predictors.with_next_power(tree)
    if change in _TRANSFORMS:
        return predictors.replaced(tree, call(change, tree))
    if change == "square":
        return predictors.replaced(tree, call("^", tree, 2))
    if change == "plain" and variable:
        return predictors.replaced(tree, variable.name)
    if change == "centre" and variable:
        mean = float(rounded(variable.mean, digits_to_resolve(variable.low, variable.high, _DIGITS_OF_A_CENTRE)))
        return predictors.replaced(tree, call("-" if mean > 0 else "+", tree, abs(mean)) if mean else tree)
    raise Refusal("bad_option", "That is no change that this predictor can take.", field="x")


def _with_calculated(fit: Fit, columns: Sequence[ColumnInfo], posted: Fields) -> dict[str, list[str]]:
    use, choices = one(posted, "use") or AS_ANOTHER_X, fit.choices
    if not (text := (one(posted, "calculated") or "").strip()):
        raise Refusal("bad_option", "Type an expression first, such as T^2.", field="x")
    tree = tree_over(columns, text, "y" if use == AS_Y else "x")
    predictors = Predictors.of(choices, [each.name for each in fit.predictors if each.kind == "number"])
    old_y, fields = choices.y or "", {}
    if use == AS_Y:
        fields = {"y": [typed_among(columns, tree)], "y_transform": [""]}
        others = tuple(each for each in predictors.x if not _is_same_column(each, tree))
        predictors = Predictors(others or (old_y,), predictors.interactions).only_whole()
    elif use == AS_ANOTHER_X:
        predictors = predictors.with_x(tree)
    else:
        old = tree_over(columns, use.removeprefix("for "), "x")
        predictors = predictors.replaced(predictors.x[0] if len(choices.x) == 1 else old, tree)
        if _is_same_column(old_y, tree):
            fields = {"y": [typed_among(columns, peeled(old)[1])], "y_transform": [""]}
    return fields | grouped(predictors.fields(columns))


def _is_same_column(first: Tree, second: Tree) -> bool:
    """Whether both are made of one and the same column. Choosing that for x and y means “the other way round”."""
    return len(names_in(first)) == 1 and names_in(first) == names_in(second)
