"""Changes to the model. Each is allowed by the data, and comes with the sample refitted so that it can be tried."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample, rescaled
from analyses.fitting.diagnostics.verdicts import Finding, Measure, alarms
from analyses.model.expressions.tree import Tree, call
from analyses.model.expressions.values import floats_of
from analyses.model.expressions.writing import name_of
from analyses.model.spec import MAX_DEGREE
from analyses.text.notices import Option
from analyses.text.wording import shortened

Trial = tuple[Option, Sample]


def that_work(case: Case, trials: Iterable[Trial], measure: Measure, before: Finding) -> tuple[Option, ...]:
    """Those that end the alarm; failing any, those that halve the departure."""
    results = [(option, measure(sample)) for option, sample in trials if case.can_refit(sample)]
    cures = tuple(option for option, after in results if not alarms(after))
    return cures or tuple(option for option, after in results if after and after.size <= before.size / 2)


def higher_degrees(case: Case) -> Iterator[Trial]:
    if not (case.spec.is_polynomial and case.sample.numeric):
        return
    sample, name = case.sample, shortened(name_of(case.choices.x[0]))
    for degree in range(sample.degree + 1, min(sample.degree + 2, MAX_DEGREE) + 1):
        raised = replace(sample, terms=sample.powers(sample.terms[:, 0], 1, degree), degree=degree)
        if case.can_refit(raised):
            label = f"Add a square of {name}" if degree == 2 else f"Fit a polynomial of degree {degree}"
            yield Option(label, (("degree", str(degree)),)), raised


def free_intercept(case: Case) -> Iterator[Trial]:
    if not case.spec.intercept:
        yield Option("Fit an intercept", (("intercept", "true"),)), replace(case.sample, intercept=True)


def logs(case: Case, *, of_x_alone: bool) -> Iterator[Trial]:
    """Trials with logarithms. None through the origin, where a logarithm would force the fit through 1 instead."""
    spec, sample = case.spec, case.sample
    if not spec.intercept:
        return
    numeric = [predictor for predictor in case.predictors if predictor.kind != "category"]
    are_columns = all(isinstance(tree, str) for tree in spec.bases)
    x_allowed = are_columns and bool(numeric) and all(predictor.low > 0 for predictor in numeric)
    numbers = case.number_columns
    x_name = numeric[0].name if len(numeric) == 1 else "the predictors"
    x_fields, y_field = _logged_fields(case), ("y_transform", "ln")
    if x_allowed and of_x_alone:
        yield Option(f"Take logs of {x_name}", x_fields), with_logs(case, whole_response(sample), numbers)
    if spec.y_transform is None and case.response.low > 0:
        logged = replace(whole_response(sample), response=rescaled(np.log(case.rows.y[sample.positions]), centre=True))
        yield Option(f"Take logs of {case.response.name}", (y_field,)), logged
        if x_allowed:
            label = f"Take logs of {case.response.name} and {x_name}"
            yield Option(label, (*x_fields, y_field)), with_logs(case, logged, numbers)


def reciprocal_weights(case: Case) -> Iterator[Trial]:
    """Trials with weights of 1/x and 1/x². A column of weights is the user's own knowledge, and is left alone."""
    x = case.predictors[0]
    if not case.has_one_numeric_x or x.low <= 0 or case.spec.weights_are_given:
        return
    reciprocal = x.low / case.rows.x[0][case.sample.positions]
    for weights, shown, roots in (("1/x", "", np.sqrt(reciprocal)), ("1/x^2", "²", reciprocal)):
        if weights != case.spec.weights_shorthand:
            option = Option(f"Weight by 1/{x.name}{shown}", (("weights", weights),))
            yield option, replace(case.sample, root_weights=roots)


def whole_response(sample: Sample) -> Sample:
    """The sample with its trend put back, for new terms, which no longer span the old trend."""
    return replace(
        sample, response=rescaled(sample.trend + sample.response, centre=True), trend=np.zeros_like(sample.trend)
    )


def with_logs(case: Case, sample: Sample, logged: Collection[Tree]) -> Sample:
    """The sample with the logarithms of some bases in their place."""
    columns = {name: x[sample.positions] for name, x in zip(case.spec.x_columns, case.rows.x, strict=True)}
    # Centring keeps digits, but changes the model unless every part of a term is a term too.
    present = {frozenset(Counter(term.factors).items()) for term in case.terms}
    parts = (Counter(term.factors) - Counter([factor]) for term in case.slopes for factor in term.factors)
    can_centre = all(frozenset(part.items()) in present for part in parts)
    categories = {factor.tree for term in case.slopes for factor in term.factors if factor.level is not None}
    bases: dict[Tree, Floats] = {}
    for base in case.spec.bases:
        values = floats_of(call("ln", base) if base in logged else base, columns)
        bases[base] = values if base in categories else rescaled(values, centre=can_centre)
    return replace(sample, terms=np.column_stack([term.at(bases) for term in case.slopes]).astype(float))


def _logged_fields(case: Case) -> tuple[tuple[str, str], ...]:
    """The shorthand would take the logarithm of a square, and not the square of a logarithm."""
    if all(isinstance(tree, str) for tree in case.choices.x):
        return (("x_transform", "ln"),)
    predictors = case.written_out
    for name in case.number_columns:
        predictors = predictors.replaced(name, call("ln", name))
    return predictors.fields()
