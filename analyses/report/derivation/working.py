"""Writes out quantities: the formula, the formula with its numbers in, the result, and the table behind a Σ."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from analyses.by_hand.expressions import Apply, Expression, Op, Ref, parts, total
from analyses.by_hand.notation import Notation
from analyses.by_hand.precision import IN_FULL, Figure, Shown, TailArea, all_exact, settle, show
from analyses.report.derivation.steps import Line, Step, WorkedTable
from analyses.report.derivation.tables import RowLabels, WorkedColumn, cell_text, working_table
from analyses.report.maths import has_letter, symbol, symbolic
from analyses.report.typesetting import (
    Math,
    added,
    beside,
    chained,
    negative,
    numeral,
    related,
    times,
    typeset,
)
from analyses.text.digits import TYPED_DIGITS

LINE_DIGITS, CELL_DIGITS, SUMMARY_DIGITS = 6, 5, 4
_MOST_TERMS_WRITTEN = 12
_MOST_IN_SUMMARY = 5
_BALANCED = ("dev_x", "dev_y", "residuals")  # columns whose total is a check
_SHARES = ("r", "r_squared", "adj_r_squared")
_WORKED_IN_DECIMALS = ("ss_residual", "ss_regression", "r_squared", "adj_r_squared", "f")  # nobody wants F = 375/356
# These must be read against a spread, which may be tiny beside them: timestamps, or a narrow interval.
_SPREADS = {
    **dict.fromkeys(("mean_x", "x"), "sd_x"),
    **dict.fromkeys(("mean_y", "y", "prediction", "fitted"), "sd_y"),
    **dict.fromkeys(("slope_ci_low", "slope_ci_high"), "se_slope"),
    **dict.fromkeys(("ci_low", "ci_high", "pi_low", "pi_high"), "se_mean"),
}


def equals(shown: Shown) -> Math:
    return related("<" if shown.is_bound else "=" if shown.exact else "≈", numeral(shown.number))


@dataclass
class Working:
    """Remembers what it has written, so that each step brings in whatever it needs that no earlier step gave."""

    values: Mapping[str, Any]  # a Fraction, a list of them for the rows shown, or None for what does not exist
    formulas: Mapping[str, Expression]  # a quantity without one is given
    words: Callable[[str], str]
    notation: Notation
    why_undefined: Callable[[str], str]
    rows: RowLabels = field(default_factory=lambda: RowLabels("Row", ()))
    symbols: Mapping[str, Math] = field(default_factory=dict)  # beyond the usual ones
    written: set[str] = field(default_factory=set)
    _figures: dict[str, Any] = field(default_factory=dict)

    def step(self, key: str, title: str, why: str, names: Sequence[str], **extras: Any) -> Step:
        """The step that reaches `names`. It has one row worked, then the table, then what follows from its totals."""
        fresh = sorted(self._unwritten(names), key=lambda name: (not self._is_list(name), name in names))
        lines = [self.line(name) for name in fresh if self._has_line(name)]
        if len(lines) == 1 and lines[0].words.lower() == title.lower():
            lines = [replace(lines[0], words="")]
        read = dict.fromkeys(each for name in fresh for each in self._letters(self.formulas[name]))
        legend = [(self.symbol(name), self.words(name)) for name in read if name not in (*fresh, "x", "y")]
        columns = [name for name in fresh if self._is_list(name)]
        summed = {self.formulas[name].inputs[0]: name for name in fresh if _is_total(self.formulas[name])}
        table = self.table(columns, summed) if columns else None
        extras = {"table": table, "lines_above_table": len(columns), **extras}
        return Step(key, title, self.headline(names), why, tuple(lines), tuple(legend), **extras)

    def symbol(self, name: str) -> Math:
        return self.symbols.get(name) or symbol(name, self.notation)

    def figure(self, name: str) -> Any:
        if name not in self._figures:
            value, kind = self.values[name], TailArea if name in ("p", "term_p") else Figure
            self._figures[name] = list(map(kind, value)) if isinstance(value, list) else kind(value)
        return self._figures[name]

    def headline(self, names: Sequence[str]) -> str:
        return "".join(f"<span>{self._headline(name)}</span>" for name in names)

    def line(self, name: str, formula: Expression | None = None, words: str = "") -> Line:
        """A quantity's formula, numbers and result. One with a value for each row is worked for the first row."""
        formula, words = formula or self.formulas[name], words or self.words(name)
        subject, in_symbols = self.symbol(name), self._in_symbols(formula)
        links = [related("=", in_symbols)] if in_symbols != subject else []
        if self.values[name] is None:
            return Line(words, subject, tuple(links), f"This does not exist. {self.why_undefined(name)}")
        figures = {each: self.figure(each) for each in (name, *formula.inputs)}
        if self._is_list(name):
            words = f"{words}, for {'row ' if self.rows.same_units else ''}{self.rows.labels[0]}"
            figures = {each: value[0] if isinstance(value, list) else value for each, value in figures.items()}
        elif self.rows.skipped and _is_total(formula):
            return Line(words, subject, (*links, equals(figures[name].to(self._digits(name, LINE_DIGITS)))))
        return Line(words, subject, (*links, *self.worked(name, formula, figures)))

    def worked(self, name: str, formula: Expression, figures: Mapping[str, Any]) -> list[Math]:
        """The links that follow a formula: its numbers, and what they come to."""
        digits: dict[str, float] = {each: self._digits(each, LINE_DIGITS, figure) for each, figure in figures.items()}
        digits |= self._as_fractions(formula, figures)
        shown = settle([(name, formula)], figures, digits, self.rows.same_units)
        exact = all(all_exact(shown[each]) for each in formula.inputs)
        with_numbers, result = _with_numbers(formula, shown), numeral(shown[name].number)
        links = [related("=" if exact else "≈", with_numbers)]
        if exact and figures[name].is_short_fraction and (short := numeral(figures[name].value)) != with_numbers:
            links.append(related("=", short))
        if result.mathml != with_numbers.mathml:
            links.append(equals(shown[name]._replace(exact=exact and shown[name].exact)))
        return links

    def table(self, names: Sequence[str], totals: Mapping[str, str]) -> WorkedTable:
        """The named columns, after those that they are worked from. `totals` names the sum of any column."""
        claims = [(name, self.formulas[name]) for name in names if name in self.formulas]
        read = dict.fromkeys(each for name in names for each in (*self.formulas.get(name, Ref(name)).inputs, name))
        digits: dict[str, float] = {name: self._digits(name, CELL_DIGITS) for name in read}
        digits |= {name: self._digits(name, LINE_DIGITS) for name in totals.values()}
        figures = {name: self.figure(name) for name in digits}
        for _, formula in claims:
            digits |= self._as_fractions(formula, figures)
        if not self.rows.skipped:
            claims += [(name, total(Ref(column))) for column, name in totals.items() if column in read]
        shown = settle(claims, figures, digits, self.rows.same_units)
        feet = {column: shown[name] for column, name in totals.items()}
        for name in names:
            if name in _BALANCED and not self.rows.skipped and all_exact(shown[name]):
                feet[name] = Figure(sum(self.values[name])).in_full()
        columns = [WorkedColumn(self.symbol(name), shown[name], feet.get(name)) for name in read if self._is_list(name)]
        used = [chained(self.symbol(name), equals(shown[name])).inline for name in read if not self._is_list(name)]
        return working_table(self.rows, columns, f"Worked with {', '.join(used)}." if used else "")

    def _in_symbols(self, formula: Expression) -> Math:
        if not self.symbols:
            return symbolic(formula, self.notation)
        return typeset(formula, lambda node: self.symbol(node.name) if isinstance(node, Ref) else None, beside)

    def _unwritten(self, names: Sequence[str]) -> Iterator[str]:
        for name in names:
            if name not in self.written and name in self.formulas:
                self.written.add(name)
                yield from self._unwritten(self.formulas[name].inputs)
                yield name

    def _has_line(self, name: str) -> bool:
        """Whether it is worked in a line. A long sum is left to the foot of its table, unless it has a symbol."""
        long = self.rows.skipped or len(self.rows.labels) > _MOST_TERMS_WRITTEN
        return has_letter(name) or not (long and _is_total(self.formulas[name]))

    def _letters(self, formula: Expression) -> Iterator[str]:
        for name in formula.inputs:
            yield from [name] if has_letter(name) or name not in self.formulas else self._letters(self.formulas[name])

    def _is_list(self, name: str) -> bool:
        return isinstance(self.values[name], list)

    def _headline(self, name: str) -> str:
        sign = self.symbol(name)
        if self.values[name] is None:
            return f"{sign.inline} does not exist"
        if self._is_list(name):
            cells = show(self.figure(name)[:_MOST_IN_SUMMARY], self._digits(name, SUMMARY_DIGITS))
            texts = [cell_text(cell)[0] for cell in cells]
            more = ", …" if len(self.rows.labels) > len(cells) else ""
            return f"{sign.inline} <span>{'=' if all_exact(cells) else '≈'} {', '.join(texts)}{more}</span>"
        figure = self.figure(name)
        fraction = [equals(figure.in_full())] if figure.is_short_fraction and name not in _WORKED_IN_DECIMALS else []
        return chained(sign, *fraction, equals(figure.to(self._digits(name, SUMMARY_DIGITS)))).inline

    def _digits(self, name: str, digits: int, figures: Any = None) -> int:
        """`digits`, or more to keep a given value whole, a share from reading as 1, and a spread in view."""
        figures = figures or self.figure(name)
        cells = figures if isinstance(figures, list) else [figures]
        if name not in self.formulas and (longest := max(cell.length for cell in cells)) <= TYPED_DIGITS:
            return max(digits, int(longest))
        if name in _SHARES and 0 < abs(figures.value) < 1:
            short_of_1 = 1 - Figure(1 - abs(figures.value)).exponent  # digits that keep it from reading as 1
            return max(digits, short_of_1) if short_of_1 <= TYPED_DIGITS else digits
        if self.values.get(spread := _SPREADS.get(name, "")):
            return max(digits, max(cell.exponent for cell in cells) - self.figure(spread).exponent + digits - 2)
        return digits

    @staticmethod
    def _as_fractions(formula: Expression, figures: Mapping[str, Any]) -> dict[str, float]:
        """The operands to write as fractions: those that keep a line exact without one fraction inside another."""
        single = {name: figures[name] for name in formula.inputs if isinstance(figures[name], Figure)}
        fractions = [name for name, figure in single.items() if figure.length > TYPED_DIGITS]
        if not fractions or not all(single[name].is_short_fraction for name in fractions):
            return {}
        plain = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.SQUARE)
        nests = any(part.op not in plain for part in parts(formula) if isinstance(part, Apply))
        return {} if nests else dict.fromkeys(fractions, IN_FULL)


def _is_total(formula: Expression) -> bool:
    return isinstance(formula, Apply) and formula.op is Op.SUM


def _with_numbers(formula: Expression, shown: Mapping[str, Any], row: int = 0) -> Math:
    def leaf(node: Expression) -> Math | None:
        if isinstance(node, Ref):
            operand = shown[node.name]
            return numeral((operand[row] if isinstance(operand, list) else operand).number)
        if _is_total(node):
            return added(terms(node))
        if isinstance(node, Apply) and node.op is Op.SUBTRACT and _is_total(node.operands[1]):
            # Taken away term by term, since a sum inside brackets could not wrap.
            first = _with_numbers(node.operands[0], shown)
            return added([first, *(term.magnitude or negative(term) for term in terms(node.operands[1]))])
        return None

    def terms(sigma: Any) -> list[Math]:
        return [_with_numbers(sigma.operands[0], shown, each) for each in range(len(shown[sigma.inputs[0]]))]

    return typeset(formula, leaf, times)
