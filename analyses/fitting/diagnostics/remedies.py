"""Changes to the model. Each is allowed by the data, and comes with the sample refitted so that it can be tried."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.sample import Sample, rescaled
from analyses.fitting.diagnostics.verdicts import Finding, Measure, alarms
from analyses.model.expressions.tree import Tree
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
    if not (case.has_one_numeric_x and case.spec.is_polynomial):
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
    x_name = numeric[0].name if len(numeric) == 1 else "the predictors"
    x_field, y_field = ("x_transform", "ln"), ("y_transform", "ln")
    if x_allowed and of_x_alone:
        yield Option(f"Take logs of {x_name}", (x_field,)), _log_x(case, _whole_response(sample))
    if spec.y_transform is None and case.response.low > 0:
        logged = replace(_whole_response(sample), response=rescaled(np.log(case.rows.y[sample.positions]), centre=True))
        yield Option(f"Take logs of {case.response.name}", (y_field,)), logged
        if x_allowed:
            yield Option(f"Take logs of {case.response.name} and {x_name}", (x_field, y_field)), _log_x(case, logged)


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


def _whole_response(sample: Sample) -> Sample:
    """The sample with its trend put back, for new terms, which no longer span the old trend."""
    return replace(
        sample, response=rescaled(sample.trend + sample.response, centre=True), trend=np.zeros_like(sample.trend)
    )


def _log_x(case: Case, sample: Sample) -> Sample:
    bases: dict[Tree, Floats] = {}
    for name, predictor, every_row in zip(case.spec.x_columns, case.predictors, case.rows.x, strict=True):
        values = every_row[sample.positions]
        bases[name] = values if predictor.levels else rescaled(np.log(values), centre=True)
    return replace(sample, terms=np.column_stack([term.at(bases) for term in case.slopes]).astype(float))
