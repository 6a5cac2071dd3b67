"""What the columns of a run's file hold, as far as their headings and values show."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pyarrow.compute as pc

from analyses.calibration import headings as says
from analyses.fitting.arrays import Mask
from analyses.model.expressions.tree import Tree, call
from analyses.tables.table import Column, Kind, Table

MAX_LEVELS = 500
Pair = tuple[str, Tree]  # the column of known amounts, and the signal


class SampleKind(StrEnum):
    STANDARD = "standard"
    CONTROL = "control"
    UNKNOWN = "unknown"
    UNUSED = "unused"


# In order, since a “check standard” is a control and a “standard blank” is no standard.
_KIND_WORDS = (
    (SampleKind.UNKNOWN, r"\b(blank|blk|wash|rinse|solvent|internal)\b"),
    (SampleKind.CONTROL, r"\b([lmh]?qc[lmh]?|controls?|ctrl|ctl|check|[ic]cv|kontrolle)\b"),
    (SampleKind.STANDARD, r"\b(stds?|standards?|cal|calib|calibrators?|calibration|calibrants?)\b"),
)
_is_generic = re.compile(r"(?i)(unk|unknown|sample|specimen|patient|probe|analyte)s?").fullmatch
_names_kinds = says.saying("typ|kind|role|categ|class")
names_analytes = says.saying(r"^(analyte|compound|component|element|target|substance|assay|peak)( name)?$")
_names_amounts = says.saying(r"\b(conc|concentration|konzentration|amount|nominal|expected|theoretical|known|dose|x)\b")
_names_nominal = says.saying(r"\b(nominal|expected|exp|theoretical|known|actual|std|standard|specified)\b")
_names_results = says.saying(r"\b(calc|calculated|found|final|measured|accuracy|rt|retention|level)\b")
names_internal = re.compile(r"(?i)(?<![a-z])(is|istd|internal|int\W+std)(?![a-z])").search  # in brackets too
_names_areas = says.saying(r"\barea\b")
_names_ratios = says.saying(r"\bratio\b|/")


@dataclass(frozen=True)
class RunColumns:
    kind: str
    analyte: str = ""  # where each analyte has rows of its own
    name: str = ""
    dilution: str = ""
    pairs: tuple[Pair, ...] = ()  # several where each analyte has columns of its own


def kind_of(level: str) -> SampleKind:
    words = re.sub(r"[\W\d_]+", " ", level.casefold())
    return next((kind for kind, pattern in _KIND_WORDS if re.search(pattern, words)), SampleKind.UNKNOWN)


def is_generic(name: str) -> bool:
    """Whether rows that share this name need not be one sample."""
    return bool(_is_generic(name))


def levels_in(column: Column) -> list[str]:
    """The column's different values, in order of first appearance."""
    return pc.unique(column.values.drop_null()).to_pylist()


def rows_with(column: Column, levels: Sequence[str]) -> Mask:
    return np.isin(column.values.fill_null("").to_numpy(zero_copy_only=False), list(levels))


def marking_column(columns: Sequence[Column]) -> str | None:
    """The plainest column that marks some rows as standards and others as something else."""
    marks: dict[str, int] = {}
    for column in (column for column in columns if column.info.kind is Kind.TEXT):
        levels = levels_in(column)
        standards = [level for level in levels[: MAX_LEVELS + 1] if kind_of(level) is SampleKind.STANDARD]
        has_others = any(not re.search("(?i)blank|blk", level) for level in levels if level not in standards)
        is_telling = says.is_known(column.info.name) or _names_kinds(column.info.name)
        is_telling = is_telling or any(is_generic(level) or kind_of(level) is SampleKind.CONTROL for level in levels)
        if has_others and is_telling and len(levels) <= MAX_LEVELS and rows_with(column, standards).sum() >= 2:
            marks[column.info.name] = len(levels)
    return min(marks, key=marks.__getitem__, default=None)


