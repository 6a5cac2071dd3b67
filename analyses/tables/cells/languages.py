"""The words for months, units and large numbers in every official language, from Babel's locale data."""

import calendar
import pickle
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

ENGLISH_MONTHS = {
    name.lower()[:length]: number for number, name in enumerate(calendar.month_name) if name for length in (3, 4, 9)
}
ENGLISH_WEEKDAYS = frozenset(name.lower()[:length] for name in calendar.day_name for length in (3, 4, 5, 9))

_PERIODS = {"second": "s", "minute": "min", "hour": "h", "day": "d", "week": "wk", "month": "mo", "year": "yr"}
_SYMBOLS = {  # by their names in the locale data
    **{f"duration-{name}": symbol for name, symbol in (_PERIODS | {"millisecond": "ms", "quarter": "qtr"}).items()},
    **{f"mass-{prefix}gram": f"{mark}g" for prefix, mark in (("micro", "µ"), ("milli", "m"), ("", ""), ("kilo", "k"))},
    **{f"length-{size}meter": f"{mark}m" for size, mark in (("milli", "m"), ("centi", "c"), ("", ""), ("kilo", "k"))},
    **{"mass-tonne": "t", "volume-milliliter": "mL", "volume-liter": "L", "concentr-percent": "%"},
}
_PERIOD_SYMBOLS = (*_PERIODS.values(), "qtr")
_SHORTEST_ABBREVIATION = 3


@dataclass
class Vocabulary:
    """Every word is `folded`."""

    months: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))  # its number, by language
    clipped_months: dict[str, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))  # fév, Mrz
    weekdays: set[str] = field(default_factory=set)
    date_words: set[str] = field(default_factory=set)  # those that a language writes between day, month and year
    periods: set[str] = field(default_factory=set)  # week, Woche, semana
    units: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # the symbols that it can stand for
    scales: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))  # Mio, млн, 万


def folded(word: str) -> str:
    """Without case, accents or points."""
    if not word.isascii():
        word = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", word)).replace("ı", "i")
    return word.casefold().replace(".", "").strip()


def month_numbers(words: Collection[str]) -> dict[str, int]:
    """For folded words, all read in the language that knows the most of them: listopad is October or November."""
    if all(word in ENGLISH_MONTHS for word in words):
        return {word: ENGLISH_MONTHS[word] for word in words}
    known = vocabulary()
    senses = {word: known.clipped_months.get(word, {}) | known.months.get(word, {}) for word in words}
    fluency = Counter(language for by_language in senses.values() for language in by_language)
    numbers = {}
    for word, by_language in senses.items():
        most = max(map(fluency.__getitem__, by_language), default=0)
        best = {number for language, number in by_language.items() if fluency[language] == most}
        if len(best) == 1 and 0 not in best and (2 * most > len(words) or word in ENGLISH_MONTHS):
            numbers[word] = best.pop()
    return numbers


@cache
def vocabulary() -> Vocabulary:
    """Takes a quarter of a second the first time, so English is tried without it."""
    known = Vocabulary()
    for language, data in _locales():
        for number, name in _calendar_names(data["months"]):
            _add_month(known, language, number, name)
        known.weekdays.update(name for _, name in _calendar_names(data["days"]))
        for written in data["date_formats"].values():
            literal = re.sub(r"%\(\w+\)s", " ", getattr(written, "format", ""))
            known.date_words.update(folded(literal.replace(",", " ")).split())
        known.date_words.add(folded(data["eras"].get("abbreviated", {}).get(1, "")))  # AD
        _add_units(known, language, data)
        for by_plural in data["compact_decimal_formats"].values():
            for size, written in (item for by_size in by_plural.values() for item in by_size.items()):
                if word := folded(re.sub("[0']", "", written.pattern)):
                    known.scales[word].add(int(size) // 10 ** max(0, written.pattern.count("0") - 1))
    return known


def _locales() -> Iterator[tuple[str, dict[str, Any]]]:
    from babel import localedata
    from babel.core import get_global

    official = {
        name.partition("_")[0]
        for spoken in get_global("territory_languages").values()
        for name, standing in spoken.items()
        if standing["official_status"] in ("official", "de_facto_official")
    }
    for name in localedata.locale_identifiers():
        if (language := name.partition("_")[0]) in official:
            # Babel's own loader would keep every locale in memory, which is hundreds of megabytes.
            with open(localedata.resolve_locale_filename(name), "rb") as file:
                yield language, defaultdict(dict, pickle.load(file))


def _calendar_names(by_context: dict[str, Any]) -> Iterator[tuple[int, str]]:
    for by_width in by_context.values():
        for width in ("wide", "abbreviated"):
            if isinstance(names := by_width.get(width), dict):
                yield from ((number, folded(name)) for number, name in names.items())


def _add_month(known: Vocabulary, language: str, number: int, name: str) -> None:
    name = re.sub("^(?:de |d’)", "", name)  # Catalan lists its months with their preposition
    known.months[name][language] = number
    if any(map(str.isdecimal, name)):
        known.date_words.update(re.sub(r"\d", "", name).split())  # as in 3월 and tháng 3
        return
    consonants = name[:1] + re.sub("[aeiou]", "", name[1:])
    abbreviations = [name[:length] for length in range(_SHORTEST_ABBREVIATION, len(name))]
    if len(consonants) == _SHORTEST_ABBREVIATION:
        abbreviations.append(consonants)
    for clipped in abbreviations:
        by_language = known.clipped_months[clipped]
        by_language[language] = number if by_language.get(language, number) == number else 0  # jui is neither


def _add_units(known: Vocabulary, language: str, data: dict[str, Any]) -> None:
    for unit, symbol in _SYMBOLS.items():
        for width, by_plural in data["unit_patterns"].get(unit, {}).items():
            for plural, written in by_plural.items() if width != "narrow" and isinstance(by_plural, dict) else ():
                if plural != "per" and (word := folded(written.replace("{0}", ""))):
                    known.units[word].add(symbol)
                    if symbol in _PERIOD_SYMBOLS and (width == "long" or language == "en" or not word.isascii()):
                        known.periods.add(word)
