"""Reading and writing `uncertainty=T=0.02`."""

import re
from dataclasses import replace

from analyses.model.choices import Choices
from analyses.model.expressions.parsing import tree_over
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import typed_among
from analyses.model.uncertainty import Uncertainty
from analyses.options.declaration import Columns
from analyses.options.rows import left_side
from analyses.tables.headings import unit_in
from analyses.tables.typed import number_readings, typed_number
from analyses.tables.units import unit_key
from analyses.text.notices import Option, Refusal
from analyses.text.wording import shortened


def read(text: str, name: str, columns: Columns) -> Uncertainty:
    """The uncertainty that a text gives. With nothing after the equals sign, it takes back an earlier one."""
    reference = left_side(text, columns)
    if reference == text:
        message = f"Write “{name}” as column=size, such as T=0.02, T=1% or T=sigma_T, not “{shortened(text)}”."
        raise Refusal("bad_option", message, field=name)
    of, size = tree_over(columns, reference, name), text[len(reference) + 1 :].strip()
    if not size:
        return Uncertainty(of)
    if size in {column.name for column in columns}:
        return _in_units(Uncertainty(of, size), columns)
    size = size.removeprefix("±").removeprefix("+/-").strip()
    amount = size.removesuffix("%").strip()
    return _in_units(Uncertainty(of, _size(amount, name, columns), amount != size), columns)


def with_uncertainties(choices: Choices, uncertainties: tuple[Uncertainty, ...]) -> Choices:
    """The choices with these uncertainties, of which the last for each column stands."""
    last = {each.of: each for each in uncertainties}
    return replace(choices, uncertainties=tuple(each for each in last.values() if each.size is not None))


def _size(text: str, name: str, columns: Columns) -> Tree:
    size = typed_number(text, name, name) if number_readings(text) else tree_over(columns, text, name)
    if isinstance(size, float) and size < 0:
        raise Refusal("bad_option", f"An uncertainty cannot be negative, as {text} is.", field=name)
    return size


def _in_units(given: Uncertainty, columns: Columns) -> Uncertainty:
    """The uncertainty, as a share of the value if its column is in %. Any other unit is refused but the value's."""
    units = {column.name: column.unit or _percent_or_unit_in(column.name) for column in columns}
    if given.is_percent or not isinstance(given.size, str) or not (unit := units[given.size]):
        return given
    own = units[given.of] if isinstance(given.of, str) else None
    if unit == "%" and own != "%":
        return replace(given, is_percent=True)
    if own is None or unit_key(own) == unit_key(unit):
        return given
    as_written = f"{typed_among(columns, given.of)}=1*`{given.size.replace('`', '``')}`"
    raise Refusal(
        "other_unit",
        f"“{shortened(given.size)}” is in {unit}, but “{shortened(str(given.of))}” is in {own}. "
        f"Convert it with a formula, such as `{shortened(given.size)}`/1000.",
        field="uncertainty",
        options=(Option("They are in the same unit", (("uncertainty", as_written),)),),
    )


def _percent_or_unit_in(name: str) -> str | None:
    return "%" if re.search(r"(?<![\d ])%|(?<!\d) %|^%", name) else unit_in(name)
