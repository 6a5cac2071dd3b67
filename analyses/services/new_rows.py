"""Reading rows to predict for, and finding a model's columns among them. Nothing here is stored."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import pyarrow as pa

from analyses.fitting.result import Fit, Variable
from analyses.fitting.using.many import asked_for, own_weights
from analyses.fitting.using.new_values import new_values
from analyses.fitting.using.same_scale import require_same_scale
from analyses.fitting.variables import level_index
from analyses.model.expressions.tree import names_in
from analyses.options import Fields, merged, several
from analyses.services.data import Upload, from_upload, other_sheets_searched
from analyses.tables import Column, Kind, Table, cell_texts, find_column, require_settled
from analyses.tables.lookup import UnknownColumn, counterpart
from analyses.text.notices import Option, Refusal
from analyses.text.wording import listed_in_quotes

_ONE_A_LINE = {"separator": ["tab"]}
_NO_NAMES = {"header_row": ["0"]}
_LABELS = {"read_as": ["#1=text"]}  # Unless it is told so, the reader refuses a table without numbers.
_DECIMAL_COMMAS = Option("The commas are decimal marks", (("separator", "tab"), ("decimal", "comma")))


@dataclass(frozen=True)
class NewRows:
    table: Table  # every column that was sent, with the model's under the model's names
    notes: tuple[str, ...]  # on how it was read


def read_new_rows(fit: Fit, upload: Upload, fields: Fields) -> NewRows:
    variables = asked_for(fit)
    table, fields, names = _found(variables, upload, fields)
    if ways := list(_read_as_the_model_needs(fit, table, names, fields)):
        table = from_upload(upload, merged(fields, {"read_as": ways})).table
    notes = []
    if table.reading.options.header_row == 0:
        table = _as_one_column(table, fields) if len(table.columns) > len(variables) else table
        in_order = listed_in_quotes([variable.name for variable in variables])
        notes.append(f"There are no column names, so the values are taken as {in_order}.")
    weights = _weight_columns(fit, table)
    for name in names | weights:
        require_settled(table[name])
    for name, in_fit in names.items():
        require_same_scale(fit.predictor(in_fit), table, name, is_mark_given=any(several(fields, "decimal")))
    names |= weights
    columns = [
        replace(each, info=replace(each.info, name=names.get(each.info.name, each.info.name))) for each in table.columns
    ]
    table = replace(table, columns=tuple(columns))
    of_columns = (note for name in names.values() for note in table[name].info.notes)
    said = (note for note in (*table.reading.notes, *of_columns) if note.code != "no_header")
    return NewRows(table, (*notes, *(f"{note.message} {note.private_detail}".strip() for note in said)))


def _found(variables: Sequence[Variable], upload: Upload, fields: Fields) -> tuple[Table, Fields, dict[str, str]]:
    """The first reading that has the model's columns: its table, its fields, and its names with the model's."""
    first: Refusal | None = None
    for assumed in _readings(variables):
        if any(several(fields, name) for name in assumed if name != "read_as"):
            continue
        tried = merged(assumed, {name: values for name, values in fields.items() if any(values)})
        try:
            data = from_upload(upload, tried)
            if data.table.reading.options.header_row == 0:
                return data.table, tried, _by_place(variables, data.table, assumed)
            with other_sheets_searched(data.table.reading, data.source, upload):
                return data.table, tried, _by_name(variables, data.table)
        except Refusal as refusal:
            is_of_layout = refusal.code in (
                "unknown_column",
                "no_names",
                "no_numbers",
                "no_rows",
                "ambiguous_separator",
            )
            if not (first or is_of_layout):
                raise
            if first is None or (first.code == "no_numbers" and is_of_layout):
                first = refusal
    assert first
    raise first


def _readings(variables: Sequence[Variable]) -> Iterator[Fields]:
    """The ways to try reading the rows. A short list gives little to go on, so the model's needs may settle it."""
    yield {}
    layouts: list[Fields] = [{}, _ONE_A_LINE] if len(variables) == 1 else [{}]
    if all(variable.levels for variable in variables):
        yield from ({**layout, **names, **_LABELS} for names in ({}, _NO_NAMES) for layout in layouts[::-1])
    else:
        yield from layouts[1:]


