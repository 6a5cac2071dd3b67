"""Uncertainties that a table seems to hold but the model does not use. Each is offered, and never assumed."""

import re
from collections.abc import Iterator, Sequence

from analyses.model.expressions.tree import names_in
from analyses.model.expressions.writing import name_of
from analyses.model.private.samples import words_of
from analyses.model.spec import ModelSpec
from analyses.model.uncertainty import (
    Uncertainty,
    bare_name,
    names_an_uncertainty,
    owner_by_prefix,
    repeats_in,
    standard_error_of,
)
from analyses.tables.table import ColumnInfo, Kind
from analyses.text.notices import Option
from analyses.text.wording import shortened

_MOST_COLUMNS = 60
_IN_A_HEADING = re.compile(r"(?:±|\+/-) ?(\d*\.?\d+)(?![\d,.]|[eE][-+]?\d) ?(%?)")


def uncertainty_offers(spec: ModelSpec, columns: Sequence[ColumnInfo]) -> list[Option]:
    """A one-click option for each likely source of error bars. `columns` are those that the reader may know of."""
    if spec.weights is not None and not spec.errors_are_known:
        return []
    numbers = [each.name for each in columns[:_MOST_COLUMNS] if each.kind is Kind.NUMBER]
    used = [name for name in names_in(spec.y, *spec.x) if name in numbers and name not in spec.categorical]
    settled = {name for each in spec.uncertainties for name in names_in(each.of)}
    open_to_it = [name for name in used if name not in settled]
    found = [*_from_headings(open_to_it), *_from_columns(spec, numbers, open_to_it)]
    offers = [_offer(f"Use {_listed(found)}", columns, *(each for _, each in found))] if found else []
    for mean in repeats_in(spec.y):
        if settled.isdisjoint(names_in(mean)):
            offers.append(_offer("Take error bars from the spread of the repeats", columns, standard_error_of(mean)))
    return offers


def _offer(label: str, columns: Sequence[ColumnInfo], *uncertainties: Uncertainty) -> Option:
    return Option(label, tuple(("uncertainty", each.as_typed(columns)) for each in uncertainties))


def _listed(found: Sequence[tuple[str, Uncertainty]]) -> str:
    if len(found) > 2:
        return f"the uncertainties of these {len(found)} columns as error bars"
    first, *second = (
        f"{size} as the uncertainty of {shortened(bare_name(name_of(each.of)), 30)}" for size, each in found
    )
    return " and ".join([first, *(text.replace("the uncertainty of", "that of") for text in second)])


def _from_headings(names: Sequence[str]) -> Iterator[tuple[str, Uncertainty]]:
    for name in names:
        if found := _IN_A_HEADING.search(name):
            yield found[0].strip(), Uncertainty(name, float(found[1]), bool(found[2]))


def _from_columns(spec: ModelSpec, numbers: Sequence[str], names: Sequence[str]) -> Iterator[tuple[str, Uncertainty]]:
    """Finds columns of uncertainties. Each belongs to the column that it names, or else to the one before it."""
    taken = set()
    for before, size in zip([None, *numbers], numbers, strict=False):
        if size not in spec.columns and names_an_uncertainty(size, numbers):
            owner = owner_by_prefix(size, numbers) or _named_in(size, numbers) or before
            if owner and owner in names and owner not in taken:
                taken.add(owner)
                yield shortened(size, 30), Uncertainty(owner, size)


def _named_in(size: str, names: Sequence[str]) -> str | None:
    words = f" {words_of(re.sub('^σ|(?<=^[xy])err', ' ', bare_name(size)))} "
    named = [name for name in names if name != size and f" {words_of(bare_name(name))} " in words]
    return named[0] if len(named) == 1 else None
