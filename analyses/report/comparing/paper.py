"""Models side by side, as a paper's table. Its cells are plain text, for each writer to escape."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from analyses.fitting.comparing.change import Change
from analyses.fitting.comparing.criteria import InformationCriteria
from analyses.fitting.comparing.nesting import identity
from analyses.fitting.inference import term_interval
from analyses.fitting.result import Fit, Term
from analyses.report.prose.labels import on_fitted_scale, term_label
from analyses.report.prose.listings import compared_with_baselines
from analyses.text.digits import MINUS, TYPED_DIGITS, UNDEFINED, figure, percent, rounded, share
from analyses.text.wording import listed, shortened

_STARS = (0.05, 0.01, 0.001)
_ERROR_DIGITS = 3
_MOST_PLACES = 7


class Beneath(StrEnum):
    """What stands under each estimate."""

    ERROR = "se"
    INTERVAL = "interval"
    STANDARDIZED = "beta"
    P = "p"

    @property
    def label(self) -> str:
        return {"se": "standard error", "interval": "interval", "beta": "standardized β", "p": "p-value"}[self]


@dataclass(frozen=True)
class PaperColumn:
    number: int
    fit: Fit
    criteria: InformationCriteria | None
    change: Change | None  # between this and the entry before; None where there is none, or they cannot be compared


@dataclass(frozen=True)
class PaperCell:
    text: str = ""
    stars: str = ""


@dataclass(frozen=True)
class PaperRow:
    label: str  # empty where the row goes on from the one above
    cells: tuple[PaperCell, ...]


@dataclass(frozen=True)
class PaperTable:
    caption: str
    headings: tuple[str, ...]
    sections: tuple[tuple[PaperRow, ...], ...]  # with a rule between them
    note: str


@dataclass(frozen=True)
class _FTest:
    f: float | None
    df: int
    df_residual: int
    p: float | None


def paper_table(entries: Sequence[PaperColumn], beneath: Beneath, confidence: float) -> PaperTable:
    outcomes = [on_fitted_scale(entry.fit.response) for entry in entries]
    has_one_y = len(set(outcomes)) == 1
    heads = () if has_one_y else (PaperRow("Outcome", tuple(map(PaperCell, outcomes))),)
    sections = heads, tuple(_term_rows(entries, beneath, confidence)), tuple(_fit_rows(entries))
    return PaperTable(
        f"Regression models of {outcomes[0]}" if has_one_y else "Regression models",
        tuple(f"Model {entry.number}" for entry in entries),
        tuple(rows for rows in sections if rows),
        " ".join(_notes(entries, beneath, confidence)),
    )


def _term_rows(entries: Sequence[PaperColumn], beneath: Beneath, confidence: float) -> Iterator[PaperRow]:
    columns = [{_key(entry.fit, term): term for term in entry.fit.terms} for entry in entries]
    labels: dict[Hashable, str] = {"Intercept": "Intercept"}
    for entry, terms in zip(entries, columns, strict=True):
        labels |= {key: _label(entry.fit, term) for key, term in terms.items() if key not in labels}
    for key, label in labels.items():
        row = [(entry.fit, terms.get(key)) for entry, terms in zip(entries, columns, strict=True)]
        if present := [term for _, term in row if term]:
            errors = [term.std_error for term in present if term.std_error]
            written = _to_the_digits_of(errors, [term.estimate for term in present])
            cells = (PaperCell(written(term.estimate), _stars(term.p)) if term else PaperCell() for _, term in row)
            yield PaperRow(label, tuple(cells))
            under = [_under(fit, term, beneath, confidence, written) if term else "" for fit, term in row]
            if any(under):
                yield PaperRow("", tuple(map(PaperCell, under)))


def _key(fit: Fit, term: Term) -> Hashable:
    return identity(fit, term) if fit.exact else term.name


def _label(fit: Fit, term: Term) -> str:
    is_one_level = len(term.factors) == 1 and term.has_level
    return shortened(term.name) if is_one_level or not fit.exact else term_label(fit, term)


def _to_the_digits_of(errors: Sequence[float], estimates: Sequence[float]) -> Callable[[float], str]:
    """Writes a row's figures to the same places: those that give its smallest standard error three digits."""
    if not errors:
        return figure
    places = max(0, _ERROR_DIGITS - 1 - rounded(min(errors), _ERROR_DIGITS).adjusted())
    largest = rounded(max([*errors, *map(abs, estimates)]), TYPED_DIGITS).adjusted()
    if places > _MOST_PLACES or largest + places >= TYPED_DIGITS:
        last = rounded(min(errors), _ERROR_DIGITS).adjusted() - _ERROR_DIGITS
        return lambda value: figure(value, min(max(_ERROR_DIGITS, rounded(value, 1).adjusted() - last), TYPED_DIGITS))
    return lambda value: _to_places(value, places)


def _to_places(value: float | None, places: int) -> str:
    if value is None or abs(value) >= 10**TYPED_DIGITS:
        return figure(value)
    separator = "," if abs(value) >= 10_000 else ""
    return f"{value:z{separator}.{places}f}".replace("-", MINUS)


def _stars(p: float | None) -> str:
    return "" if p is None else "*" * sum(p < level for level in _STARS)


