"""Asking what a column chosen as weights holds. As weights, uncertainties would make the worst point count most."""

from collections.abc import Sequence

from analyses.model.choices import Choices
from analyses.model.expressions.tree import Tree, call, names_in
from analyses.model.expressions.writing import ANY_COLUMNS, name_of, typed_among
from analyses.model.spec import ModelSpec, peeled
from analyses.model.uncertainty import Uncertainty, names_a_variance, names_an_uncertainty, repeats_in
from analyses.options import Fields, one
from analyses.tables.table import ColumnInfo, Kind
from analyses.text.notices import Option, Refusal
from analyses.text.wording import shortened

CONFIRMED, PRESUMED = "weights", "presumed"  # values of `weights_are`


def require_weights_meant(spec: ModelSpec, before: Choices, fields: Fields, columns: Sequence[ColumnInfo]) -> None:
    """Asks about a new column of weights: always on a page, and in the API only if its name suggests uncertainties."""
    name, said = spec.weight_column, one(fields, "weights_are")
    if said not in (None, CONFIRMED, PRESUMED):
        raise Refusal("bad_option", f"“weights_are” takes {CONFIRMED}, not “{shortened(said)}”.", field="weights_are")
    numbers = [each.name for each in columns if each.kind is Kind.NUMBER]
    if name is None or name == before.weights or said == CONFIRMED or name not in numbers:
        return
    is_evident = names_an_uncertainty(name, spec.modelled_columns) or names_a_variance(name)
    if said == PRESUMED and not is_evident:
        return
    y = peeled(spec.y)[1]
    owners = _possible_owners(y)

    def as_uncertainty(label: str, of: Tree, size: Tree) -> Option:
        changes = (("weights", ""), ("weight_by_uncertainty", "true"), ("robust", ""))
        given = ("uncertainty", Uncertainty(of, size).as_typed(columns))
        return Option(f"{label} of {shortened(name_of(of), 40)}", (*changes, given))

    options = [as_uncertainty("Uncertainties (σ)", of, name) for of in owners]
    options.append(as_uncertainty("Variances (σ²)", owners[0], call("sqrt", name)))
    as_weights = Option("Weights: larger counts for more", (("weights_are", CONFIRMED),))
    raise Refusal(
        "weights_or_uncertainties",
        f"What does “{shortened(name)}” hold? A row with a large weight counts for more, but one with a large "
        "uncertainty should count for less.",
        field="weights_are",
        options=(*options, as_weights) if is_evident else (as_weights, *options),
    )


def _possible_owners(y: Tree) -> list[Tree]:
    """What a column of σ may belong to: beside T², either T or T²."""
    inner: Sequence[Tree] = repeats_in(y) or names_in(y)
    return list(dict.fromkeys([*inner[:3], y]))


def require_uncertainties_used(spec: ModelSpec, choices: Choices, before: Choices) -> None:
    """Refuses a new uncertainty for a column that the model does not use, which is most likely a slip."""
    for each in choices.uncertainties:
        if each not in before.uncertainties and each not in spec.uncertainties:
            name = shortened(name_of(each.of))
            without = Option(
                "Fit without that uncertainty", (("uncertainty", f"{typed_among(ANY_COLUMNS, each.of)}="),)
            )
            message = f"“{name}” was given an uncertainty, but it is no part of y or of any x."
            raise Refusal("bad_option", message, field="uncertainty", options=(without,))
