"""Stored format 1, as release 0.1.0 wrote it, and its upgrade to format 2.

This file is frozen. It imports nothing from the rest of the project, so that no later change can alter its meaning.
Format 1 differs from format 2 only in what is rewritten here:

- `spec` had columns for `y` and `x`, with `degree`, `x_transform`, `y_transform`, `exclude` and `exclude_reason`.
  Its `weights` were a column, "1/x" or "1/x^2".
- A variable's `transform` was a function's name.
- A term had `predictor` (a position), `power` and `level` (a name) in place of `factors` and `effect`.
- `basis` had no `parents`: a power was built on the term before it.
- `sums`, `solution` and `basis` stood at the top, and not under `exact`.
"""

from typing import Any

_Json = dict[str, Any]


def upgraded(fit: _Json) -> _Json:
    spec, terms = fit["spec"], fit["terms"]
    bases = [_tree(variable) for variable in fit["predictors"]]
    slopes = [(position, term) for position, term in enumerate(terms) if term["predictor"] is not None]
    parents = [position - 1 if term["power"] > 1 else None for position, term in slopes]
    return fit | {
        "spec": _spec(spec, _tree(fit["response"]), bases),
        "response": _variable(fit["response"]),
        "predictors": [_variable(variable) for variable in fit["predictors"]],
        "terms": [_term(term, fit["predictors"], bases) for term in terms],
        "exact": {"sums": fit["sums"], "solution": fit["solution"], "basis": fit["basis"] | {"parents": parents}},
        "left_out": [
            group | {"reason_given": spec["exclude_reason"] if group["code"] == "excluded" else ""}
            for group in fit["left_out"]
        ],
    }


def _tree(variable: _Json) -> Any:
    return [variable["transform"], variable["name"]] if variable["transform"] else variable["name"]


def _variable(variable: _Json) -> _Json:
    return variable | {"transform": _tree(variable) if variable["transform"] else None}


def _spec(spec: _Json, y: Any, bases: list[Any]) -> _Json:
    reciprocals = {"1/x": ["inverse", spec["x"][0]], "1/x^2": ["inverse", ["^", spec["x"][0], 2]]}
    return spec | {
        "y": y,
        "x": [*bases, *(["^", bases[0], power] for power in range(2, spec["degree"] + 1))],
        "interactions": [],
        "weights": reciprocals.get(spec["weights"], spec["weights"]),
        "exclusions": [{"rows": spec["exclude"], "reason": spec["exclude_reason"]}] if spec["exclude"] else [],
    }


def _term(term: _Json, predictors: list[_Json], bases: list[Any]) -> _Json:
    position = term["predictor"]
    if position is None:
        return term | {"factors": [], "effect": None}
    level = None if term["level"] is None else predictors[position]["levels"].index(term["level"])
    factors = [{"tree": bases[position], "level": level}] * term["power"]
    return term | {"factors": factors, "effect": position + term["power"] - 1}
