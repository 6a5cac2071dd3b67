"""What the letters after a number can mean: a unit of some quantity, or a factor such as a million."""

import re
from functools import lru_cache
from typing import NamedTuple

from analyses.tables.cells import patterns as look
from analyses.tables.cells.languages import folded, vocabulary

COUNT, PREFIX, SHARE = "count", "prefix", "share"


class Meaning(NamedTuple):
    quantity: str
    factor: float
    offset: float = 0  # added before the factor; for temperatures


_PREFIXES = {"p": -12, "n": -9, "µ": -6, "μ": -6, "u": -6, "m": -3, "c": -2, "d": -1, "h": 2, "k": 3, "K": 3, "M": 6}
_PREFIXES |= {"G": 9, "T": 12}
_TAKE_PREFIXES = {
    **{unit: Meaning(unit, 1) for unit in ("m", "g", "s", "L", "mol", "Hz", "Pa", "N", "J", "W", "V", "A", "Ω", "S")},
    **{unit: Meaning(unit, 1) for unit in ("F", "H", "Ah", "eV", "rad", "B", "bps", "AU")},
    **{"l": Meaning("L", 1), "M": Meaning("mol/L", 1), "bar": Meaning("Pa", 1e5), "cal": Meaning("J", 4.184)},
    **{"Wh": Meaning("J", 3600), "ohm": Meaning("Ω", 1), "Ohm": Meaning("Ω", 1)},
}
_NAMED = {  # without case or a plural s; each is exact by definition
    name: meaning
    for names, meaning in {
        "sec second": Meaning("s", 1),
        "min minute": Meaning("s", 60),
        "h hr hour": Meaning("s", 3600),
        "d day": Meaning("s", 86_400),
        "wk week": Meaning("s", 604_800),
        "mo month": Meaning("month", 1),
        "yr year": Meaning("month", 12),
        "g gram": Meaning("g", 1),
        "kg kilo": Meaning("g", 1000),
        "mcg": Meaning("g", 1e-6),
        "ml": Meaning("L", 1e-3),
        "t tonne": Meaning("g", 1e6),
        "lb": Meaning("g", 453.59237),
        "oz": Meaning("g", 28.349523125),
        "meter metre": Meaning("m", 1),
        "in inch inche": Meaning("m", 0.0254),
        "ft feet": Meaning("m", 0.3048),
        "mi mile": Meaning("m", 1609.344),
        "mph": Meaning("m/s", 0.44704),
        "kph": Meaning("m/s", 1 / 3.6),
        "atm": Meaning("Pa", 101_325),
        "%": Meaning(SHARE, 1e-2),
        "‰": Meaning(SHARE, 1e-3),
        "ppm": Meaning(SHARE, 1e-6),
        "ppb": Meaning(SHARE, 1e-9),
        "°c ºc ℃ degc": Meaning("K", 1, 273.15),
        "°f ºf ℉ degf": Meaning("K", 5 / 9, 459.67),
        "k thousand tsd": Meaning(COUNT, 1e3),
        "m mn mln million": Meaning(COUNT, 1e6),
        "b bn bil billion": Meaning(COUNT, 1e9),
        "tn trillion": Meaning(COUNT, 1e12),
    }.items()
    for name in names.split()
}
_ALSO = {"K": Meaning("K", 1), "m": Meaning("s", 60), "T": Meaning(COUNT, 1e12), "G": Meaning(COUNT, 1e9)}
_SHORT_DISTANCES = {"k": "km", "m": "m"}
_CENTS = ("¢", "c", "ct", "p")
_POWERS = {"²": 2, "³": 3, "2": 2, "3": 3, "^2": 2, "^3": 3}
_CURRENCY_CODES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "Rs": "INR", "円": "¥", "JPY": "¥"}
_is_unit = re.compile(f"{look.UNIT}|{look.OUT_OF}").fullmatch
# A question offers these for numbers that have no unit.
CUSTOMARY = {
    "g": ("µg", "mg", "g", "kg"),
    "m": ("nm", "µm", "mm", "cm", "m", "km"),
    "s": ("ms", "s", "min", "h"),
    "month": ("months", "years"),
    "L": ("µL", "mL", "L"),
    COUNT: ("thousand", "million", "billion"),
}