def _by_name(variables: Sequence[Variable], table: Table) -> dict[str, str]:
    infos, names = [column.info for column in table.columns], dict[str, str]()
    for variable in variables:
        name = counterpart(infos, variable.name) or counterpart(infos, variable.symbol)
        if name is None:
            needed = listed_in_quotes([each.name for each in variables])
            has = listed_in_quotes([info.name for info in infos])
            message = f"There is no column “{variable.name}”. The model needs {needed}, and these rows have {has}."
            raise UnknownColumn(message, "file", variable.name)
        if names.setdefault(name, variable.name) != variable.name:
            message = f"“{name}” could be “{names[name]}” or “{variable.name}”. Give each a column of its own."
            raise Refusal("ambiguous_column", message, field="file")
    return names


def _by_place(variables: Sequence[Variable], table: Table, assumed: Fields) -> dict[str, str]:
    """Matches unnamed columns to the model's, in order. One predictor's values may also run along a line."""
    is_a_line = len(variables) == 1 and table.row_count == 1
    # A first line that was only assumed to be data must prove it.
    is_forced = bool(assumed) and not all(
        level_index(variable.levels, cell_texts(column, [0])[0]) is not None
        for variable, column in zip(variables, table.columns, strict=False)
    )
    above = {text.strip().casefold() for text, _ in table.reading.skipped}
    if is_forced or variables[0].name.casefold() in above or not (is_a_line or len(table.columns) == len(variables)):
        needed = listed_in_quotes([variable.name for variable in variables])
        message = f"These rows have no column names. Add a first line that names {needed}, or give just those values."
        may_be_decimals = len(variables) == 1 and table.reading.options.separator == "comma"
        raise Refusal("no_names", message, field="file", options=(_DECIMAL_COMMAS,) if may_be_decimals else ())
    return {column.info.name: variable.name for variable, column in zip(variables, table.columns, strict=False)}


def _as_one_column(table: Table, fields: Fields) -> Table:
    first, *others = table.columns
    for column in table.columns:
        require_settled(column)
    if any((each.info.kind, each.info.unit) != (first.info.kind, first.info.unit) for each in others):
        raise Refusal("no_names", "These values are not all of one kind. Put each on a line of its own.", field="file")
    could_be_one = len(others) == 1 and first.info.kind is Kind.NUMBER and table.reading.options.separator == "comma"
    if could_be_one and not several(fields, "separator") and all(_is_whole(each) for each in table.columns):
        options = (Option("They are two numbers", (("separator", "comma"),)), _DECIMAL_COMMAS)
        message = "This could be two numbers, or one with a decimal comma."
        raise Refusal("ambiguous_number", message, field="separator", options=options)
    return replace(table, columns=(Column(first.info, pa.concat_arrays([each.values for each in table.columns])),))


def _is_whole(column: Column) -> bool:
    return float(column.values[0].as_py() or 0).is_integer()


def _read_as_the_model_needs(fit: Fit, table: Table, names: dict[str, str], fields: Fields) -> Iterator[str]:
    """`read_as` values that give each of the model's columns its kind. Other columns in doubt are kept as typed."""
    answered = {entry.rpartition("=")[0] for entry in several(fields, "read_as")}
    weights = _weight_columns(fit, table)
    for column in table.columns:
        info = column.info
        if info.name in answered or info.name in weights:
            continue
        if info.name not in names:
            if info.question and table.reading.options.header_row != 0:
                yield f"{info.name}=text"
            continue
        variable = fit.predictor(names[info.name])
        if variable.levels and info.kind is not Kind.TEXT:
            if info.question or new_values(variable, column, fit.spec).unusable.any():
                yield f"{info.name}=text"
        elif variable.kind == "number" and info.kind is not Kind.NUMBER:
            yield f"{info.name}=number"
        elif variable.is_time_of_day and info.kind is not Kind.DATE:
            yield f"{info.name}=time"
        elif variable.kind == "date" and info.kind is Kind.TEXT:
            yield f"{info.name}=date"


def _weight_columns(fit: Fit, table: Table) -> dict[str, str]:
    tree, found = own_weights(fit.spec), {}
    for name in () if tree is None else set(names_in(tree)) - set(fit.spec.x_columns):
        with suppress(UnknownColumn):
            found[find_column([column.info for column in table.columns], name, "file")] = name
    return found
