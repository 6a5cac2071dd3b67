"""One column, one scale. Units and factors are converted where that is certain, and otherwise asked about."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from analyses.tables.cells.measures import (
    COUNT,
    PREFIX,
    SHARE,
    Meaning,
    meanings,
    meanings_in_company,
    unit_in_full,
    units_to_offer,
)
from analyses.tables.cells.patterns import quoted
from analyses.tables.cells.suffixes import Suffixed, lies_among
from analyses.tables.cells.ways import Way, question
from analyses.tables.headings import unit_in, words_in
from analyses.tables.table import Question
from analyses.text.digits import figure
from analyses.text.notices import Note

_MOST_READINGS = 16
_MOST_UNITS_OFFERED = 4
_FARTHEST_OFFERED = 3.5  # powers of ten from the other cells
_JUMP = 2.7  # powers of ten: nearly a thousandfold
_UNSCALED = "1"

Factors = dict[str, Meaning]  # for each suffix of a column, all of one quantity


@dataclass(frozen=True)
class Scaled:
    values: np.ndarray  # NaN where there is none
    unit: str | None = None
    notes: tuple[Note, ...] = ()
    question: Question | None = None


def on_one_scale(name: str, heading_unit: str | None, column: Suffixed, way: Way) -> Scaled:
    """The column's values in one unit, or the question that would settle it."""
    values, units = column.values, [suffix for suffix in column.counts if suffix]
    has_plain = bool(np.nan_to_num(values[column.rows("")]).any())  # 0 is 0 in any unit
    if way.only == "written" or not units:
        return Scaled(values, column.currency or None)
    readings, headed = _readings(column, units), _spelt_as_cells(unit_in(name) or heading_unit, units)
    if len(units) == 1 and not has_plain:
        return _under_heading(name, headed, column, readings, way)
    if len(units) == 1 and not readings:
        readings = [{units[0]: Meaning(units[0], 1)}]
    if not readings:
        return Scaled(values, question=mixed_units(name, column, {unit: column.rows(unit) for unit in units}))

    named = [unit for unit in (headed, heading_unit, *_units_named_in(name)) if unit]
    by_letters = {
        "factors": [factors for factors in readings if _quantity(factors) == COUNT],
        "units": [factors for factors in readings if _quantity(factors) != COUNT],
    }
    # Where all the letters are one factor, as m and m. are, the choice moves no cell against another.
    if all(by_letters.values()) and len(set(by_letters["factors"][0].values())) > 1:
        as_factors, as_units = by_letters["factors"][0], by_letters["units"][0]
        letters = way.letters or _what_letters_are(column, as_factors, as_units)
        if not letters:
            return Scaled(values, question=_letters_question(name, column, as_factors, as_units))
        readings = by_letters[letters]
    told = way.plain.removeprefix("plain:")
    for factors in readings:
        if not has_plain:
            return _converted(column, factors, named, "")
        for plain in [told] if told else _presumed(column, factors, named):
            meaning = _meaning(plain, factors)
            if meaning and (told or _fits(column, factors, meaning)):
                return _converted(column, factors | {"": meaning}, named, plain)
    return Scaled(values, question=_plain_question(name, column, readings))


def _spelt_as_cells(headed: str | None, units: list[str]) -> str:
    """The heading's unit. Over cells in ml, ML is careless and not a megalitre."""
    if not headed or headed in units:
        return headed or ""
    return next((unit for unit in units if unit.casefold() == headed.casefold()), headed)


def _under_heading(name: str, headed: str, column: Suffixed, readings: list[Factors], way: Way) -> Scaled:
    """A column with one suffix throughout, in its heading's unit, since that is what labels the result."""
    suffix = next(filter(None, column.counts))
    as_written = Scaled(column.values, column.currency + suffix, _percent_notes(suffix, mixed=False))
    if not readings or (in_heading := _meaning(headed, readings[0]) if headed else None) == readings[0][suffix]:
        return as_written
    if len(readings) > 1 or _quantity(readings[0]) != COUNT:
        return _converted(column, readings[0], [headed], "") if in_heading else as_written
    if headed.casefold().startswith(suffix.casefold()) and way.letters != "factors":
        return Scaled(column.values, question=_prefix_question(name, headed, column, suffix))
    return _converted(column, readings[0], [], "")


