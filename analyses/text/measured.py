"""A value with its uncertainty, as a lab report gives them."""

from decimal import ROUND_HALF_UP, Context, Decimal

from analyses.text.digits import MINUS, TYPED_DIGITS, figure, rounded, superscript

_PLAIN_EXPONENTS = range(-4, 7)
_DIGITS_OF_UNCERTAINTY = 2
_CONTEXT = Context(prec=2 * TYPED_DIGITS, rounding=ROUND_HALF_UP)


def measured(value: float, uncertainty: float | None, unit: str | None = None) -> str:
    """`4.035 ± 0.045 s`: the uncertainty has two digits, and the value stops at the same place."""
    after = "" if not unit else unit if unit == "%" else f" {unit}"
    if not uncertainty:
        return figure(value, 6) + after
    margin, centre = rounded(uncertainty, _DIGITS_OF_UNCERTAINTY), Decimal(repr(float(value)))
    exponent = max(abs(centre), margin).adjusted()
    last_place = margin.adjusted() - _DIGITS_OF_UNCERTAINTY + 1
    if exponent - last_place >= TYPED_DIGITS:
        return f"{figure(value, TYPED_DIGITS)} ± {figure(uncertainty, _DIGITS_OF_UNCERTAINTY)}{after}"
    power = 0 if exponent in _PLAIN_EXPONENTS else exponent
    step = Decimal(1).scaleb(last_place - power)
    pair = " ± ".join(f"{_CONTEXT.quantize(each.scaleb(-power), step):zf}" for each in (centre, margin))
    pair = pair.replace("-", MINUS)
    return f"({pair}) × 10{superscript(power)}{after}" if power else pair + after
