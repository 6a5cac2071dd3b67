"""What every step of a curve's derivation is written with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.report.curves.derivation.explanations import EXPLANATIONS
from analyses.report.curves.derivation.maths import parameter_symbol, typeset_tree
from analyses.report.curves.equation import digits_needed, with_signs
from analyses.report.derivation.steps import Line, Step, WorkedTable
from analyses.report.derivation.tables import head_html, latex_array, row_html
from analyses.report.derivation.working import LINE_DIGITS
from analyses.report.maths import letter
from analyses.report.prose.labels import on_fitted_scale, predictor_names
from analyses.report.typesetting import (
    Binding,
    Math,
    added,
    beside,
    bracketed,
    negative,
    numeral,
    plain_numeral,
    raised,
    related,
    times,
)
from analyses.text.digits import TYPED_DIGITS, percent, rounded


def figured(value: float | None, digits: int = LINE_DIGITS) -> Math:
    return numeral(rounded(value or 0, digits))


def digits_to_give(results: Sequence[float | None], work: Callable[[int], Sequence[Decimal | float]]) -> int:
    """The fewest digits from which a line's numbers give its printed results. `work` uses them to so many digits."""
    printed = [rounded(result or 0, LINE_DIGITS) for result in results]
    for digits in range(LINE_DIGITS, TYPED_DIGITS):
        if [rounded(float(each), LINE_DIGITS) for each in work(digits)] == printed:
            return digits
    return TYPED_DIGITS


def about(value: float | None, digits: int = LINE_DIGITS) -> Math:
    return related("≈", figured(value, digits))


def minus(left: Math, right: Math) -> Math:
    return added([left, right.magnitude or negative(right)])


def squared(part: Math) -> Math:
    return raised(part, numeral(2))


def figure_table(first: str, headings: Sequence[Math], rows: Sequence[tuple[str, Sequence[Decimal]]]) -> WorkedTable:
    """A table of labelled rows of figures. A row without figures marks a gap."""
    body, latex = [], []
    for label, figures in rows:
        cells = [plain_numeral(each) for each in figures]
        gap = f'<tr><td class="gap" colspan="{len(headings) + 1}">⋮ {label}</td></tr>'
        body.append(row_html(label, [text for text, _ in cells]) if cells else gap)
        latex.append(" & ".join([written for _, written in cells] or [r"\vdots"] * len(headings)))
    head = head_html(first, [heading.inline for heading in headings])
    return WorkedTable(f"{head}<tbody>{''.join(body)}</tbody>", latex_array(headings, latex))


@dataclass
class StepWriter:
    fit: Fit
    confidence: float

    @cached_property
    def inputs(self) -> dict[str, Math]:
        names = self.fit.spec.formula.inputs
        return {name: letter("x", str(at) if len(names) > 1 else "") for at, name in enumerate(names, 1)}

    @cached_property
    def parameters(self) -> dict[str, Math]:
        return {term.name: parameter_symbol(term.name) for term in self.fit.terms}

    @cached_property
    def words(self) -> dict[str, str]:
        fit = self.fit
        return {"x": predictor_names(fit), "y": on_fitted_scale(fit.response), "level": percent(self.confidence)}

    def in_symbols(self, tree: Tree) -> Math:
        def product(left: Math, right: Math) -> Math:
            return times(left, right) if right.mathml.startswith("<mn>") else beside(left, right)

        return typeset_tree(tree, self.inputs | self.parameters, product)

    def estimates(self, fewest_digits: int) -> dict[str, Decimal]:
        """The parameters as they are printed."""
        pairs = zip(self.fit.terms, self._digits_needed, strict=True)
        return {term.name: rounded(term.estimate, max(digits, fewest_digits)) for term, digits in pairs}

    @cached_property
    def _digits_needed(self) -> list[int]:
        return digits_needed(self.fit)

    def with_numbers(self, inputs: dict[str, Math], fewest_digits: int) -> Math:
        sizes = {name: numeral(abs(value)) for name, value in self.estimates(fewest_digits).items()}
        return typeset_tree(with_signs(self.fit), inputs | sizes, times)

    def step(self, key: str, result: Math | str, lines: Sequence[Line] = (), **extras: Any) -> Step:
        title, why = (text.format_map(self.words) for text in EXPLANATIONS[key])
        shown = result if isinstance(result, str) else result.display
        return Step(key, title, f"<span>{shown}</span>", why, tuple(lines), **extras)

    def weighted(self, square: Math) -> Math:
        return beside(letter("w"), square) if self.fit.spec.weights else square


def grouped(part: Math) -> Math:
    return part if part.binding >= Binding.PRODUCT else bracketed(part)
