"""How one date is spelt: which of its digits are the year, the month, the day and the time."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np

from analyses.tables.cells.languages import ENGLISH_MONTHS, ENGLISH_WEEKDAYS, folded, vocabulary

ZONE = r"Z|(?:UTC|GMT)?[-+]\d\d(?::?\d\d)?|(?:UTC|GMT)[-+]\d(?::\d\d)?|[A-Z]{1,3}[TC]"


class Part(IntEnum):
    year = 0
    month = 1  # or the quarter, or the week
    day = 2
    hour = 3
    minute = 4
    second = 5
    offset = 6  # the zone's, in minutes


@dataclass(frozen=True)
class DateForm:
    period: str  # day, month, quarter or week; `either` for 03/04/2024, whose parts are given as if day first
    weights: np.ndarray  # what each digit adds to each Part
    month_name: str
    short_year: bool
    has_day: bool
    half: str  # a, p or nothing
    zone: str  # its name, + for an offset, or nothing


_TIME = re.compile(
    r"(?:[T_:]|,? +)(?P<hour>\d\d?):(?P<minute>\d\d(?:\.\d+)?)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    rf"(?: ?(?P<half>[AaPp])\.? ?[Mm]\.?)? ?(?P<zone>{ZONE})?(?P<late_year> \d{{4}})?$"
)
_WORD = re.compile(r"[^\d\s\-/.,،']+")
_MARKERS = {"q": "Q", "t": "Q", "w": "W", "kw": "W", "wk": "W", "week": "W", "m": "~"}
_ENGLISH_FILLERS = ("st", "nd", "rd", "th", "of", "at")
_ENGLISH_WORDS = {*ENGLISH_MONTHS, *ENGLISH_WEEKDAYS, *_ENGLISH_FILLERS, *_MARKERS}
_LEADING = re.compile("^~[-~.,، ]*")
_LAST_OF_EUROPE = "\u058f"  # Latin, Greek, Cyrillic and Armenian come before it
_ORDINAL_MARKS = ("er", "o", "°")  # 1er mars, 1º marzo
# In these, N stands for a month's name and ~ for a word between the parts, such as de or 年.
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_MONTH, _DAY, _QUARTER = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)", r"(?P<month>\d)"
_MARK, _GAP = r"(?:[-/.] ?| ?~ ?)", r"[-/.,،' ~]"
_FORMS = [
    (period, re.compile(rf"{pattern}[.~ ,]*"))
    for period, pattern in (
        ("day", f"{_YEAR}{_MARK}{_MONTH}{_MARK}{_DAY}"),
        ("day", f"{_DAY} ~ {_MONTH}[, ~]+{_YEAR}"),
        ("either", f"{_DAY}{_MARK}{_MONTH}{_MARK}{_ANY_YEAR}"),
        ("month", f"{_YEAR}(?:[-/]|~ ?){_MONTH}"),
        ("month", rf"{_YEAR}\.(?P<month>\d\d)"),
        ("month", f"{_MONTH}[-/]{_YEAR}"),
        ("month", rf"(?P<month>\d\d)\.{_YEAR}"),
        ("quarter", f"{_YEAR}[- /]?Q{_QUARTER}"),
        ("quarter", f"Q{_QUARTER}[- /]?{_YEAR}"),
        ("week", rf"{_YEAR}[- /]?W ?{_MONTH}(?:-(?P<day>\d))?"),
        ("week", rf"{_YEAR}W(?P<month>\d\d)(?P<day>\d)"),
        ("week", f"W ?{_MONTH}{_GAP}+{_YEAR}"),
        ("day", f"{_YEAR}{_GAP}*N{_GAP}*{_DAY}"),
        ("day", f"{_DAY}{_GAP}*N{_GAP}*{_ANY_YEAR}"),
        ("day", f"N{_GAP}+{_DAY}{_GAP}+{_ANY_YEAR}"),
        ("month", f"{_YEAR}{_GAP}*N"),
        ("month", f"N{_GAP}+{_YEAR}"),
        ("month", r"N\.?(?:-| ?')(?P<year>\d\d)"),
    )
]
_could_be_a_date = re.compile(r"(?<!\d)\d{4}|\d\D+\d\d|\D[-']\d\d$").search


@lru_cache(maxsize=4096)
def date_form(shape: str) -> DateForm | None:
    """`shape` has 1 for every digit."""
    if not _could_be_a_date(shape):
        return None
    time = _TIME.search(shape)
    written = shape[: time.start()] + (time["late_year"] or "") if time else shape
    # The words of other languages are looked up only if the cell would be a date with some meaning of them.
    if not any(form.fullmatch(outline) for outline in _possible_outlines(written) for _, form in _FORMS):
        return None
    outline, month_name = _outline(written)
    period, date = next(((period, found) for period, form in _FORMS if (found := form.fullmatch(outline))), ("", None))
    if date is None:
        return None
    weights = np.zeros((len(Part), shape.count("1")))
    for part in date.groupdict():
        weigh_digits(weights[Part[part]], date, part)
    if time:
        if time["late_year"]:
            weights[Part.year] = 0
            weights[Part.year, -4:] = 1000, 100, 10, 1
        for part in ("hour", "minute", "second"):
            weigh_digits(weights[Part[part]], time, part)
    zone = (time and time["zone"]) or ""
    if offset := re.search(r"([-+])(\d\d?):?(\d\d)?", zone):
        sizes = [600, 60][-len(offset[2]) :] + ([10, 1] if offset[3] else [])
        first = shape.count("1", 0, time.start("zone") if time else 0)
        weights[Part.offset, first : first + len(sizes)] = np.array(sizes) * int(f"{offset[1]}1")
    half, has_day = (time and time["half"]) or "", bool(date.groupdict().get("day"))
    return DateForm(period, weights, month_name, len(date["year"]) == 2, has_day, half.lower(), "+" if offset else zone)


def is_plainly_a_date(shape: str) -> bool:
    """With no other cell to go by. Pop 2020 is a heading, even if some language has such a month."""
    form = date_form(shape)
    if form is None or form.has_day or not form.month_name or form.month_name in ENGLISH_MONTHS:
        return form is not None
    languages = vocabulary().months.get(form.month_name, ())
    return len(languages) > (0 if len(form.month_name) > 4 else 2)


def weigh_digits(weights: np.ndarray, found: re.Match[str], group: int | str) -> None:
    """Gives each digit of one group in a shape its place value."""
    if digits := found[group]:
        first, size = found.string.count("1", 0, found.start(group)), digits.count("1")
        whole = len(digits) - len(digits.lstrip("1"))
        weights[first : first + size] = 10.0 ** np.arange(whole - 1, whole - 1 - size, -1)


def _possible_outlines(written: str) -> list[str]:
    """With all the words as fillers, as markers, or with any one run of them as a month's name."""
    runs = re.split(rf"{_WORD.pattern}(?:[-.,، ]+{_WORD.pattern})*", written)
    named = ["~".join(runs[:place]) + "N" + "~".join(runs[place:]) for place in range(1, min(len(runs), 5))]
    marked = _WORD.sub(lambda word: _MARKERS.get(word[0].lower(), "~"), written)
    return [_LEADING.sub("", outline) for outline in ("~".join(runs), marked, *named)]