def guessed_columns(table: Table, kind: str, standards: Mask) -> RunColumns:
    """The likely use of each column. `pairs` is empty unless one reading stands out."""
    names = [column.info.name for column in table.columns]
    name = next((each for each in names if says.names_samples(each) and each != kind), "")
    dilutions = [each for each in names if says.names_dilutions(each)]
    numbers = [
        column.info.name
        for column in table.columns
        if column.info.kind is Kind.NUMBER and column.values.filter(standards).drop_null()
        if not (_is_bookkeeping(column.info.name) or column.info.name in (name, *dilutions))
    ]
    amounts = [each for each in numbers if _names_amounts(each) and not names_internal(each)]
    amounts = _preferring(amounts, _names_nominal) or [
        each for each in numbers if _is_for_knowns(table[each], standards)
    ]
    internal = [each for each in numbers if names_internal(each) and not _names_amounts(each)]
    signals = [each for each in numbers if each not in (*amounts, *internal) and not _names_amounts(each)]
    signals = _preferring(_preferring(signals, says.mentions_signal), _names_areas)
    signals = _preferring(signals, lambda each: not _names_ratios(each))
    analyte = _analyte_column(table, (kind, name), standards, amounts)
    # Aflatoxin B1 and B2 are counted like replicates too.
    are_replicates = len(signals) > 1 and says.are_replicates(signals) and says.ends_in_signal(says.stem(signals[0]))
    if are_replicates and len(amounts) == 1 and not internal:
        pairs: list[Pair] = [(amounts[0], call("mean", *signals))]
    else:
        pairs = [] if analyte and len(signals) > 1 else _paired(signals, amounts, _preferring(internal, _names_areas))
    if not name and not any(map(is_generic, levels_in(table[kind]))):
        name = kind
    return RunColumns(kind, analyte, name, dilutions[0] if len(dilutions) == 1 else "", tuple(pairs))


def _is_bookkeeping(heading: str) -> bool:
    is_place = says.names_places(heading) and not (says.mentions_signal(heading) or _names_amounts(heading))
    return is_place or says.names_counter(heading) or says.may_scale_results(heading) or _names_results(heading)


def _is_for_knowns(column: Column, standards: Mask) -> bool:
    """Whether the column is filled for every standard, and blank for most other rows."""
    others = column.values.filter(~standards)
    return not column.values.filter(standards).null_count and 2 * others.null_count > len(others)


def _preferring(names: list[str], test: Callable[[str], bool]) -> list[str]:
    return list(filter(test, names)) or names


def _paired(signals: list[str], amounts: list[str], internal: list[str]) -> list[Pair]:
    pairs: list[Pair] = []
    for signal in signals:
        amount, standard = _partner(signal, amounts), _partner(signal, internal)
        if amount is None or (internal and standard is None):
            return []
        pairs.append((amount, call("/", signal, standard) if standard and not _names_ratios(signal) else signal))
    return pairs


def _partner(signal: str, others: list[str]) -> str | None:
    """The only column among `others`, or the one whose heading shares the most words with the signal's."""
    words = set(says.folded(signal).split())
    shared = {other: len(words.intersection(says.folded(other).split())) for other in others}
    best = [other for other in others if shared[other] == max(shared.values())]
    return best[0] if len(best) == 1 else None


def _analyte_column(table: Table, taken: Sequence[str], standards: Mask, amounts: list[str]) -> str:
    """The column of analytes: one headed as such, or else one whose every level has its own series of standards."""
    texts = [each for each in table.columns if each.info.kind is Kind.TEXT and each.info.name not in taken]

    def has_a_series_each(column: Column) -> bool:
        levels, x = levels_in(column), table[amounts[0]].values
        series = (x.filter(standards & rows_with(column, [level])).unique() for level in levels)
        return len(levels) > 1 and all(len(each) >= 3 for each in series)

    found = [each for each in texts if names_analytes(each.info.name)]
    found = found or [each for each in texts if amounts and has_a_series_each(each)]
    return found[0].info.name if found else ""
