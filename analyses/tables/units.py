"""Whether two columns are in one unit, by their cells' units and their names."""

from typing import NamedTuple

from analyses.tables.cells.measures import COUNT, PREFIX, currency_code, is_plainly_a_unit, meanings
from analyses.tables.headings import unit_in, words_in


class Labelled(NamedTuple):
    """What a column says of its unit."""

    name: str
    unit: str | None = None  # that of its cells

    @property
    def stated_unit(self) -> str | None:
        return self.unit or unit_in(self.name)

    @property
    def possible_units(self) -> list[str]:
        """The stated unit, or else any that the name's words may be, as in `conc_mg_L` and `hours slept`."""
        if unit := self.stated_unit:
            return [unit]
        words = words_in(self.name) if len(self.name) > 1 else []
        return [each for each in ("/".join(words[-2:]), *reversed(words)) if each != "in" and is_plainly_a_unit(each)]

    def unit_like(self, other: str) -> str | None:
        """The stated unit, or else a word of the name that measures what `other` does, since temp_min is no time."""
        alike = [unit for unit in self.possible_units if self.stated_unit or are_convertible(unit, other)]
        return min(alike, key=lambda unit: unit_key(unit) != unit_key(other), default=None)


def differing_units(first: Labelled, second: Labelled) -> tuple[str, str] | None:
    """The units of the two, where both are known and they are not one."""
    for theirs in second.possible_units:
        if (ours := first.unit_like(theirs)) and second.unit_like(ours) == theirs:
            return (ours, theirs) if unit_key(ours) != unit_key(theirs) else None
    return None


def unit_key(unit: str) -> str:
    """The same for every spelling of one unit, such as uA and µA."""
    return str(next(iter(meanings(unit)), currency_code(unit)))


def are_convertible(first: str, second: str) -> bool:
    return _quantity(first) == _quantity(second) != ""


def _quantity(unit: str) -> str:
    return next((each.quantity for each in meanings(unit) if each.quantity not in (COUNT, PREFIX)), "")