@lru_cache(maxsize=4096)
def meanings(suffix: str, *, of_money: bool = False) -> tuple[Meaning, ...]:
    """The likeliest first; none for a word that is no unit."""
    if of_money and suffix in _CENTS:
        return (Meaning(COUNT, 0.01),)
    # Some language has a word for every pair of letters, so only money is trusted with those.
    is_a_word = not suffix.isascii() or (len(suffix) > (1 if of_money else 2) and not _is_unit(suffix))
    found = _in_symbols(suffix) or _compound(suffix) or _compound(suffix.lower())
    found = found or (_in_other_languages(suffix) if is_a_word else [])
    if of_money:
        return tuple(meaning for meaning in found if meaning.quantity == COUNT)
    return tuple(found) or ((Meaning(suffix.lower().removesuffix("s"), 1),) if _is_unit(suffix) else ())


def meanings_in_company(suffix: str, *, of_money: bool) -> tuple[Meaning, ...]:
    """For a suffix that has others in its column. Beside 800m, 5k may be five kilometres."""
    own = meanings(suffix, of_money=of_money)
    distance = None if of_money else _SHORT_DISTANCES.get(suffix.lower())
    return (*own, meanings(distance)[0]) if distance else own


def is_plainly_a_unit(word: str) -> bool:
    """Whether it is one in symbols or in English. In Danish, “time” is an hour."""
    return any(each.quantity not in (COUNT, PREFIX) for each in _in_symbols(word) or _compound(word))


def unit_in_full(suffix: str, quantity: str) -> str:
    """km for the k of a race."""
    return _SHORT_DISTANCES.get(suffix.lower(), suffix) if quantity == "m" else suffix


def units_to_offer(suffix: str, quantity: str) -> tuple[str, ...]:
    """The customary units of a quantity, or else the suffix's own unit under the prefixes next to its own."""
    base = suffix[1:] if suffix[:1] in _PREFIXES and _compound(suffix[1:]) + _in_symbols(suffix[1:]) else suffix
    return CUSTOMARY.get(quantity) or tuple(prefix + base for prefix in ("n", "µ", "m", "", "k", "M"))


def currency_code(symbol: str) -> str:
    """The same for € and EUR."""
    symbol = symbol.removesuffix(".")
    return _CURRENCY_CODES.get(symbol, symbol)


def _in_symbols(suffix: str) -> list[Meaning]:
    found, suffix = [], suffix.removesuffix(".")
    if unit := _TAKE_PREFIXES.get(suffix):
        found.append(unit)
    elif suffix[:1] in _PREFIXES and (unit := _TAKE_PREFIXES.get(suffix[1:])) and suffix != "ppm":
        found.append(Meaning(unit.quantity, unit.factor * float(f"1e{_PREFIXES[suffix[0]]}")))
    name = suffix.lower().replace(" ", "")
    named = _NAMED.get(name) or (_NAMED.get(name.removesuffix("s")) if len(name) > 2 else None)
    if named and named not in found and suffix not in ("T", "H"):  # no tonne or hour, in capitals
        found.append(named)
    if suffix in _ALSO:
        found.append(_ALSO[suffix])
    if suffix in _PREFIXES and suffix not in ("c", "d", "h"):
        found.append(Meaning(PREFIX, float(f"1e{_PREFIXES[suffix]}")))
    return found


def _compound(suffix: str) -> list[Meaning]:
    """Such as mg/L and cm²."""
    quantities, factor = [], 1.0
    for place, part in enumerate(suffix.split("/")):
        unit, power = next(((part.removesuffix(end), n) for end, n in _POWERS.items() if part.endswith(end)), (part, 1))
        if not (found := _in_symbols(unit)) or found[0].offset or found[0].quantity in (COUNT, PREFIX):
            return []
        quantities.append(f"{found[0].quantity}^{power}" if power > 1 else found[0].quantity)
        factor *= found[0].factor ** (-power if place else power)
    return [Meaning("/".join(quantities), factor)]


def _in_other_languages(suffix: str) -> list[Meaning]:
    known, word = vocabulary(), folded(suffix)
    units = [meaning for symbol in sorted(known.units.get(word, ())) for meaning in _in_symbols(symbol)[:1]]
    return [Meaning(COUNT, factor) for factor in sorted(known.scales.get(word, ()))] + units
