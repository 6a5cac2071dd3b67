"""Standard uncertainties: whose they are, and how they pass through an expression."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from analyses.model.expressions.calculus import derivative
from analyses.model.expressions.tree import Call, Tree, call, names_in, substituted, subtrees, times
from analyses.model.expressions.writing import typed_among, typed_form
from analyses.model.private.samples import words_of
from analyses.tables.table import ColumnInfo
from analyses.text.notices import Option

ORDINARY_FIT = Option("Fit without these weights", (("weight_by_uncertainty", "false"),))

_SPREAD = re.compile(
    r"\b(sigma|σ|sd|se|sem|std$|stdev|stddev|stderr|(st|std|standard) (dev|err)\w*"
    r"|unc|uncert\w*|[xy]?err|error|fehler|unsicherheit|incertitude|incertidumbre|erreur)\b"
)
_VARIANCE = re.compile(r"\b(var|variance)\b")
_WEIGHT = re.compile(r"weight|\b(w|wt|inv|inverse|precision|recip\w*)\b")
_STAND_IN = "\0{}"  # no column's name has a control character


@dataclass(frozen=True)
class Uncertainty:
    """The standard uncertainty of a column, or of any part of y or of an x, such as the mean of some repeats."""

    of: Tree
    size: Tree | None = None  # None where the column's own cells give it; 0 takes the column as exact
    is_percent: bool = False

    @property
    def sigma(self) -> Tree | None:
        """The uncertainty in the unit of what it belongs to, unless cells give it."""
        if self.size is None or not self.is_percent:
            return self.size
        return call("/", times(call("abs", self.of), self.size), 100)

    def as_typed(self, columns: Sequence[ColumnInfo]) -> str:
        """The value of the option `uncertainty` that gives this one."""
        return f"{typed_among(columns, self.of)}={self.size_text(columns)}"

    def size_text(self, columns: Sequence[ColumnInfo]) -> str:
        """The size as it is typed; after ±, if a column named like it would win."""
        if self.size is None or (isinstance(self.size, str) and not self.is_percent):
            return self.size or ""
        text = typed_among(columns, self.size) if isinstance(self.size, Call) else typed_form(self.size)
        if self.is_percent:
            text = f"({text})%" if isinstance(self.size, Call) else f"{text}%"
        return f"±{text}" if any(info.name == text for info in columns) else text

    @property
    def size_columns(self) -> tuple[str, ...]:
        return () if self.size is None else names_in(self.size)


def precision_of(y: Tree) -> Tree:
    """The tree that stands for weights of 1/σ², where σ is the uncertainty of y."""
    return call("precision", y)


def in_use(given: Iterable[Uncertainty], trees: Sequence[Tree], in_cells: Collection[str]) -> tuple[Uncertainty, ...]:
    """The uncertainties of any part of the trees. `in_cells` are the columns whose cells carry their own."""
    every = {each.of: each for each in (*map(Uncertainty, in_cells), *given)}
    parts = dict.fromkeys(part for tree in trees for part in subtrees(tree))
    return tuple(every[part] for part in parts if part in every)


@lru_cache(maxsize=256)
def sensitivities(tree: Tree, uncertainties: tuple[Uncertainty, ...]) -> dict[Uncertainty, Tree]:
    """Each uncertainty that reaches the tree, with the tree's derivative by what it belongs to.

    An uncertainty of a part stands in place of any within that part.
    """
    names = {each.of: _STAND_IN.format(place) for place, each in enumerate(uncertainties)}

    def folded(part: Tree) -> Tree:
        if part in names or not isinstance(part, Call):
            return names.get(part, part)
        return Call(part.function, tuple(map(folded, part.arguments)))

    short, parts = folded(tree), {name: part for part, name in names.items()}
    reaching = (each for each in uncertainties if each.size != 0 and names[each.of] in names_in(short))
    return {each: substituted(derivative(short, names[each.of]), parts) for each in reaching}


def repeats_in(tree: Tree) -> list[Call]:
    """Each mean across a row, whose own spread can give it an uncertainty."""
    return list(dict.fromkeys(part for part in subtrees(tree) if isinstance(part, Call) and part.function == "mean"))


def standard_error_of(mean: Call) -> Uncertainty:
    return Uncertainty(mean, call("/", call("sd", *mean.arguments), call("sqrt", len(mean.arguments))))


def names_an_uncertainty(name: str, others: Iterable[str]) -> bool:
    """Whether a heading is like sigma_T, T error or ±; or like dT, ΔT, u(T) or s_T, beside a column called T."""
    words = words_of(name)
    if _WEIGHT.search(words) or re.search(r"^\(?1 ?/|\bSe\b", name):  # Se is selenium.
        return False
    if "±" in name or "+/-" in name:
        return not re.search(r"(±|\+/-) ?[\d.]", name)  # That is a column of values, with their uncertainty.
    return bool(_SPREAD.search(words) or name.startswith("σ")) or owner_by_prefix(name, others) is not None


def names_a_variance(name: str) -> bool:
    return bool(_VARIANCE.search(words := words_of(name))) and not _WEIGHT.search(words) and "/" not in name


def owner_by_prefix(name: str, others: Iterable[str]) -> str | None:
    """The column whose name this one has after d, Δ, u or s."""
    found = re.fullmatch(r"(?:[dδΔ∆]|[dDuUsS]_|[dD]elta[ _]?|[us](?=\())\(?(.+?)\)?", bare_name(name))
    return next((other for other in others if bare_name(other) == found[1]), None) if found else None


def bare_name(name: str) -> str:
    """The name without a unit after it, as in T (s) and T / s."""
    return re.sub(r" (?:[(\[].*[)\]]|/ ?\S+)$", "", name)
