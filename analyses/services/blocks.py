"""Adding a block of predictors to a model, which makes another analysis."""

from collections.abc import Sequence
from dataclasses import replace

from analyses.model.expressions.parsing import tree_over
from analyses.model.predictors import Predictors
from analyses.model.spec import MAX_TERMS
from analyses.options import Fields, grouped, several
from analyses.options.interactions import interaction
from analyses.services.access import Opened
from analyses.services.creation import Created, Start, analyse
from analyses.services.data import from_analysis, room_to_load
from analyses.services.sharing import visible_columns
from analyses.tables import ColumnInfo, find_column
from analyses.text.notices import Refusal

ANSWERED_WITH_A_BLOCK = ("publish", "read_as", "date_order", "decimal")  # They settle a question about a column.


def predictors_of(opened: Opened) -> Predictors:
    return Predictors(opened.fit.spec.x, opened.fit.spec.interactions)


def add_block(*, opened: Opened, block: Fields, owner_digest: str) -> Created:
    """Fits the larger model. `add` and `as_categories` name columns, and each line of `typed` is a further term."""
    fit, columns = opened.fit, visible_columns(opened)
    if not fit.exact:
        raise Refusal("not_least_squares", "Predictors can be added only to a single sum of terms.", field="add")
    lines = [line.strip() for text in several(block, "typed") for line in text.splitlines() if line.strip()]
    ticked, crossed, coded = (several(block, name) for name in ("add", "cross", "as_categories"))
    if len({*ticked, *coded}) + len(crossed) + len(lines) > MAX_TERMS:
        raise Refusal("too_many_terms", f"A model can have up to {MAX_TERMS} terms. Add fewer.", field="add")
    coded = [find_column(columns, name, "add") for name in coded]
    wider = predictors_of(opened).with_x(*(find_column(columns, name, "add") for name in ticked), *coded)
    for text in crossed:
        wider = wider.with_interaction(interaction(text, "add", columns))
    for line in lines:
        wider = _with_typed(wider, line, columns)
    if wider == predictors_of(opened):
        raise Refusal("nothing_added", "Tick or type at least one predictor that the model lacks.", field="add")
    # Weights of 1/x are written out, or they would be lost with the one x that they stand for.
    start = Start(replace(fit.choices, weights=fit.choices.weights and fit.spec.weights))
    answers = {name: block[name] for name in ANSWERED_WITH_A_BLOCK if name in block}
    fields = grouped(wider.fields(columns)) | answers
    fields["categorical"] = list(dict.fromkeys((*fit.spec.categorical, *coded)))
    with room_to_load(opened.analysis.dataset):
        return analyse(data=from_analysis(opened, answers), fields=fields, owner_digest=owner_digest, start=start)


def _with_typed(predictors: Predictors, line: str, columns: Sequence[ColumnInfo]) -> Predictors:
    try:
        return predictors.with_x(tree_over(columns, line, "add"))
    except Refusal:
        if ":" not in line:
            raise
    return predictors.with_interaction(interaction(line, "add", columns))
