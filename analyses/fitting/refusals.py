"""Why a model cannot be fitted to these rows, in words, with a way forward where there is one."""

from collections.abc import Sequence

from analyses.fitting.arrays import Floats, Mask, Positions
from analyses.fitting.result import LeftOut
from analyses.model.choices import Choices
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import ANY_COLUMNS, name_of, typed_among
from analyses.model.refusals import undoing
from analyses.model.spec import ModelSpec
from analyses.model.terms import Levels, Slot
from analyses.text.digits import count, figure_in_full, number_text
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed, rows_named

_MOST_ROWS_TO_EXCLUDE = 10
_MOST_FIELDS_OFFERED = 500
_MOST_REMOVALS_OFFERED = 3


def unusable_values(
    code: str, field: str, need: str, tree: Tree, values: Floats, bad: Mask, rows: Positions
) -> Refusal:
    """A refusal that names the rows and offers to leave them out: by a rule if they are many and one fits."""
    name, numbers, shown = name_of(tree), rows[bad], values[bad]
    which = "this row" if len(numbers) == 1 else f"these {len(numbers):,} rows"
    in_general = "0 or less" if shown.max() == 0 else "negative"
    what = figure_in_full(shown[0]) if (shown == shown[0]).all() else in_general
    message = f"{need}, but “{name}” is {what} in {rows_named(numbers)}."
    if bad.all():
        return Refusal(code, f"{message} No row is left to fit.", field=field, options=undoing(field))
    if len(numbers) <= _MOST_ROWS_TO_EXCLUDE or not isinstance(tree, str):
        fields = tuple(("exclude", str(number)) for number in numbers)
    elif (lowest := values[~bad].min()) > shown.max():
        fields = (("filter", f"{name}={number_text(lowest)}.."),)
    else:
        fields = (("missing", f"{name}={number_text(shown[0])}"),)
    leave_out = (Option(f"Leave out {which}", fields),) if len(fields) <= _MOST_FIELDS_OFFERED else ()
    options = (*leave_out, *undoing(field))
    return Refusal(code, f"{message} Leave out {which}, or change the model.", field=field, options=options)


def too_few_rows(spec: ModelSpec, used: int, needed: int, left_out: Sequence[LeftOut]) -> Refusal:
    there = {0: "there are none", 1: "there is only 1"}.get(used, f"there are only {used}")
    reasons = [f" {count(group.count, 'row').capitalize()} left out because {group.reason}." for group in left_out[:3]]
    remedy = "Add more rows." if needed == 2 else "Add more rows, or use fewer terms."
    asked = {"filter": spec.filters, "exclude": spec.exclude, "degree": spec.degree > 1 and used > 1}
    return Refusal(
        "too_few_rows",
        f"This model needs at least {needed} complete rows, and {there}.{''.join(reasons)} {remedy}",
        options=tuple(option for field, present in asked.items() if present for option in undoing(field)),
    )


def constant(choices: Choices, tree: Tree) -> Refusal:
    return Refusal(
        "constant_x",
        f"“{name_of(tree)}” is the same in every row used. A predictor has to vary before it can have a slope, "
        "so choose another column or add rows where it differs.",
        field="x",
        options=(_without(choices, tree),) if len(choices.x) > 1 else (),
    )


def collinear(choices: Choices, levels: Levels, slots: Sequence[Slot], *, exactly: bool) -> Refusal:
    """The refusal for these terms, which depend on one another."""
    effects = [(tree,) for tree in choices.x] * choices.degree + list(choices.interactions)
    involved = list(dict.fromkeys(effects[slot.effect] for slot in slots if slot.effect is not None))
    names = [":".join(map(name_of, members)) for members in involved]
    if choices.degree > 1 and (degree := len(slots[-1].factors) - 1):
        return Refusal(
            "too_few_x_values",
            f"“{names[0]}” takes too few different values for a polynomial of degree {choices.degree}. "
            f"The highest degree that they can determine is {degree}.",
            field="degree",
            options=(Option(f"Fit degree {degree}", (("degree", str(degree)),)),),
        )
    *others, last = (f"“{name}”" for name in names)
    removable = [members[0] for members in involved[::-1] if len(members) == 1]
    if not others:
        return constant(choices, removable[0]) if removable else _idle_interaction(slots[-1])
    return Refusal(
        "collinear",
        f"{listed([*others, last])} are collinear: {last}{_level_of(slots[-1], levels)} follows "
        f"{'exactly' if exactly else 'to within rounding'} from {listed(others)}, so their effects "
        "cannot be told apart. Remove one of them.",
        field="x",
        options=tuple(_without(choices, tree) for tree in removable[:_MOST_REMOVALS_OFFERED]),
    )


def full_leverage(rows: Positions) -> Refusal:
    return Refusal(
        "full_leverage",
        f"Robust (HC3) errors do not exist for this data. The fit is forced through {rows_named(rows)}, "
        "whatever y is there (as when a category has one row), so its scatter cannot be measured.",
        field="robust",
        options=undoing("robust"),
    )


def too_wide_a_range() -> Refusal:
    return Refusal(
        "out_of_range",
        "A column spans so many orders of magnitude that this model cannot be worked out reliably. "
        "Take its logarithm, keep part of its range with a filter, or use fewer terms.",
        field="x",
    )


def _idle_interaction(slot: Slot) -> Refusal:
    message = (
        f"No row can tell the term “{slot.name}” from the others, as when a combination of categories never occurs. "
        "Remove the interaction, or add such rows."
    )
    return Refusal("collinear", message, field="interact")


def _level_of(slot: Slot, levels: Levels) -> str:
    named = [f"“{levels[factor.tree][factor.level]}”" for factor in slot.factors if factor.level is not None]
    return f" being {listed(named)}" if named else ""


def _without(choices: Choices, tree: Tree) -> Option:
    return Option(
        f"Remove {name_of(tree)}", tuple(("x", typed_among(ANY_COLUMNS, kept)) for kept in choices.x if kept != tree)
    )
