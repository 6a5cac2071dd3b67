"""Why a curve has no answer. None of these shows a parameter's value, lest it be taken for one."""

from analyses.fitting.curves.settling import Landing
from analyses.model.curves import CURVES
from analyses.model.refusals import undoing
from analyses.model.spec import ModelSpec
from analyses.text.notices import Refusal
from analyses.text.wording import listed, shortened

_SHOULD_SHOW = {
    "exponential": "It needs rows that grow or decay by a steady share, and an x that is not far from 0.",
    "power": "It needs rows that grow or fall as a power of x.",
    "plateau": "It needs several rows on the way, and some where y has begun to level off.",
    "michaelis_menten": "It needs rows that rise from 0, and some where y has begun to level off.",
    "logistic": "It needs several rows on the steep part of the S, and some near the top.",
    "logistic4": "It needs several doses on the steep part of the S, and some near each level end.",
    "gaussian": "It needs several rows across one peak, which falls towards 0 on both sides.",
}


def no_answer(spec: ModelSpec, landing: Landing) -> Refusal:
    names = [shortened(spec.formula.parameters[position]) for position in landing.unfixed]
    if landing.tangent is None:
        problem = "has no value in some rows, for any parameters that were tried"
        advice = "Look for a logarithm, root or division that they cannot take, or give starting values."
        return _refusal("no_start", spec, problem, advice)
    if len(names) > 1:
        problem = f"has parameters that these rows cannot tell apart: {listed(names)} can make up for one another"
        advice = "Put a number in place of one of them, or add rows over a wider range."
        return _refusal("not_identifiable", spec, problem, advice)
    if names:
        problem = f"has a parameter that these rows cannot fix: very different values of {names[0]} fit equally well"
        return _refusal("not_identifiable", spec, problem, "Put a number in its place, or add rows where it matters.")
    problem = "did not converge: its parameters were still moving when the steps ran out"
    return _refusal("not_converged", spec, problem, "Give starting values, or try a simpler equation.")


def wrong_shape(spec: ModelSpec, name: str) -> Refusal:
    return _refusal("not_identifiable", spec, f"does not suit these rows, since it would need a {name} below 0", "")


def too_much_work(most_rows: int) -> Refusal:
    message = f"An equation of this length can be fitted to {most_rows:,} rows. Shorten it, or filter the rows."
    return Refusal("too_much_work", message, field="equation")


def _refusal(code: str, spec: ModelSpec, problem: str, advice: str) -> Refusal:
    field = "curve" if spec.curve else "equation"
    subject = f"The {CURVES[spec.curve].label} curve" if spec.curve else "This equation"
    advice = _SHOULD_SHOW[spec.curve] if spec.curve else advice
    return Refusal(code, f"{subject} {problem}. {advice}", field=field, options=undoing(field))
