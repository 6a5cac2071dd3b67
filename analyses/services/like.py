"""Another analysis's model, for other data."""

from collections.abc import Sequence
from dataclasses import replace

from analyses.fitting.result import Fit
from analyses.model.choices import Choices
from analyses.services.access import open_with_secret
from analyses.services.loading import load_outline
from analyses.tables import ColumnInfo, Kind
from analyses.tables.cells.ways import answer
from analyses.tables.lookup import UnknownColumn, counterpart
from analyses.tables.units import Labelled, differing_units
from analyses.text.notices import Refusal
from analyses.text.wording import listed_in_quotes


def choices_like(analysis_id: str, columns: Sequence[ColumnInfo]) -> Choices:
    """Its model on these columns, matched by name, without the rows that were left out by hand."""
    opened = open_with_secret(analysis_id.strip(), None)
    fit = opened.fit
    names = {name: _matching(name, fit, columns) for name in fit.spec.columns}
    kinds = {info.name: info.kind for info in columns}
    choices = replace(fit.choices.with_columns(names, columns), exclusions=())
    for variable in fit.predictors[: len(fit.spec.x_columns)]:
        name = names[variable.name]
        if variable.levels and kinds[name] is not Kind.TEXT and name not in choices.categorical:
            choices = replace(choices, categorical=(*choices.categorical, name))
        elif not variable.levels and kinds[name] != variable.kind:
            message = f"In that model “{variable.name}” holds {variable.kind}s, but here it is read as {kinds[name]}."
            option = answer(name, "time" if variable.is_time_of_day else variable.kind, f"Read it as {variable.kind}s")
            raise Refusal("other_kind", message, field="read_as", options=(option,))
    _require_margins(fit, names, columns)
    _require_same_units(load_outline(opened.analysis.dataset).columns, names, columns)
    return choices


def _require_margins(fit: Fit, names: dict[str, str], columns: Sequence[ColumnInfo]) -> None:
    """Refuses cells without ± for a model that they weighted, which would quietly become an ordinary one."""
    with_margins = {info.name for info in columns if info.has_uncertainty}
    for each in fit.spec.uncertainties if fit.spec.errors_are_known else ():
        if each.size is None and names[str(each.of)] not in with_margins:
            message = f"That model is weighted by cells such as 2.1 ± 0.1 in “{each.of}”, and here they have no ±."
            raise Refusal("no_uncertainty", message, field="like")


def _require_same_units(before: Sequence[ColumnInfo], names: dict[str, str], columns: Sequence[ColumnInfo]) -> None:
    """Refuses another unit, since a model's constants, filters and uncertainties are all in its own."""
    now = {info.name: Labelled(info.name, info.unit) for info in columns}
    for info in (info for info in before if info.name in names):
        if units := differing_units(Labelled(info.name, info.unit), now[names[info.name]]):
            ours, theirs = units
            message = f"“{info.name}” is in {ours} in that model, but in {theirs} here. Convert it, or fit it afresh."
            raise Refusal("other_unit", message, field="like")


def _matching(name: str, fit: Fit, columns: Sequence[ColumnInfo]) -> str:
    found = counterpart(columns, name)
    if found and (found == name or found not in fit.spec.columns):  # T cannot stand for t as well as for itself.
        return found
    needed, has = listed_in_quotes(fit.spec.columns), listed_in_quotes([info.name for info in columns])
    message = f"There is no column “{name}”. The model needs {needed}, and this data has {has}."
    raise UnknownColumn(message, "like", name)