def _p(p: float | None) -> str:
    return "< 0.001" if p is not None and p < _STARS[-1] else _to_places(p, 3)


def _under(fit: Fit, term: Term, beneath: Beneath, confidence: float, written: Callable[[float], str]) -> str:
    if beneath is Beneath.STANDARDIZED:
        return "" if term.standardized is None else f"({_to_places(term.standardized, 3)})"
    if beneath is Beneath.P:
        return f"({_p(term.p)})"
    if beneath is Beneath.INTERVAL and (interval := term_interval(fit, term, confidence)):
        return f"[{written(interval[0])}, {written(interval[1])}]"
    return f"({UNDEFINED if term.std_error is None or beneath is Beneath.INTERVAL else written(term.std_error)})"


def _share(value: float | None) -> str:
    """Three places, unless they would pass a share off as 0 or 1."""
    is_extreme = value is not None and round(abs(value), 3) in (0, 1) and abs(value) not in (0, 1)
    return share(value, 2) if is_extreme else _to_places(value, 3)


def _fit_rows(entries: Sequence[PaperColumn]) -> Iterator[PaperRow]:
    def row(label: str, texts: Sequence[str]) -> PaperRow:
        return PaperRow(label, tuple(map(PaperCell, texts)))

    models = [entry.fit.model for entry in entries]
    yield row("N", [f"{model.n:,}" for model in models])
    yield row("R²", [_share(model.r_squared) for model in models])
    yield row("Adjusted R²", [_share(model.adj_r_squared) for model in models])
    spread = _to_the_digits_of([model.residual_sd for model in models if model.residual_sd], ())
    yield row(
        "Residual SD", [UNDEFINED if model.residual_sd is None else spread(model.residual_sd) for model in models]
    )
    yield from _f_rows("F", [_FTest(model.f, model.df_model, model.df_residual, model.p) for model in models])
    changes = [entry.change for entry in entries]
    if any(changes):
        yield row("ΔR²", [_share(_gain(entry)) if entry.change else "" for entry in entries])
        tests = [_FTest(each.f, each.df, each.df_residual, each.p) if each else None for each in changes]
        yield from _f_rows("F for change", tests)
    if any(change and change.p is not None for change in changes):
        yield row("p for change", [_p(change.p) if change else "" for change in changes])
    if all(changes[1:]):
        yield row("AIC", [_to_places(entry.criteria.aic if entry.criteria else None, 2) for entry in entries])
        yield row("BIC", [_to_places(entry.criteria.bic if entry.criteria else None, 2) for entry in entries])


def _gain(entry: PaperColumn) -> float | None:
    """From the column before to this one, which is a loss where this is the smaller model."""
    assert entry.change
    gain = entry.change.delta_r_squared
    return -gain if gain and entry.change.second is not entry.fit else gain


def _f_rows(label: str, tests: Sequence[_FTest | None]) -> Iterator[PaperRow]:
    figures = [PaperCell(_to_places(test.f, 2), _stars(test.p)) if test else PaperCell() for test in tests]
    degrees = [f"{test.df}, {test.df_residual}" if test and test.f is not None else "" for test in tests]
    if any(degrees):
        yield PaperRow(label, tuple(figures))
        yield PaperRow("df", tuple(map(PaperCell, degrees)))


def _notes(entries: Sequence[PaperColumn], beneath: Beneath, confidence: float) -> Iterator[str]:
    under = {
        Beneath.ERROR: "standard errors in parentheses",
        Beneath.INTERVAL: f"{percent(confidence)} confidence intervals in brackets",
        Beneath.STANDARDIZED: "standardized coefficients (β) in parentheses",
        Beneath.P: "two-sided p-values in parentheses",
    }
    yield f"Unstandardized coefficients, with {under[beneath]}."
    remarks: dict[str, list[str]] = {}
    for entry in entries:
        for remark in _remarks(entry.fit):
            remarks.setdefault(remark, []).append(str(entry.number))
    for remark, numbers in remarks.items():
        which = f"{'Models' if len(numbers) > 1 else 'Model'} {listed(numbers)}"
        yield f"{remark} ({which})." if len(numbers) < len(entries) else f"{remark}."
    changes = [entry.change for entry in entries[1:]]
    if any(changes):
        yield "Each change is from the model to its left."
    if any(change and change.mixes_baselines for change in changes):
        yield "Beside a model with an intercept, ΔR² is measured about the mean."
    if not all(changes):
        yield "Models that differ in their outcome, weights or rows are not compared."
    yield " ".join(
        f"{'*' * count} p < {level}.".replace(" ", "\N{NO-BREAK SPACE}") for count, level in enumerate(_STARS, 1)
    )


def _remarks(fit: Fit) -> Iterator[str]:
    for variable in compared_with_baselines(fit) if fit.exact else ():
        yield f"The baseline of {shortened(variable.name)} is {shortened(variable.levels[0])}"
    if weights := fit.spec.weights_name:
        yield f"Weighted by {shortened(weights)}"
    if fit.model.chi_squared is not None:
        yield "Standard errors take the uncertainties as known"
    if fit.spec.robust:
        yield "Standard errors and F tests are robust (HC3)"
    if fit.exact and not fit.spec.intercept:
        yield "R² is uncentered, since there is no intercept"
