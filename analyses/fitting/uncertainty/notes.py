"""What a fit did with its uncertainties, with one click for the other way."""

from collections.abc import Iterator

from analyses.model.expressions.tree import Tree, subtrees
from analyses.model.expressions.writing import name_of
from analyses.model.spec import ModelSpec
from analyses.model.uncertainty import ORDINARY_FIT, sensitivities
from analyses.text.notices import Note, Option
from analyses.text.wording import listed, shortened

_WEIGHTED = Option("Weight the fit by 1/σ²", (("weight_by_uncertainty", "true"), ("weights", ""), ("robust", "")))


def uncertainty_notes(spec: ModelSpec) -> Iterator[Note]:
    yield from _weighting(spec)
    reaching = {each for tree in (spec.y, *spec.x) for each in sensitivities(tree, spec.uncertainties)}
    parts = {part for tree in (spec.y, *spec.x) for part in subtrees(tree)}
    given = [each for each in spec.uncertainties if each.size != 0 and each.of in parts]
    if idle := [_named(each.of) for each in given if each not in reaching]:
        message = f"The uncertainty of {listed(idle, 4)} is not used, since what is worked out from it has its own."
        yield Note("uncertainty_replaced", message)


def _weighting(spec: ModelSpec) -> Iterator[Note]:
    y, xs = _named(spec.y), [_named(tree) for tree in spec.bases if spec.is_uncertain(tree)]
    ordinary = Option("Show the ordinary line", ORDINARY_FIT.fields) if spec.is_straight else ORDINARY_FIT
    source = "Each ± comes from the error bars, not from the scatter."
    if len(spec.weighed) > 1:
        message = "This is York's line: each row is weighted by 1/σ², where σ combines its two error bars."
        yield Note("york", f"{message} {source}", options=(ordinary,))
    elif spec.weighed:
        message = "Each row is weighted by 1/σ², where σ is its vertical error bar."
        yield Note("weighted_by_uncertainty", f"{message} {source}", options=(ordinary,))
        if xs:
            message = f"The uncertainty of {listed(xs, 4)} is only drawn. No model but a straight line allows for it."
            yield Note("uncertainty_only_drawn", message, warning=True)
    elif spec.is_uncertain(spec.y):
        how = f"rows are weighted by {shortened(spec.weights_name)}" if spec.weights_name else "every row counts alike"
        message = f"The error bars are only drawn: {how}, and each ± comes from the scatter."
        yield Note("uncertainty_only_drawn", message, options=(_WEIGHTED,))
    elif xs:
        remedy = f" Give {y} an uncertainty too, and the line will allow for both." if spec.is_straight else ""
        yield Note("uncertainty_only_drawn", f"The uncertainty of {listed(xs, 4)} is only drawn.{remedy}")


def _named(tree: Tree) -> str:
    return shortened(name_of(tree))
