"""What each named curve needs of its data and of its answer."""

from collections.abc import Mapping, Sequence

import numpy as np

from analyses.by_hand.expressions import t_critical
from analyses.fitting import refusals
from analyses.fitting.arrays import Floats
from analyses.fitting.curves.descent import Path
from analyses.fitting.data import ModelData
from analyses.fitting.inference import DEFAULT_CONFIDENCE
from analyses.model.curves import CURVES
from analyses.model.expressions.tree import call
from analyses.model.expressions.writing import ANY_COLUMNS, typed_among
from analyses.model.spec import ModelSpec
from analyses.text.digits import number_text
from analyses.text.notices import Option

# Only above 0 do these make the shape that the curve is named for.
POSITIVE: Mapping[str | None, str] = {"michaelis_menten": "Km", "logistic4": "EC50", "gaussian": "width"}
_FAR = 5  # times the range of x
_LARGEST_LOG_DOSE = 20
NEED_AMOUNTS = ("power", "logistic4", "michaelis_menten")
_PLACES = ("Km", "EC50", "midpoint", "centre")  # parameters that are a value of x
_SET_A_SHAPE = {"plateau": "k", "logistic": "k", "logistic4": "hill"}  # at 0, the curve has no shape left


def require_suitable_x(data: ModelData) -> None:
    name, tree = data.spec.curve, data.spec.x[0]
    x = data.bases[tree].floats
    if name in NEED_AMOUNTS and x.min() < 0:
        need = f"A {CURVES[name].label} curve needs an x of 0 or more"
        refusal = refusals.unusable_values("untransformable", "curve", need, tree, x, x < 0, data.rows)
        if name == "logistic4" and np.abs(x).max() < _LARGEST_LOG_DOSE:
            undone = (("x", typed_among(ANY_COLUMNS, call("^", 10, tree))), ("curve", name))
            refusal.options = (Option("These are logs to base 10 of the doses", undone), *refusal.options)
        raise refusal


def with_top_above_bottom(path: Path) -> Path:
    """The same dose–response curves with top above bottom, so that one that falls has a negative Hill slope."""

    def exchanged(values: Floats) -> Floats:
        bottom, top, midway, hill = values
        return np.array([top, bottom, midway, -hill]) if top < bottom else values

    return [(exchanged(values), total) for values, total in path]


def poorly_determined(name: str, estimates: Sequence[float], errors: Sequence[float], df: int) -> list[str]:
    """The parameters that cannot be 0 in this shape, and yet have 0 within their interval."""
    vital, t = (POSITIVE.get(name), _SET_A_SHAPE.get(name)), t_critical(DEFAULT_CONFIDENCE, df)
    each = zip(CURVES[name].formula.parameters, estimates, errors, strict=True)
    return [parameter for parameter, estimate, error in each if parameter in vital and t * error > abs(estimate)]


def beyond_the_data(parameters: Mapping[str, float], x: Floats) -> list[str]:
    """The parameters that are a place along x, and lie outside the rows. A low Km is still held by the origin."""
    return [
        name
        for name, value in parameters.items()
        if name in _PLACES and (value > x.max() or (value < x.min() and name != "Km"))
    ]


def shows_its_shape(name: str, parameters: Mapping[str, float], x: Floats) -> bool:
    """Whether the rows hold what the curve is named for: its peak, its halfway point, or a levelling off."""
    return parameters["k"] > 0 if name == "plateau" else not beyond_the_data(parameters, x)


def nearer_origin(spec: ModelSpec, x: Floats) -> tuple[Option, ...]:
    """Offers to count x from its least value. From a year, an exponential's value at 0 can be beyond any number."""
    if spec.curve not in ("exponential", "plateau") or x.min() < _FAR * np.ptp(x):
        return ()
    counted = typed_among(ANY_COLUMNS, call("-", spec.x[0], float(x.min())))
    return (Option(f"Count x from {number_text(x.min())}", (("x", counted), ("curve", spec.curve))),)
