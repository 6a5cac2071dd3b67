"""How the options that choose rows are read, and kept in a model's choices."""

from dataclasses import replace

from analyses.model.choices import Choices
from analyses.model.expressions.parsing import with_quoted_names_hidden
from analyses.model.spec import Filter
from analyses.options.declaration import Columns
from analyses.options.fields import grouped
from analyses.tables import find_column
from analyses.tables.table import Kind
from analyses.tables.typed import typed_number
from analyses.text.notices import Refusal

MAX_FILTERS = 50  # each range is one, and so are all the levels of a column


def left_side(text: str, columns: Columns) -> str:
    """What `column=value` has before its equals sign. Either side may itself hold one."""
    exact = [column.name for column in columns if text.startswith(f"{column.name}=")]
    before_the_sign = with_quoted_names_hidden(text).partition("=")[0]
    return max(exact, key=len, default=text[: len(before_the_sign)])


def column_and_value(text: str, name: str, columns: Columns) -> tuple[str, str]:
    """The column that `column=value` names, and the value."""
    if "=" not in text:
        raise Refusal("bad_option", f"Write “{name}” as column=value, not “{text}”.", field=name)
    reference = left_side(text, columns)
    return find_column(columns, reference, name), text[len(reference) + 1 :]


def missing_code(text: str, name: str, columns: Columns) -> tuple[str, float]:
    column, code = column_and_value(text, name, columns)
    return column, typed_number(code, column, name)


def single_filter(text: str, name: str, columns: Columns) -> Filter:
    """A range, or one level."""
    column, value = column_and_value(text, name, columns)
    low, dots, high = value.partition("..")
    if not dots or any(info.name == column and info.kind is Kind.TEXT for info in columns):
        return Filter(column, levels=(value,))
    if not (low.strip() or high.strip()):
        raise Refusal("bad_option", f"Give at least one end of the range of “{column}”.", field=name)
    return Filter(column, low.strip() or None, high.strip() or None)


def single_filters(choices: Choices) -> tuple[Filter, ...]:
    """The filters as a request gives them, with one for each level."""
    singles: list[Filter] = []
    for kept in choices.filters:
        singles += [Filter(kept.column, levels=(level,)) for level in kept.levels] or [kept]
    return tuple(singles)


def with_filters(choices: Choices, singles: tuple[Filter, ...]) -> Choices:
    """The choices with these filters: the ranges, and then for each column all its levels in one."""
    levels = grouped((single.column, level) for single in singles for level in single.levels)
    ranges = (single for single in singles if not single.levels)
    filters = (*ranges, *(Filter(name, levels=tuple(kept)) for name, kept in levels.items()))
    if len(filters) > MAX_FILTERS:
        message = f"A model can have up to {MAX_FILTERS} filters, not {len(filters):,}. One range a column is enough."
        raise Refusal("too_many_values", message, field="filter")
    return replace(choices, filters=filters)
