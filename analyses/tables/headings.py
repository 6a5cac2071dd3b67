"""A heading that carries its unit, such as `mass (kg)` or `L / m`."""

import re

from analyses.tables.cells.measures import meanings

# After one letter the bracket needs a space, since V(t) is a function of time.
_BRACKETED = re.compile(r"(.{1,200}?\S|\S(?= )) ?(?:\((?:in )?([^()]{1,30})\)|\[([^][]{1,30})\])")
_SLASHED = re.compile(r"([^/]{0,200}[^/\s])(\s+/\s*|/)(\S.{0,29})")
_RATE = re.compile(r"[mgL]/(s|min|h|d|day)|g/.*")
_POWER = re.compile(r"(\^?[-−]?[1-4]|⁻?[¹²³⁴])$")
CURRENCY_SIGNS = ("$", "€", "£", "¥", "₹")
_NOT_CONVERTED = ("%", "‰", "°", "°C", "°F", "℃", "K", "rad", "deg", "dB", "ppm", "ppb", *CURRENCY_SIGNS)


def name_and_unit(heading: str) -> tuple[str, str] | None:
    """None unless what follows the name is known as a unit: `price / earnings` and `CO2 (filled)` have none."""
    if (found := _BRACKETED.fullmatch(heading)) and _is_unit(unit := found[2] or found[3]):
        return found[1], unit
    if (found := _SLASHED.fullmatch(heading)) and _is_unit(found[3]):
        name, slash, unit = found.groups()
        # With no spaces, km/h is itself a unit and Na/K is a ratio.
        is_symbol = len(name) == 1 and not _RATE.fullmatch(heading)
        if slash != "/" or ((is_symbol or not _is_unit(heading)) and not re.fullmatch("[A-Z]", unit)):
            return name, unit
    return None


def without_unit(heading: str) -> str:
    return found[0] if (found := name_and_unit(heading)) else heading


def unit_in(heading: str) -> str | None:
    return found[1] if (found := name_and_unit(heading)) else None


def words_in(heading: str) -> list[str]:
    """The parts of a heading, any of which may be a unit."""
    return re.split(r"[\s_,()\[\]]+", heading[:80])


def _is_unit(text: str) -> bool:
    parts = [_POWER.sub("", part) for part in re.split(r"[\s/·*]+", text.strip().removeprefix("1/"))]
    return all(part in _NOT_CONVERTED or (part and meanings(part)) for part in parts)
