"""A fitted curve in words."""

from analyses.fitting.evidence import Verdict
from analyses.fitting.result import Fit
from analyses.report.curves.along_x import along_x
from analyses.report.curves.equation import curve_name, in_letters
from analyses.report.curves.meanings import meanings
from analyses.report.family import Parameter
from analyses.report.prose.labels import in_prose, on_fitted_scale, predictor_names
from analyses.report.prose.units import fitted_unit, with_unit
from analyses.report.prose.vocabulary import weighted_or_plain
from analyses.text.digits import count, estimate_figure, figure, percent, share
from analyses.text.wording import shortened

_FEW_RESIDUAL_DF = 4
_MOST_DIGITS = 9  # in a sentence, where a perfect fit's interval would ask for all sixteen
_LONGEST_FORMULA = 200


def reading(fit: Fit, confidence: float) -> tuple[str, ...]:
    model, rows = fit.model, count(fit.model.n, "row")
    if not (model.ss_residual or fit.spec.errors_are_known):
        exactly = f"It fits all {rows} exactly, leaving no scatter to estimate uncertainty from."
        return _finding(fit, confidence), exactly
    if fit.spec.weights is None:
        miss = with_unit(figure(model.residual_sd, 2), fitted_unit(fit.response))
        closeness = f"A typical row misses the curve by {miss}."
    else:
        closeness = "Rows with more weight count for more in the fit."
    caveat = "The parameters mean this only if the shape is the right one, which a close fit does not prove."
    if any(check.verdict is Verdict.PROBLEM for check in fit.checks):
        caveat = "A check of the assumptions finds a problem, so the parameters and their intervals may mislead."
    elif model.df_residual < _FEW_RESIDUAL_DF:
        caveat = f"With {count(len(fit.terms), 'parameter')}, {rows} are few to go on."
    elif not fit.spec.curve:
        caveat = "A close fit does not prove that the equation is the right one."
    return _finding(fit, confidence), closeness, caveat


def _finding(fit: Fit, confidence: float) -> str:
    y, x = in_prose(fit.response), along_x(fit)
    found = {meaning.name: meaning for meaning in meanings(fit, confidence)}

    def digits(name: str) -> int:
        return min(found[name].digits, _MOST_DIGITS)

    def amount(name: str) -> str:
        return with_unit(estimate_figure(found[name].estimate, digits(name)), found[name].unit)

    def at(name: str) -> str:
        return x.at(found[name].estimate, digits(name))

    def is_above_0(name: str) -> bool:
        return found[name].estimate > 0

    match fit.spec.curve:
        case "exponential" if found["k"].estimate:
            verb, name = ("doubles", "Doubling time") if is_above_0("k") else ("halves", "Half-life")
            return f"Predicted {y} {verb} {x.with_each(found[name].estimate)}."
        case "power":
            return f"Predicted {y} goes as {x.name} to the power {amount('b')}."
        case "plateau" if is_above_0("k"):
            way, halving = "falls" if is_above_0("a") else "rises", x.with_each(found["Half-life"].estimate)
            return f"Predicted {y} {way} towards {amount('c')}, halving the gap {halving}."
        case "plateau":
            return f"Predicted {y} does not level off: it moves ever faster away from {amount('c')} {x.onwards}."
        case "michaelis_menten":
            return f"Predicted {y} levels off towards {amount('Vmax')}, and is halfway {at('Km')}."
        case "logistic":
            ends = ("0", amount("top")) if is_above_0("k") else (amount("top"), "0")
            return f"Predicted {y} goes from {ends[0]} to {ends[1]}, and is halfway {at('midpoint')}."
        case "logistic4":
            way, first, last = ("rises", "bottom", "top") if is_above_0("hill") else ("falls", "top", "bottom")
            course = f"{way} from {amount(first)} to {amount(last)}"
            return f"Predicted {y} {course}, and is halfway {at('EC50')}."
        case "gaussian":
            turn = "peaks" if is_above_0("height") else "is lowest"
            return f"Predicted {y} {turn} {at('centre')}, at {amount('height')}."
    return f"This is the closest fit found of {shortened(formula(fit), _LONGEST_FORMULA)}."


def formula(fit: Fit) -> str:
    return f"{on_fitted_scale(fit.response)} = {in_letters(fit)[0]}"


def apa_sentence(fit: Fit, confidence: float) -> str:
    estimates = [
        f"{each.name} = {each.estimate_text}"
        + (f", {percent(confidence)} CI [{_ends(each)}]" if each.is_bounded else "")
        for each in meanings(fit, confidence)
    ]
    method = weighted_or_plain(fit.spec, f"nonlinear least squares (N = {fit.model.n:,})")
    return (
        f"The {curve_name(fit)} {formula(fit)} was fitted to {predictor_names(fit)} by {method}: "
        f"{'; '.join(estimates)}; "
        f"residual SD = {figure(fit.model.residual_sd, 3)}, R² = {share(fit.model.r_squared, 3)}."
    )


def _ends(parameter: Parameter) -> str:
    return ", ".join(estimate_figure(end, parameter.digits) for end in (parameter.ci_low, parameter.ci_high))
