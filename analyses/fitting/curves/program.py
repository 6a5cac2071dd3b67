"""A formula and its derivatives as one list of operations, in which a shared part is worked out once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from analyses.model.curves import Formula
from analyses.model.expressions.calculus import derivative
from analyses.model.expressions.functions import FUNCTIONS
from analyses.model.expressions.tree import Call, Tree, call, names_in

_Operation = tuple[Callable[..., Any], tuple[int, ...]]  # a function, and where its arguments are


class Program:
    """Works out a formula and its slopes. Arguments broadcast, so one call can try many sets of parameters.

    Infinities pass through, which gives a dose–response curve its value at a dose of 0. Callers silence the warnings.
    """

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self._places: dict[Any, int] = {name: at for at, name in enumerate(formula.inputs + formula.parameters)}
        self._operations: list[_Operation] = []
        self._value = self._place(formula.tree)
        self._for_value = len(self._operations)
        slopes = [derivative(formula.tree, name) for name in formula.parameters]
        self._slopes = [self._place(_with_powers_shared(slope)) for slope in slopes]
        # The parameters that, given the rest, can be solved for directly.
        self.linear: list[int] = []
        for position, slope in enumerate(slopes):
            if not {formula.parameters[each] for each in (*self.linear, position)} & set(names_in(slope)):
                self.linear.append(position)
        self.nonlinear = [position for position in range(len(slopes)) if position not in self.linear]
        self._for_linear = self._needed_for([self._value, *(self._slopes[each] for each in self.linear)])

    @property
    def size(self) -> int:
        return len(self._operations)

    def value(self, inputs: Sequence[Any], parameters: Any) -> Any:
        return self._run([*inputs, *parameters], self._operations[: self._for_value])[self._value]

    def value_and_slopes(self, inputs: Sequence[Any], parameters: Any) -> tuple[Any, Any]:
        """The value, and a row of derivatives for each parameter."""
        results = self._run([*inputs, *parameters], self._operations)
        slopes = _stacked(results, self._slopes, self._value)
        if np.isnan(slopes.sum()):
            # Where the curve has reached a limit, as xᵇ has at 0, a slope is 0 × ∞ and its limit is 0.
            del results[len(results) - len(self._operations) + self._for_value :]
            for function, arguments in self._operations[self._for_value :]:
                result = function(*[results[at] for at in arguments])
                results.append(np.where(np.isnan(result), 0, result))
            slopes = _stacked(results, self._slopes, self._value)
        return results[self._value], slopes

    def linear_parts(self, inputs: Sequence[Any], parameters: Any) -> tuple[Any, Any]:
        """The value with the linear parameters at 0, and a row for what each of them multiplies."""
        results = [*inputs, *(0.0 if at in self.linear else value for at, value in enumerate(parameters))]
        for (function, arguments), is_needed in zip(self._operations, self._for_linear, strict=True):
            results.append(function(*[results[at] for at in arguments]) if is_needed else None)
        return results[self._value], _stacked(results, [self._slopes[each] for each in self.linear], self._value)

    @staticmethod
    def _run(results: list[Any], operations: Sequence[_Operation]) -> list[Any]:
        for function, arguments in operations:
            results.append(function(*[results[at] for at in arguments]))
        return results

    def _place(self, tree: Tree) -> int:
        operation: _Operation
        if isinstance(tree, Call):
            key: Any = (FUNCTIONS[tree.function].floats, tuple(map(self._place, tree.arguments)))
            operation = key
        else:
            key, operation = tree, (lambda: np.float64(tree), ())
        if key not in self._places:
            self._places[key] = len(self._places)
            self._operations.append(operation)
        return self._places[key]

    def _needed_for(self, places: Sequence[int]) -> list[bool]:
        needed, first = set(places), len(self._places) - len(self._operations)
        for place in reversed(range(first, len(self._places))):
            if place in needed:
                needed.update(self._operations[place - first][1])
        return [place in needed for place in range(first, len(self._places))]


def _with_powers_shared(tree: Tree) -> Tree:
    """uᵇ⁻¹ as uᵇ/u. A power is the slowest operation, and the value has already needed uᵇ."""
    match tree:
        case Call("^", (base, Call("-", (power, 1.0)))):
            return call("/", call("^", base, power), base)
        case Call(function, arguments):
            return Call(function, tuple(map(_with_powers_shared, arguments)))
    return tree


def _stacked(results: Sequence[Any], places: Sequence[int], like: int) -> Any:
    rows = np.empty((len(places), *np.shape(results[like])))
    for row, place in enumerate(places):
        rows[row] = results[place]
    return rows


@lru_cache(maxsize=64)
def program_of(formula: Formula) -> Program:
    return Program(formula)