def _outline(written: str) -> tuple[str, str]:
    """The date with its words as the signs of _FORMS, and the month's name. An unknown word becomes ?."""
    words = [folded(word) for word in _WORD.findall(written)]
    is_english = all(word in _ENGLISH_WORDS for word in words)
    senses = [_sense_in_english(word) for word in words] if is_english else _senses(words)
    # Mar is March, or in Spanish a Tuesday if the month is given besides.
    if not is_english and senses[0][0] == "N" and not written[0].isdigit() and words[0] in vocabulary().weekdays:
        others = [name for sign, name in senses[1:] if sign == "N"]
        senses[0] = ("~", "") if others or len(re.findall(r"\d+", written)) == 3 else senses[0]
    signs = iter(sign for sign, _ in senses)
    outline = _LEADING.sub("", _WORD.sub(lambda _: next(signs), written))
    return outline, next((name for sign, name in senses if sign == "N"), "")


def _sense_in_english(word: str) -> tuple[str, str]:
    return ("N", word) if word in ENGLISH_MONTHS else (_MARKERS.get(word, "~"), "")


def _senses(words: list[str]) -> list[tuple[str, str]]:
    """Each word's sign, and the name if it is a month's. A name may be two words, as segunda-feira is."""
    known = vocabulary()
    senses: list[tuple[str, str]] = []
    while len(senses) < len(words):
        word, *rest = words[len(senses) :]
        pairs = [word + joint + rest[0] for joint in (" ", "", "-")] if rest else []
        # Hebrew, Japanese and Thai attach a word such as "in" or "day" to its neighbour.
        forms = [word]
        for cut in range(1, len(word)) if word > _LAST_OF_EUROPE else ():
            if word[:cut] in known.date_words:
                forms.append(word[cut:])
            if word[cut:] in known.date_words:
                forms.append(word[:cut])
        if name := next((pair for pair in pairs if pair in known.months), ""):
            senses += [("N", name), ("", "")]
        elif any(pair in known.weekdays or pair in known.date_words for pair in pairs):
            senses += [("~", ""), ("", "")]
        elif word in known.date_words or word in (*_ENGLISH_FILLERS, *_ORDINAL_MARKS):
            senses.append(("~", ""))
        elif name := next((form for form in forms if form in known.months), ""):
            senses.append(("N", name))
        elif not known.weekdays.isdisjoint(forms) and (word not in known.clipped_months or len(words) > 1):
            senses.append(("~", ""))
        else:
            senses.append(("N", word) if word in known.clipped_months else (_MARKERS.get(word, "?"), ""))
    return senses
