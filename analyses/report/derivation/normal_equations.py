"""The normal equations of any model with their numbers, and their solution."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from analyses.by_hand.exact import Sums
from analyses.by_hand.expressions import Ref, total
from analyses.by_hand.model_formulas import coefficient
from analyses.by_hand.precision import Figure
from analyses.model.spec import MAX_DEGREE
from analyses.report.derivation.common import Terms, heading, term_with
from analyses.report.derivation.steps import Line, Step, WorkedTable
from analyses.report.derivation.tables import head_html, latex_array, row_html
from analyses.report.derivation.working import CELL_DIGITS, SUMMARY_DIGITS, Working, equals
from analyses.report.maths import letter
from analyses.report.typesetting import (
    Binding,
    Math,
    added,
    beside,
    chained,
    numeral,
    plain_numeral,
    raised,
    related,
    sigma,
)
from analyses.text.digits import TYPED_DIGITS, count

MOST_WRITTEN_OUT = 6  # a larger system is shown as a table
POWERS = [letter("x"), *(raised(letter("x"), numeral(power)) for power in range(2, 2 * MAX_DEGREE + 1))]
_MOST_ON_PAPER = 12  # a wider table is not offered as LaTeX, since no page would hold it
_MOST_IN_SUMMARY = 3
_EQUATION_DIGITS = 10
_X_TRANSPOSED = Math('<msup><mi>X</mi><mi mathvariant="normal">T</mi></msup>', r"X^{\mathsf{T}}", Binding.PRODUCT)
_SOLVED_IN_FULL = "Long sums are rounded here. The equations were solved with all their digits."
_LEFT_SIDE = total(Ref("entry") * coefficient)


def normal_steps(working: Working, sums: Sums, terms: Terms, names: Mapping[str, str]) -> Iterator[Step]:
    """The equations, and their solution. `working` has a row for each term."""
    matrix, right, labels = sums.normal_matrix, working.figure("right_side"), working.rows.labels
    ones = " and one of 1s for the intercept" if sums.intercept else ""
    legend = [(letter("X"), f"the data, with a column for each term{ones}")]
    title, why = heading("normal", names)
    transposed = _X_TRANSPOSED
    if sums.weighted:
        why += " Throughout, each row is multiplied by its weight."
        legend.append((letter("W"), "the weights w, on a diagonal"))
        transposed = beside(transposed, letter("W"))
    left = reduce(beside, (transposed, letter("X"), letter(working.notation.slope[0])))
    statement = Line("all of them, in matrix form", left, (related("=", beside(transposed, letter("y"))),))
    step = Step("normal", title, count(len(terms), "equation"), why, (statement,), tuple(legend))
    if len(terms) > MOST_WRITTEN_OUT:
        yield replace(step, table=_as_table(matrix, right, terms, labels))
        yield _solution(working, [], terms, names)
        return
    lines = []
    for (_, own), label, row, side in zip(terms, labels, matrix, right, strict=True):
        lines += [_in_symbols(own, label, terms, sums), _in_numbers(row, side, terms)]
    is_rounded = any("≈" in line.html for line in lines)
    yield replace(step, lines=(*lines, statement), note=_SOLVED_IN_FULL if is_rounded else "")
    yield _solution(working, list(_checks(working, sums)), terms, names)


def _sum_of(left: Math | None, right: Math | None, sums: Sums) -> Math:
    """Σ of a product, where None is the intercept's 1 and x times x² is x³."""
    factors = [factor for factor in (left, right) if factor]
    if all(factor in POWERS for factor in factors) and factors:
        factors = [POWERS[sum(POWERS.index(factor) + 1 for factor in factors) - 1]]
    elif left and left == right:
        factors = [raised(left, numeral(2))]
    if sums.weighted:
        factors = [letter("w"), *factors]
    return sigma(reduce(beside, factors)) if factors else letter("n")


def _in_symbols(own: Math | None, label: str, terms: Terms, sums: Sums) -> Line:
    left = added([beside(sign, _sum_of(own, of, sums)) for sign, of in terms])
    return Line(f"equation for {label}", left, (related("=", _sum_of(own, letter("y"), sums)),))


def _in_numbers(row: Sequence[Fraction], right: Figure, terms: Terms) -> Line:
    figures = (*map(Figure, row), right)
    *entries, side = (each.in_full() if each.length <= TYPED_DIGITS else each.to(_EQUATION_DIGITS) for each in figures)
    left = added([term_with(entry, sign) for entry, (sign, _) in zip(entries, terms, strict=True) if entry.number])
    exact = side.exact and all(entry.exact for entry in entries)
    return Line("", left, (related("=" if exact else "≈", numeral(side.number)),))


def _as_table(
    matrix: Sequence[Sequence[Fraction]], right: Sequence[Figure], terms: Terms, labels: Sequence[str]
) -> WorkedTable:
    headings = [*(sign for sign, _ in terms), letter("g", "j")]
    body, latex, exact = [], [], True
    for j, (row, side) in enumerate(zip(matrix, right, strict=True)):
        shown = [figure.to(CELL_DIGITS) for figure in (*map(Figure, row[j:]), side)]
        texts, cells = zip(*(plain_numeral(cell.number) for cell in shown), strict=True)
        exact = exact and all(cell.exact for cell in shown)
        body.append(row_html(labels[j], texts, blanks=j))
        blanks = rf"\multicolumn{{{j}}}{{c}}{{}}&" if j else ""
        latex.append(blanks + "&".join(cells))
    content = f"{head_html('Equation', [sign.inline for sign in headings])}<tbody>{''.join(body)}</tbody>"
    footnote = (
        "Each row is one equation, with its right side last. An empty cell equals its mirror across the diagonal."
    )
    footnote += "" if exact else f" {_SOLVED_IN_FULL}"
    return WorkedTable(content, latex_array(headings, latex) if len(terms) <= _MOST_ON_PAPER else "", footnote)


def _checks(working: Working, sums: Sums) -> Iterator[Line]:
    """Each equation, with the solution put into it."""
    solved, right = working.figure("coefficient"), working.figure("right_side")
    first_number = 0 if sums.intercept else 1
    for j, row in enumerate(sums.normal_matrix):
        figures = {"right_side": right[j], "entry": list(map(Figure, row)), "coefficient": solved}
        links = working.worked("right_side", _LEFT_SIDE, figures)
        words = f"check of the equation for {working.rows.labels[j]}"
        yield Line(words, letter("g", str(first_number + j)), tuple(links))


def _solution(working: Working, checks: Sequence[Line], terms: Terms, names: Mapping[str, str]) -> Step:
    results = [
        chained(sign, equals(figure.to(SUMMARY_DIGITS))).inline
        for (sign, _), figure in zip(terms[:_MOST_IN_SUMMARY], working.figure("coefficient"), strict=False)
    ]
    if len(terms) > _MOST_IN_SUMMARY:
        results.append("…")
    result = "".join(f"<span>{each}</span>" for each in results)
    title, why = heading("solution", names)
    columns = ("coefficient", "inverse_diagonal")
    legend = tuple((working.symbol(name), working.words(name)) for name in ("right_side", *columns))
    if checks:
        why += " As a check, put the solution back into the equations."
    return Step("solution", title, result, why, tuple(checks), legend, working.table(columns, {}))
