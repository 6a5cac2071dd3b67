"""The least-squares parameters of a curve, in their usual form, or a refusal."""

from analyses.fitting.allowance import spend_allowance
from analyses.fitting.curves import named, refusals
from analyses.fitting.curves.problem import Squares
from analyses.fitting.curves.settling import Landing
from analyses.fitting.curves.solving import minimum, rewritten, with_plain_signs
from analyses.model.spec import ModelSpec

MAX_OPERATIONS = 200_000_000  # in one pass over the rows. Every named curve is within it on the largest table.
_OPERATIONS_OF_A_FAILURE = 50_000_000  # for all the settling that leads nowhere, which no budget counts


def answer(squares: Squares, spec: ModelSpec, *, searches: bool = True) -> tuple[Landing, bool]:
    """The landing that succeeded, and whether it began at the values given."""
    if len(squares.y) * squares.program.size > MAX_OPERATIONS:
        raise refusals.too_much_work(MAX_OPERATIONS // squares.program.size)
    parameters = spec.formula.parameters
    given = {parameters.index(name): value for name, value in spec.start}
    landing, start_was_given = minimum(squares, spec.curve, given, searches=searches)
    if not landing.is_answer:
        spend_allowance(_OPERATIONS_OF_A_FAILURE if searches else 0)
        refusal = refusals.no_answer(spec, landing)
        refusal.options = (*named.nearer_origin(spec, squares.inputs[0]), *refusal.options)
        raise refusal
    if spec.curve or not start_was_given:
        landing = with_plain_signs(squares, landing)
    values = dict(zip(parameters, landing.path[-1][0], strict=True))
    if (name := named.POSITIVE.get(spec.curve)) and values[name] <= 0:
        raise refusals.wrong_shape(spec, name)
    if spec.curve == "logistic4" and values["top"] < values["bottom"]:
        landing = rewritten(squares, landing, named.with_top_above_bottom(landing.path))
    return landing, start_was_given
