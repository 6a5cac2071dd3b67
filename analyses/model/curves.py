"""Curves that are not a sum of terms: the named ones, and a user's own equation."""

import re
from dataclasses import dataclass

from analyses.model.expressions.parsing import parse
from analyses.model.expressions.tree import Tree, names_in

MAX_PARAMETERS = 12
X = "x"  # what a named curve calls its predictor, and what an equation may call the chosen one


@dataclass(frozen=True)
class Formula:
    """A tree over inputs, which stand for the model's x in order, and parameters."""

    tree: Tree
    inputs: tuple[str, ...]
    parameters: tuple[str, ...]

    @classmethod
    def of(cls, equation: Tree, columns: tuple[str, ...]) -> "Formula":
        """A user's equation. Its parameters are in order of first use, or by number if they are b1, b2 and so on."""
        names = [name for name in names_in(equation) if name not in columns]
        if len({name.rstrip("0123456789") for name in names}) == 1 and all(re.search(r"\d$", n) for n in names):
            names.sort(key=lambda name: (len(name), name))
        return cls(equation, columns, tuple(names))


@dataclass(frozen=True)
class NamedCurve:
    label: str  # as it stands before "curve"
    formula: Formula


def _named(label: str, text: str, parameters: str) -> NamedCurve:
    return NamedCurve(label, Formula(parse(text, "curve"), (X,), tuple(parameters.split())))


CURVES = {
    "exponential": _named("exponential", "a*exp(k*x)", "a k"),
    "power": _named("power", "a*x^b", "a b"),
    "plateau": _named("plateau", "c + a*exp(-k*x)", "c a k"),
    "michaelis_menten": _named("Michaelis–Menten", "Vmax*x/(Km + x)", "Vmax Km"),
    "logistic": _named("logistic", "top/(1 + exp(-k*(x - midpoint)))", "top k midpoint"),
    "logistic4": _named(
        "four-parameter logistic", "bottom + (top - bottom)/(1 + (EC50/x)^hill)", "bottom top EC50 hill"
    ),
    "gaussian": _named("Gaussian", "height*exp(-0.5*((x - centre)/width)^2)", "height centre width"),
}
