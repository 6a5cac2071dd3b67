"""Columns that may tell people apart. A link shows every column that its analysis uses, so none of these is guessed."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum

from analyses.model.private.categories import is_plain_category
from analyses.model.private.coordinates import coordinates
from analyses.model.private.identifiers import identifiers, is_birth_date
from analyses.model.private.samples import ColumnSample
from analyses.model.private.surveys import platform_columns
from analyses.tables.table import Column, Kind


class Private(StrEnum):
    """Each completes “this column …”."""

    TEXT = "holds text, which may name people"
    IDENTIFIER = "looks like identifying numbers"
    BIRTH_DATE = "looks like dates of birth"
    COORDINATE = "looks like map coordinates"
    SURVEY = "looks like a survey platform's own record"


def private_columns(columns: Sequence[Column]) -> dict[str, Private]:
    """The columns that are never guessed, each with the reason. All text is among them.

    Give all of a table's columns, since each is judged beside the others. Only their first rows are read.
    """
    samples = [ColumnSample(column) for column in columns]
    found = dict.fromkeys(identifiers(samples), Private.IDENTIFIER)
    found |= {each.name: Private.BIRTH_DATE for each in samples if is_birth_date(each, samples)}
    found |= dict.fromkeys(coordinates(samples), Private.COORDINATE)
    found |= {each.name: Private.TEXT for each in samples if each.kind is Kind.TEXT}
    return dict.fromkeys(platform_columns(samples, found.keys()), Private.SURVEY) | found


def needing_consent(chosen: Iterable[Column], private: Mapping[str, Private]) -> dict[str, Private]:
    """Those of the chosen columns that a link may show only once its owner has agreed."""
    return {
        column.info.name: private[column.info.name]
        for column in chosen
        if column.info.name in private and not is_plain_category(column)
    }
