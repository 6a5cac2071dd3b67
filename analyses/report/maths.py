"""The symbol for each quantity, and formulas written in those symbols."""

import unicodedata
from functools import lru_cache

from analyses.by_hand.expressions import Expression, Ref
from analyses.by_hand.formulas import QUANTITIES
from analyses.by_hand.notation import Notation
from analyses.report.typesetting import Binding, Math, beside, bracketed, lowered, numeral, raised, sigma, typeset

_GREEK = {"β": r"\beta", "ε": r"\varepsilon"}


def letter(name: str, index: str = "") -> Math:
    if len(name) == 1:
        base = Math(f"<mi>{name}</mi>", _GREEK.get(name, name))
    else:
        base = Math(f"<mi>{name}</mi>", rf"\mathrm{{{name}}}", Binding.WORD)
    if not index:
        return base
    if index.isdigit():
        return lowered(base, numeral(int(index)))
    italic = Math("".join(f"<mi>{each}</mi>" for each in index), index, Binding.PRODUCT)
    return lowered(base, italic if len(index) == 2 else letter(index))


def _accented(name: str, mark: str, command: str) -> Math:
    return Math(
        f'<mover accent="true"><mi>{name}</mi><mo stretchy="false">{mark}</mo></mover>', rf"\{command}{{{name}}}"
    )


def _of(name: str, argument: Math) -> Math:
    function, inner = letter(name), bracketed(argument)
    return Math(f"<mrow>{function.mathml}{inner.mathml}</mrow>", function.latex + inner.latex, Binding.WORD)


def coefficient_symbol(notation: Notation, term: int | str, *, numbered: bool = True) -> Math:
    """Term 0 is the intercept. Among several slopes, b becomes b₁, b₂ and so on."""
    letters = unicodedata.normalize("NFKC", notation.slope if term else notation.intercept)
    return letter(letters[0], str(term) if term and numbered else letters[1:])


FITTED = _accented("y", "ˆ", "hat")
_R_SQUARED = raised(letter("R"), numeral(2))
_SYMBOLS = {
    **{name: letter(name) for name in ("x", "y", "n", "k", "r", "t", "p", "df")},
    "at": letter("x", "0"),
    "confidence": letter("C"),
    "mean_x": _accented("x", "¯", "bar"),
    "mean_y": _accented("y", "¯", "bar"),
    **{f"s{pair}": letter("S", pair) for pair in ("xy", "xx", "yy")},
    "covariance": _of("Cov", Math("<mi>x</mi><mo>,</mo><mi>y</mi>", "x, y", Binding.SUM)),
    **{f"variance_{name}": _of("Var", letter(name)) for name in "xy"},
    **{f"sd_{name}": letter("s", name) for name in "xy"},
    "prediction": lowered(FITTED, numeral(0)),
    "fitted": FITTED,
    "ss_residual": letter("RSS"),
    "ss_regression": letter("SS", "reg"),
    "ss_total": letter("SS", "total"),
    "residual_sd": letter("s"),
    "r_squared": _R_SQUARED,
    "adj_r_squared": Math(
        "<msubsup><mi>R</mi><mi>adj</mi><mn>2</mn></msubsup>", r"R^{2}_{\mathrm{adj}}", Binding.STACKED
    ),
    "f": letter("F"),
    "t_critical": raised(letter("t"), Math("<mo>∗</mo>", "*")),
    "se_mean": letter("SE", "mean"),
    "se_prediction": letter("SE", "new"),
    **{f"{interval}_low": letter("lower") for interval in ("slope_ci", "term_ci", "ci", "pi")},
    **{f"{interval}_high": letter("upper") for interval in ("slope_ci", "term_ci", "ci", "pi")},
    "weight": letter("w"),
    "total_weight": sigma(letter("w")),
    "weighted_y": sigma(beside(letter("w"), letter("y"))),
    "weighted_y2": sigma(beside(letter("w"), raised(letter("y"), numeral(2)))),
    "term_value": letter("x", "j"),
    "right_side": letter("g", "j"),
    "inverse_diagonal": letter("c", "j"),
    "term_t": letter("t", "j"),
    "term_p": letter("p", "j"),
}


@lru_cache(maxsize=1024)
def symbol(name: str, notation: Notation) -> Math:
    """A quantity that has no letter of its own, such as x − x̄ or Σxy, goes by its formula."""
    match name:
        case "intercept" | "slope":
            return coefficient_symbol(notation, 1 if name == "slope" else 0, numbered=False)
        case "coefficient":
            return coefficient_symbol(notation, "j")
        case "se_intercept" | "se_slope":
            return _of("SE", symbol(name.removeprefix("se_"), notation))
        case "std_error":
            return _of("SE", symbol("coefficient", notation))
    return _SYMBOLS.get(name) or symbolic(QUANTITIES[name].formulas[0], notation)


def has_letter(name: str) -> bool:
    return name in _SYMBOLS or name not in QUANTITIES or name.endswith(("slope", "intercept"))


@lru_cache(maxsize=2048)
def symbolic(expression: Expression, notation: Notation) -> Math:
    return typeset(expression, lambda node: symbol(node.name, notation) if isinstance(node, Ref) else None, beside)