def _prefix_question(name: str, headed: str, column: Suffixed, suffix: str) -> Question:
    """Under km, 5k is a race and 45k a car's mileage."""
    cell = quoted(column.example(column.rows(suffix)))
    labels = {"written": f"{suffix} is short for {headed}", "factors": f"{suffix} is a factor: multiply it out"}
    return question("mixed_scales", name, f"the {suffix} in {cell} could be a factor, or short for {headed}.", labels)


def mixed_units(name: str, column: Suffixed, rows: dict[str, np.ndarray]) -> Question:
    """For units or currencies that no factor joins. `rows` are those of each."""
    commonest = sorted(rows, key=lambda unit: -rows[unit].sum())[:_MOST_UNITS_OFFERED]
    first, second = (quoted(column.example(rows[unit])) for unit in commonest[:2])
    labels = {f"only:{unit}": f"Use only the cells in {unit}" for unit in commonest}
    labels["written"] = "The units do not matter: use every number as written"
    return question("mixed_units", name, f"{first} and {second} are in units that cannot be converted.", labels)


def _readings(column: Suffixed, units: list[str]) -> list[Factors]:
    """Every way in which all the suffixes measure one quantity, the likeliest first."""
    meanings_of = meanings_in_company if len(units) > 1 else meanings
    senses = [meanings_of(unit, of_money=bool(column.currency)) for unit in units]
    quantities = dict.fromkeys(meaning.quantity for meaning in senses[0])
    # A bare m is milli only beside such as µ or n, which can be nothing else.
    if all(any(meaning.quantity != PREFIX for meaning in sense) for sense in senses):
        quantities.pop(PREFIX, None)
    readings = []
    for quantity in quantities:
        choices = [dict.fromkeys(meaning for meaning in sense if meaning.quantity == quantity) for sense in senses]
        found = [dict(zip(units, chosen, strict=True)) for chosen in islice(product(*choices), _MOST_READINGS)]
        # Mil is a thousand in Spanish and a million in Czech: the one that keeps the column together goes first.
        readings += sorted(found, key=lambda factors: _spread(column, factors)) if len(found) > 1 else found
    return readings


def _what_letters_are(column: Suffixed, as_factors: Factors, as_units: Factors) -> str | None:
    """Factors, unless that tears apart a column that units would hold together."""
    jump, jump_in_units = (_widest_gap(column, factors) for factors in (as_factors, as_units))
    return None if jump > max(_JUMP, jump_in_units) else "factors"


def _widest_gap(column: Suffixed, factors: Factors) -> float:
    """Between neighbouring sizes, in powers of ten."""
    return float(np.diff(np.sort(_logs(_sizes(column, factors)))).max(initial=0))


def _letters_question(name: str, column: Suffixed, as_factors: Factors, as_units: Factors) -> Question:
    suffixes = list(as_factors)[:2]
    cells = [column.example(column.rows(suffix)) for suffix in suffixes]

    def spelt(factors: Factors, unit: str) -> str:
        sizes = np.nan_to_num(_sizes(column, factors))
        firsts = (sizes[column.rows(suffix) & ~np.isnan(column.values)][0] for suffix in suffixes)
        return " and ".join(f"{cell} is {figure(size)}{unit}" for cell, size in zip(cells, firsts, strict=True))

    labels = {"units": spelt(as_units, f" {_quantity(as_units)}"), "factors": spelt(as_factors, "")}
    message = f"the letters in {quoted(cells[0])} and {quoted(cells[1])} could be units, or factors such as a million."
    return question("mixed_scales", name, message, labels)


