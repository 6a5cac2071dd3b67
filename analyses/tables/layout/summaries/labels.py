"""What a row's label hints at. Only a certain label decides anything: Total is also a company, and Average a rating."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from analyses.tables.layout.summaries.figures import Statistic
from analyses.text.searching import folded

_SUM = (
    r"total(?:e?s?|t|i)|totaa?u?[lx]|sum(?:s|me|m?a)?|som(?:me|a)?|(?:ins)?gesamt|razem|итого|всего|合計|合计|总计|Σ|∑"
)
_MEAN = r"averages?|avg|mean|mittel(?:wert)?|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|среднее|平均[值値]?"
_EITHER = f"{_SUM}|{_MEAN}"
_ASIDE = r"[ :.*=]*(?:\([^()]*\))?[ :.*=]*"
_NO_OBSERVATION = r"(?-i:[Ee]\.g\.,?|z\. ?B\.) .+|e[xj][ae]mpl[eo]|beispiel|coeff?icient"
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
    statistics: tuple[Statistic, ...]  # what its figures should be; none for a form's example or a row of weightings


_TOTALS, _MEANS, _ANY = (Statistic.SUM, Statistic.MEAN), (Statistic.MEAN,), tuple(Statistic)
_LABELS = {
    rf"(?:grand |sub[- ]?|zwischen|gesamt|overall |column |class )(?:{_EITHER})|total g[eé]n[eé]ral|gesamtergebnis"
    r"|points possible|out of|(?:max\.?|maximum|full) (?:points|marks?|score)": Label(Hint.CERTAIN, _TOTALS),
    rf"{_OF_THE_TABLE}|(?:sources?|notes?|quelle|fuente) ?:.*": Label(Hint.RESULT, _ANY),
    _SUM: Label(Hint.PLAIN, _TOTALS),
    _MEAN: Label(Hint.PLAIN, _MEANS),
    "median": Label(Hint.PLAIN, (Statistic.MEDIAN,)),
    r"minimum|maximum|max\. \S\S+": Label(Hint.PLAIN, (Statistic.LEAST, Statistic.GREATEST)),
    _NO_OBSERVATION: Label(Hint.PLAIN, ()),
    r"m[ií]n|m[aá]x|n|count|s\.?d|std|sem?|var|cv|%? ?rsd|range|mode|r|r\^?[2²]": Label(Hint.SHORT, _ANY),
    rf"(?:.*[ /])?(?:{_SUM})(?:[ ,:/].*)?|all(?: .*)?|overall|world": Label(Hint.WITHIN, _TOTALS),
    rf"(?:.* )?(?:{_MEAN})(?:[ ,:].*)?": Label(Hint.WITHIN, _MEANS),
}
_LONGEST = 100
_FEWEST_ORDERS = 40  # in which the values could have come
_read = re.compile(f"(?i)[ *]*(?:{'|'.join(f'({words})' for words in _LABELS)}){_ASIDE}").fullmatch

ANY_LABEL = f"(?i)^[ *]*(?:{'|'.join(_LABELS)}){_ASIDE}$"


def read_label(text: str) -> Label | None:
    found = _read(text[:_LONGEST])
    return list(_LABELS.values())[found.lastindex - 1] if found and found.lastindex else None


def is_one_of(label: str, others: list[str]) -> bool:
    """Whether a label repeats among the others or carries on their series: D after A, B and C; S6 after S5."""
    return label in others or 2 * sum(_shape(other) == _shape(label) for other in others) > len(others)


def is_unlike(label: str, others: list[str]) -> bool:
    """Whether a label lacks something that all the others share: their form, their order, or about their length."""
    if is_one_of(label, others):
        return False
    for trait in _TRAITS:
        if len(shared := set(map(trait, others))) == 1 and trait(label) not in shared:
            return True
    if not all(others):
        return False
    are_categories = 2 * len(set(others)) <= len(others)
    is_out_of_size = not min(map(len, others)) / 2 < len(label) < max(map(len, others)) * 1.5
    return are_categories or is_out_of_size or ends_an_order(np.array([*map(folded, others), folded(label)]))


def ends_an_order(values: np.ndarray) -> bool:
    """Whether all but the last are sorted, which a shuffle would seldom leave them."""
    earlier, later = values[:-1], values[1:]
    for in_order in (earlier <= later, earlier >= later):
        if in_order[:-1].all() and not in_order[-1]:
            ties = np.unique(earlier, return_counts=True)[1]
            return math.lgamma(len(earlier) + 1) - sum(map(math.lgamma, ties + 1)) > math.log(_FEWEST_ORDERS)
    return False


def _shape(text: str) -> str:
    return "a letter" if len(text) == 1 and text.isascii() else re.sub(r"\d+", "0", text)


_TRAITS: tuple[Callable[[str], object], ...] = (
    _shape,
    str.isupper,
    str.islower,
    lambda text: " " in text,
    lambda text: text[-1:].isalpha(),
)
