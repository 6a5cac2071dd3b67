"""Remedies for a bend among several predictors: a power or the logarithm of one, or the interaction of two."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from analyses.fitting.arrays import Floats
from analyses.fitting.diagnostics.case import Case
from analyses.fitting.diagnostics.remedies import Trial, whole_response, with_logs
from analyses.fitting.diagnostics.sample import orthonormal, rescaled
from analyses.model.expressions.tree import Tree, call
from analyses.model.expressions.writing import name_of
from analyses.model.spec import MAX_DEGREE, MAX_TERMS
from analyses.text.notices import Option
from analyses.text.wording import shortened

_MOST_TRIED = 2  # of each kind, since every trial refits the sample
_MOST_CROSSED = 10  # predictors whose pairs are looked at


def powers(case: Case) -> list[Trial]:
    """The next power of the predictors that bend most, best first."""
    predictors, trials = case.written_out, []
    for base, column in _most_bent(case):
        power = predictors.next_power(base)
        name = {2: "a square", 3: "a cube"}.get(power, f"power {power}")
        option = Option(f"Add {name} of {_named(base)}", predictors.with_next_power(base).fields())
        trials.append((option, replace(case.sample, terms=np.column_stack([case.sample.terms, column]))))
    return trials if len(case.slopes) < MAX_TERMS else []


def logs_of_one(case: Case) -> Iterator[Trial]:
    lowest = {name: each.low for name, each in zip(case.spec.x_columns, case.predictors, strict=True)}
    for base, _ in _most_bent(case) if case.spec.intercept else ():
        logged = call("ln", base)
        if isinstance(base, str) and lowest[base] > 0 and logged not in case.spec.x:
            option = Option(f"Take logs of {_named(base)}", case.written_out.replaced(base, logged).fields())
            yield option, with_logs(case, whole_response(case.sample), [base])


def products(case: Case) -> Iterator[Trial]:
    """The interactions that would take up most of the scatter, for each degree of freedom."""
    predictors, sample = case.written_out, case.sample
    own = {base: _columns_of(case, base) for base in predictors.bases[:_MOST_CROSSED]}
    present, candidates = set(map(frozenset, predictors.interactions)), {}
    for first, second in combinations(own, 2):
        width = own[first].shape[1] * own[second].shape[1]
        if frozenset((first, second)) not in present and 0 < width <= MAX_TERMS - len(case.slopes):
            candidates[first, second] = (own[first][:, :, None] * own[second][:, None, :]).reshape(-1, width)
    for pair in sorted(candidates, key=lambda pair: -_gain(case, candidates[pair]))[:_MOST_TRIED]:
        label = f"Add the interaction of {_named(pair[0])} and {_named(pair[1])}"
        option = Option(label, predictors.with_interaction(pair).fields())
        yield option, replace(sample, terms=np.column_stack([sample.terms, candidates[pair]]))


def _most_bent(case: Case) -> list[tuple[Tree, Floats]]:
    """Bases, each with the column of its next power."""
    predictors, sample = case.written_out, case.sample
    bases = {case.slopes[column].factors[0].tree: column for column in sample.numeric}
    raised = {
        base: sample.powers(sample.terms[:, column], predictors.next_power(base), 1)
        for base, column in bases.items()
        if base in predictors.x and predictors.next_power(base) <= MAX_DEGREE
    }
    if not raised:
        return []
    beyond = sample.beyond_model(np.hstack(list(raised.values())))
    gains = dict(zip(raised, (sample.residuals @ beyond) ** 2 / ((beyond**2).sum(axis=0) + 1e-12), strict=True))
    return [(base, raised[base]) for base in sorted(raised, key=lambda base: -gains[base])[:_MOST_TRIED]]


def _columns_of(case: Case, base: Tree) -> Floats:
    columns = [at for at, term in enumerate(case.slopes) if [factor.tree for factor in term.factors] == [base]]
    return rescaled(case.sample.terms[:, columns], centre=case.spec.intercept)


def _gain(case: Case, columns: Floats) -> float:
    added = orthonormal(case.sample.beyond_model(columns))
    return float(((added.T @ case.sample.residuals) ** 2).sum()) / max(1, added.shape[1])


def _named(tree: Tree) -> str:
    return shortened(name_of(tree), 40)