def _quantity(factors: Factors) -> str:
    return next(iter(factors.values())).quantity


def _meaning(unit: str, factors: Factors) -> Meaning | None:
    quantity = _quantity(factors)
    if unit == _UNSCALED:
        return Meaning(quantity, 1) if quantity in (COUNT, PREFIX, SHARE) else None
    return factors.get(unit) or next((meaning for meaning in meanings(unit) if meaning.quantity == quantity), None)


def _units_named_in(name: str) -> list[str]:
    """As in mass (g), mass_g and hours slept. A lone m or t is the quantity's own symbol, not its unit."""
    words = [word for word in words_in(name) if word]
    return [word for word in reversed(words) if word != "in" and (len(word) > 2 or word != words[0])][:4]


def _presumed(column: Suffixed, factors: Factors, named: list[str]) -> list[str]:
    """The unit that numbers without one are taken to have, so long as they then lie among the rest."""
    if _quantity(factors) in (COUNT, PREFIX):
        return [_UNSCALED]
    if in_heading := [unit for unit in named if _meaning(unit, factors)]:
        return in_heading[:1]
    unit, *others = factors
    if factors[unit] == Meaning("month", 1) and (np.diff(column.values[np.isfinite(column.values)]) < 0).any():
        return []  # Ages in years lie among ages in months. Only a count that rises throughout is safe.
    # A sheet may show its unit on the first row only.
    heads_the_column = column.counts[unit] == 1 and column.rows(unit)[np.isfinite(column.values).argmax()]
    is_on_most = column.counts[unit] > column.counts.get("", 0)
    return [unit] if not others and (unit == "%" or is_on_most or heads_the_column) else []


def _sizes(column: Suffixed, factors: Factors) -> np.ndarray:
    """In the quantity's base unit. NaN for a suffix that has no factor."""
    unknown = Meaning("", np.nan)
    _, factor, offset = zip(*(factors.get(suffix, unknown) for suffix in column.suffixes), strict=True)
    with np.errstate(all="ignore"):
        return (column.values + np.array(offset)[column.index]) * np.array(factor)[column.index]


def _logs(sizes: np.ndarray) -> np.ndarray:
    return np.log10(np.abs(sizes[np.isfinite(sizes) & (sizes != 0)]))


def _spread(column: Suffixed, factors: Factors) -> float:
    logs = _logs(_sizes(column, {"": Meaning(COUNT, 1)} | factors))
    return float(logs.std()) if len(logs) else 0


def _fits(column: Suffixed, factors: Factors, plain: Meaning) -> bool:
    sizes, is_plain = _sizes(column, factors | {"": plain}), column.rows("")
    if plain.quantity == SHARE:
        # Beside 79%, 0.85 may be a fraction however near it lies; a number over 1.5 is none.
        written = np.abs(column.values[is_plain])
        if np.nanmax(written) <= 1.5 and np.nanmax(np.abs(column.values[~is_plain]), initial=0) > 1.5:
            return False
        if plain.factor == 0.01 and np.nanmin(written[written > 0]) > 1.5:
            return True
    if plain.quantity == COUNT:
        return lies_among(sizes[is_plain], sizes[~is_plain], 1000**0.5)
    return lies_among(sizes[is_plain], sizes[~is_plain])


