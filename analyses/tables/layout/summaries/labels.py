"""What a row's label hints at. Only a certain label decides anything: Total is also a company, and Average a rating."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from analyses.tables.layout.summaries.figures import Statistic

_SUM = (
    r"total(?:e?s?|t|i)|totaa?u?[lx]|sum(?:s|me|m?a)?|som(?:me|a)?|(?:ins)?gesamt|razem|итого|всего|合計|合计|总计|Σ|∑"
)
_MEAN = r"averages?|avg|mean|mittel(?:wert)?|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|среднее|平均[值値]?"
_EITHER = f"{_SUM}|{_MEAN}"
_ASIDE = r"[ :.*=]*(?:\([^()]*\))?[ :.*=]*"
_OF_THE_TABLE = r"slope|intercept|correlation|r.?squared|variance|st(?:d|andard)?\.? ?(?:dev|err)\w*"


class Hint(Enum):
    CERTAIN = auto()  # can mean nothing else
    RESULT = auto()  # can mean nothing else under a table
    PLAIN = auto()  # the usual word for a summary, and nothing more
    SHORT = auto()  # as often a person or a place: Max, SD
    WITHIN = auto()  # such a word among others: East total, Total Wine


@dataclass(frozen=True)
class Label:
    hint: Hint
    statistics: tuple[Statistic, ...]  # what its figures should be


_TOTALS, _MEANS, _ANY = (Statistic.SUM, Statistic.MEAN), (Statistic.MEAN,), tuple(Statistic)
_LABELS = {
    rf"(?:grand |sub[- ]?|zwischen|gesamt|overall |column |class )(?:{_EITHER})|total g[eé]n[eé]ral|gesamtergebnis"
    r"|points possible|out of|(?:max\.?|maximum|full) (?:points|marks?|score)": Label(Hint.CERTAIN, _TOTALS),
    rf"{_OF_THE_TABLE}|(?:sources?|notes?|quelle|fuente) ?:.*": Label(Hint.RESULT, _ANY),
    _SUM: Label(Hint.PLAIN, _TOTALS),
    _MEAN: Label(Hint.PLAIN, _MEANS),
    "median": Label(Hint.PLAIN, (Statistic.MEDIAN,)),
    "minimum|maximum": Label(Hint.PLAIN, (Statistic.LEAST, Statistic.GREATEST)),
    r"m[ií]n|m[aá]x|n|count|s\.?d|std|sem?|var|cv|%? ?rsd|range|mode|r|r\^?[2²]": Label(Hint.SHORT, _ANY),
    rf"(?:.*[ /])?(?:{_SUM})(?:[ ,:/].*)?|all(?: .*)?|overall|world": Label(Hint.WITHIN, _TOTALS),
    rf"(?:.* )?(?:{_MEAN})(?:[ ,:].*)?": Label(Hint.WITHIN, _MEANS),
}
_LONGEST = 100
_read = re.compile(f"(?i)[ *]*(?:{'|'.join(f'({words})' for words in _LABELS)}){_ASIDE}").fullmatch

ANY_LABEL = f"(?i)^[ *]*(?:{'|'.join(_LABELS)}){_ASIDE}$"


def read_label(text: str) -> Label | None:
    found = _read(text[:_LONGEST])
    return list(_LABELS.values())[found.lastindex - 1] if found and found.lastindex else None


def is_one_of(label: str, others: list[str]) -> bool:
    """Whether a label repeats among the others or carries on their series: D after A, B and C; S6 after S5."""

    def shape(text: str) -> str:
        return "a letter" if len(text) == 1 and text.isascii() else re.sub(r"\d+", "0", text)

    return label in others or 2 * sum(shape(other) == shape(label) for other in others) > len(others)
