"""The test of whether the groups' fits differ, step by step."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from analyses.by_hand.expressions import Expression, Op, Ref, apply, square, total, value_or_none
from analyses.by_hand.notation import Notation
from analyses.by_hand.parallel import LINE_FORMULAS, TEST_FORMULAS, centred, within_groups
from analyses.by_hand.solution import solve
from analyses.fitting.result import Fit
from analyses.report.derivation.steps import Step
from analyses.report.derivation.tables import RowLabels
from analyses.report.derivation.working import Working
from analyses.report.groups.prose import name_of_group, what_is_compared
from analyses.report.maths import letter
from analyses.report.typesetting import Math, numeral, raised
from analyses.text.digits import as_typed, figure, p_statement

_SYMBOLS_AND_WORDS = {
    "rss": (letter("RSS", "g"), "a group's residual sum of squares, from its own fit"),
    "df_own": (letter("df", "g"), "a group's degrees of freedom"),
    "rss_separate": (letter("RSS", "own"), "residual sum of squares when each group has its own fit"),
    "df_separate": (letter("df", "2"), "degrees of freedom left by the separate fits"),
    "groups": (letter("G"), "number of groups"),
    "tested": (letter("k"), "number of coefficients that the groups would share"),
    "df_test": (letter("df", "1"), "number of coefficients that sharing saves"),
    "rss_shared": (letter("RSS", "shared"), "residual sum of squares when the groups share those coefficients"),
    "f_groups": (letter("F"), "F statistic"),
    **{f"s{pair}_own": (letter("S", pair), f"a group's own S{pair}") for pair in ("xx", "xy", "yy")},
    **{f"s{pair}_all": (letter("W", pair), f"S{pair} within the groups") for pair in ("xx", "xy", "yy")},
    "shared_slope": (letter("b", "shared"), "the slope of the best parallel lines"),
    "own_slope": (letter("b", "g"), "a group's slope"),
    "own_error": (letter("SE", "g"), "its standard error"),
    "precision": (letter("w", "g"), "its weight"),
    "chi_squared": (raised(Math("<mi>χ</mi>", r"\chi"), numeral(2)), "χ² statistic"),
}
_PLACES_OF_SUMS = {"xx": (0, 0), "xy": (0, 1), "yy": (1, 1)}  # in what `centred` gives
_KNOWN_ERRORS: dict[str, Expression] = {
    "precision": apply(Op.DIVIDE, 1, square(Ref("own_error"))),
    "shared_slope": total(Ref("precision") * Ref("own_slope")) / total(Ref("precision")),
    "chi_squared": total(Ref("precision") * square(Ref("own_slope") - Ref("shared_slope"))),
}


def comparing_steps(fit: Fit, notation: Notation) -> Iterator[Step]:
    test, own = fit.equal_slopes, [group.fit for group in fit.groups]
    assert test
    if test.ss_shared is not None:
        yield from _by_extra_squares(fit, notation, test.ss_shared)
    elif test.f is not None and test.p is not None:
        slopes = [each.slopes[0] for each in own]
        values = {"own_slope": [as_typed(slope.estimate) for slope in slopes]}
        values["own_error"] = [as_typed(slope.std_error or 0) for slope in slopes]
        why = (
            "The slopes' standard errors come from the stated uncertainties. If the groups have one true slope, each "
            "should lie about one standard error from the weighted mean of them all."
        )
        note = f"On {test.df} degrees of freedom, {p_statement(test.p)}."
        working = _working(fit, notation, values, _KNOWN_ERRORS)
        yield working.step("separate", "Test of equal slopes", why, ["chi_squared"], note=note)


def _by_extra_squares(fit: Fit, notation: Notation, shared: float) -> Iterator[Step]:
    test, own = fit.equal_slopes, [group.fit for group in fit.groups]
    assert test
    values: dict[str, Any] = {
        "rss": [each.solution.ss_residual if each.exact else as_typed(each.model.ss_residual) for each in own],
        "df_own": [Fraction(each.model.df_residual) for each in own],
        "groups": Fraction(len(own)),
        "tested": Fraction(test.df, len(own) - 1),
    }
    formulas: dict[str, Expression] = dict(TEST_FORMULAS)
    is_line = own[0].exact is not None and len(own[0].slopes) == 1
    if is_line:
        tables = [centred(each.sums) for each in own]
        values |= {f"s{pair}_own": [each[at] for each in tables] for pair, at in _PLACES_OF_SUMS.items()}
        formulas = LINE_FORMULAS | formulas
    elif own[0].exact:
        values["rss_shared"] = solve(within_groups([each.sums for each in own])).ss_residual
    else:
        values["rss_shared"] = as_typed(shared)
    working = _working(fit, notation, values, formulas)
    why = "Every group is fitted as above. What the separate fits leave unexplained adds up, and so do their df."
    yield working.step("separate", "What the separate fits leave", why, ["rss_separate", "df_separate"])
    why = (
        "Now suppose that the groups differ only in height: each keeps its intercept, and all share the rest. "
        "Adding up the sums taken about each group's own means gives the best such fit."
    )
    if not own[0].exact:
        why = "Now suppose that the groups do not differ at all. One curve is fitted to every row, in the same way."
    elif not own[0].spec.intercept:
        why = "Now suppose that the groups do not differ at all. Adding up their sums gives the best single fit."
    reached = ["shared_slope", "rss_shared"] if is_line else ["rss_shared"]
    yield working.step("shared", "What a shared fit leaves", why, reached)
    things = what_is_compared(fit)
    why = (
        f"Sharing can only add to what is left. If the true {things} are the same, each coefficient saved adds about "
        "as much as one degree of freedom of scatter, and F is near 1."
    )
    note = "" if test.p is None else f"On {test.df} and {test.df_residual} degrees of freedom, {p_statement(test.p)}."
    if fit.spec.robust and test.f is not None:
        note = f"This F assumes an equal spread. The robust Wald F, which the results give, is {figure(test.f)}. {note}"
    yield working.step("equal_slopes", f"Test of equal {things}", why, ["df_test", "f_groups"], note=note)


def _working(fit: Fit, notation: Notation, given: Mapping[str, Any], formulas: Mapping[str, Expression]) -> Working:
    values = dict(given)
    for name, formula in formulas.items():
        values[name] = value_or_none(formula, values)
    reason = fit.equal_slopes.why_none if fit.equal_slopes else ""
    return Working(
        values,
        formulas,
        lambda name: _SYMBOLS_AND_WORDS[name][1],
        notation,
        lambda _: reason,
        RowLabels("Group", tuple(name_of_group(fit, group) for group in fit.groups), same_units=False),
        {name: symbol for name, (symbol, _) in _SYMBOLS_AND_WORDS.items()},
    )