def _converted(column: Suffixed, factors: Factors, named: list[str], plain: str) -> Scaled:
    """In the heading's unit, or else the commonest. Factors such as million are multiplied out."""
    quantity = _quantity(factors)
    if quantity in (COUNT, PREFIX):
        unit, target = column.currency, Meaning(quantity, 1)
    else:
        uses = Counter({unit: count for unit, count in column.counts.items() if unit})
        if plain not in ("", _UNSCALED):
            uses[plain] += column.counts.get("", 0)
        unit = next((unit for unit in named if _meaning(unit, factors)), uses.most_common(1)[0][0])
        unit, target = unit_in_full(unit, quantity), _meaning(unit, factors) or factors[unit]
    factors = {"": target} | factors
    changed = [suffix for suffix, meaning in factors.items() if meaning != target and suffix in column.counts]
    is_changed = np.isin(column.index, [column.suffixes.index(suffix) for suffix in changed])
    with np.errstate(all="ignore"):
        converted = _sizes(column, factors)[is_changed] / target.factor
        values = column.values.copy()
        values[is_changed] = _to_fifteen_digits(converted - target.offset, np.abs(converted) + target.offset)
    values[np.isinf(values)] = np.nan

    notes = _percent_notes(unit, mixed=plain == "%")
    if plain not in ("", "%", _UNSCALED):
        notes += (Note("unit_assumed", f"Numbers with no unit are taken to be in {plain}."),)
    if changed:
        how = f"converted to {unit}" if quantity not in (COUNT, PREFIX) else "multiplied out"
        unmarked = "no unit" if plain == _UNSCALED else plain
        given = ", ".join(suffix or unmarked for suffix in changed[:_MOST_UNITS_OFFERED])
        notes += (Note("converted", f"Numbers with {given} are {how}."),)
    return Scaled(values, unit or None, notes)


def _to_fifteen_digits(values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """So that 1.1 × 1000 is 1100 and not the double after it."""
    places = 14 - np.floor(np.log10(np.where(sizes > 0, sizes, 1)))
    power = 10.0 ** np.minimum(np.abs(places), 300)
    return np.where(places > 0, np.rint(values * power) / power, np.rint(values / power) * power)


def _percent_notes(unit: str, *, mixed: bool) -> tuple[Note, ...]:
    message = "Percentages are read as written: 42% is 42." + (" Some cells have no % sign." if mixed else "")
    return (Note("percentages", message, warning=mixed),) if unit == "%" else ()


def _units_for_plain(column: Suffixed, readings: list[Factors]) -> list[str]:
    """The column's own units, and a few others, by how near each would put the plain numbers to the rest."""
    plain_logs = _logs(column.values[column.rows("")])
    distances: dict[str, float] = {}
    always: set[str] = set()
    for factors in sorted(readings, key=lambda factors: _quantity(factors) != COUNT):
        quantity, logs = _quantity(factors), _logs(_sizes(column, factors))
        own = [_UNSCALED] if quantity in (COUNT, PREFIX) else [*factors, _UNSCALED]
        own += [unit for unit in factors if quantity == COUNT and factors[unit].factor not in (1e3, 1e6, 1e9)]
        for unit in (*own, *units_to_offer(next(iter(factors)), quantity)):
            if meaning := _meaning(unit, factors):
                gap = np.median(plain_logs) + np.log10(meaning.factor) - (np.median(logs) if len(logs) else 0)
                distances.setdefault(unit, abs(gap))
        always.update(own)
    ranked = sorted(distances, key=distances.__getitem__)
    near = [unit for unit in ranked if unit not in always and distances[unit] < _FARTHEST_OFFERED]
    return [unit for unit in ranked if unit in always or unit in near[: _MOST_UNITS_OFFERED - 1]]


def _plain_question(name: str, column: Suffixed, readings: list[Factors]) -> Question:
    offered, is_plain = _units_for_plain(column, readings), column.rows("")
    cell = column.example(is_plain & (column.values != 0))
    unscaled = f"{cell} is a fraction of 1" if _quantity(readings[0]) == SHARE else f"{cell} is just {cell}"
    labels = {f"plain:{unit}": unscaled if unit == _UNSCALED else f"{cell} is {cell} {unit}" for unit in offered}
    labels |= {f"plain:{unit}": f"{cell} is in the same unit, {unit}" for unit in offered if unit in column.suffixes}
    labels["only:"] = "Leave out the cells that have a unit"
    message = (
        f"{quoted(cell)} has no unit beside {quoted(column.example(~is_plain))}, so they may be on different scales."
    )
    return question("mixed_scales", name, message, labels)
