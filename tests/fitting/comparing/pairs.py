"""The pairs of models in reference.R, as requests, and what R gave for them."""

import json
from pathlib import Path

HERE = Path(__file__).parent
CARS, ATTITUDE = ((HERE / name).read_text() for name in ("mtcars.csv", "attitude.csv"))
FROM_R = json.loads((HERE / "reference.json").read_text())
_ORIGIN, _THREE_WAYS = {"intercept": "false"}, "wt hp am wt:hp wt:am hp:am wt:hp:am"


def model(terms, y="mpg", **fields):
    x = [term for term in terms.split() if ":" not in term]
    coded = [name for name in x if name in ("cyl", "am", "gear")]
    return {"y": y, "x": x, "interact": [term for term in terms.split() if ":" in term], "categorical": coded} | fields


def _pair(smaller, larger, **both):
    return model(smaller, **both), model(larger, **both)


PAIRS = {
    "block": _pair("wt", "wt hp qsec"),
    "category": _pair("wt", "wt cyl gear"),
    "interaction": (model("wt cyl", baseline="cyl=8"), model("wt cyl wt:cyl")),
    "two_categories": _pair("cyl am", "cyl am cyl:am"),
    "three_ways": _pair("wt hp am", _THREE_WAYS),
    "lone_three_way": _pair("wt", "wt hp am wt:hp:am"),
    "polynomial": _pair("hp", "hp hp^2 hp^3 am hp:am hp^2:am"),
    "gap_in_powers": (model("hp^2"), model("hp", degree="3")),
    "weighted": _pair("wt", "wt cyl wt:cyl", weights="1/disp"),
    "origin": _pair("wt", "wt cyl wt:cyl", **_ORIGIN),
    "origin_weighted": _pair("wt", "wt hp wt:hp", weights="drat", **_ORIGIN),
    "origin_in_intercept": (model("qsec", **_ORIGIN), model("qsec wt")),
    "intercept_in_levels": (model("wt"), model("wt cyl", **_ORIGIN)),
    "logged": _pair("log10(hp)", "ln(hp) wt", y_transform="ln"),
    "centred": _pair("wt-3.2", "wt wt^2"),
    "mean_in_its_parts": _pair("mean(wt,drat)", "wt drat hp"),
    "line_in_levels": (model("cyl", categorical=[]), model("cyl wt")),
    "robust_block": _pair("wt", "wt hp cyl", robust="true"),
    "robust_interaction": _pair("wt cyl", "wt cyl wt:cyl", robust="true"),
    "robust_weighted": _pair("wt", _THREE_WAYS, weights="1/disp", robust="true"),
    "robust_origin": _pair("wt", "wt cyl wt:cyl", robust="true", **_ORIGIN),
    "robust_mean": _pair("mean(wt,drat)", "wt drat hp", robust="true"),
    "robust_origin_in_intercept": (model("hp^2", **_ORIGIN), model("hp hp^2", robust="true")),
}
