"""The options that fit a model several times, and how they give way to a new y or x."""

from dataclasses import replace

from analyses.model.choices import Choices
from analyses.model.expressions.tree import names_in
from analyses.model.grouping import MAX_GROUPS
from analyses.options import offers
from analyses.options.declaration import RequestOption, column_name
from analyses.options.fields import Fields, several

GROUPING_OPTIONS = (
    RequestOption(
        "by",
        "A column: the model is fitted for each of its values.",
        column_name,
        control=offers.groupings,
        phrase="for each {}",
    ),
    RequestOption(
        "also_y",
        "A further column to predict by the same model. Repeating y does the same.",
        column_name,
        most=MAX_GROUPS - 1,
        control=offers.further_y,
        phrase="and {}",
    ),
)


def with_further_y_apart(fields: Fields) -> Fields:
    """A request that repeats `y`, as one that gives the others in `also_y`."""
    first, *others = dict.fromkeys(several(fields, "y")) or [""]
    return {**fields, "y": [first], "also_y": [*others, *several(fields, "also_y")]} if others else fields


def without_clashes(before: Choices, choices: Choices) -> Choices:
    """The choices with one part for each column: the part that it has just been given."""
    has_new_by, has_new_y = choices.by not in (None, before.by), bool(set(choices.also_y) - set(before.also_y))
    if has_new_by and choices.by in choices.x and len(choices.x) > 1:
        x = tuple(tree for tree in choices.x if tree != choices.by)
        interactions = tuple(members for members in choices.interactions if choices.by not in members)
        choices = replace(choices, x=x, interactions=interactions)
    modelled = names_in(*choices.x, *(() if choices.y is None else (choices.y,)))
    if not has_new_by and (choices.by in modelled or has_new_y):
        choices = replace(choices, by=None)
    also_y = () if has_new_by and not has_new_y else choices.also_y
    return replace(choices, also_y=tuple(name for name in dict.fromkeys(also_y) if name not in modelled))
