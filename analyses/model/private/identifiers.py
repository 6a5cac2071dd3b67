"""Numbers that were issued and not measured, and dates of birth."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from analyses.model.private.samples import SECONDS_A_DAY, ColumnSample, correlation, paired
from analyses.tables.table import Kind

_FIRST_COLUMNS = 20
_COMPARED = 6
_FEWEST_IN_A_REGISTER = 3
_FAR_FROM_CHANCE = 4.6  # a t that chance gives once in a hundred times with six rows, and less often with more

IDENTIFIER_HEADING = re.compile(
    r"(^| )(id|uid|uuid|code|codigo|codice|kod|zip|zipcode|postcode|fips|isbn|seqn|key|mobile|tel)( \d)?$|^id "
    r"|^(serial|subject|participant|respondent|case|patient|student|pupil)$"
    r"|^(student|roll|sample|serial|case|subject|patient|order|account|item) (no|nr|num|number)$"
    r"|\b(ssn|nhs|mrn|dni|nif|cpf|rut|bsn|pesel|plz|cep|iban|imei|passport|postal|postleitzahl|cedula)\b"
    r"|\b((tele|cell)?phone( no| number)?$|telefon|identif|matri[ck][uoe]l)|(user|student|patient|subject)id$"
    r"|学号|學號|编号|編號|工号|身份证|电话|電話|手机|학번|전화|телефон"
)
# Also the word for a count or an atomic number, so the values must bear it out.
_NUMBER = re.compile(
    r"(\b(no|num|number)|nr|nummer|numarası)$|^(no?|nr|num|numero|numer|cislo) (?!of )|номер|番号|번호|رقم"
)
_IN_A_SEQUENCE = re.compile(r"\b(atomic|trial|run|attempt|day|week|month|year)\b|原子")
_BIRTH = re.compile(
    r"\b(dob|born|birth|geb|naissance|nacimiento|nascimento|nascita|urodzenia|dogum|fodelse)|рожден|出生|生年|생년|ميلاد"
)


class _Company:
    """What a table's first columns say about any of its columns."""

    def __init__(self, table: Sequence[ColumnSample]) -> None:
        first = table[:_FIRST_COLUMNS]
        self.width = len(table)
        self.leader = next((each for each in first if not each.counts_rows), None)
        self.has_names = any(each.labels_rows for each in first)
        self.before_names = table[0] if len(table) > 1 and table[1].labels_rows else None
        self.values = [
            each for each in first if each.kind is not Kind.TEXT and not (each.counts_rows and self.width > 2)
        ]
        self.times = [each for each in self.values if _is_time(each)]
        self.is_a_series = self.leader in self.times and not self.has_names and _is_regular(self.leader)


def identifiers(table: Sequence[ColumnSample]) -> Iterator[str]:
    company = cache(lambda: _Company(table))  # Most tables never need it.
    return (each.name for each in table if _is_identifier(each, company))


def _is_identifier(column: ColumnSample, company: Callable[[], _Company]) -> bool:
    if not column.is_whole or column.distinct < 2:
        return False
    if IDENTIFIER_HEADING.search(column.words):
        return True
    low, high = column.values.min(), column.values.max()
    digits = len(f"{high:.0f}")
    fewest_digits = digits - 1 if digits > 8 else digits  # A long number may have lost a leading zero.
    if low < 100 or digits > 20 or len(f"{low:.0f}") < fewest_digits:
        return low >= 0 and high < 1000 and _is_a_short_number(column, company)
    if _NUMBER.search(column.words):
        return True
    is_round = (column.values % 10 == 0).mean() > 0.5
    if column.is_named_as_measured or is_round or _tells_the_time(column, digits):
        return False
    return _looks_issued(column, digits, company()) and not _looks_measured(column, company())


def _is_a_short_number(column: ColumnSample, company: Callable[[], _Company]) -> bool:
    """Numbers in a register look like any count, so all else must speak for it.

    They are the table's first numbers, come once each, follow no column, and are named so or stand before the names.
    """
    if column.is_named_as_measured or not _FEWEST_IN_A_REGISTER <= column.distinct == len(column.values):
        return False
    is_named = bool(_NUMBER.search(column.words)) and not _IN_A_SEQUENCE.search(column.words)
    if not is_named and (column.counts_rows or column is not company().before_names):
        return False
    values = company().values
    return values[:1] == [column] and not any(_follows(column, each) for each in values[1:_COMPARED])


def _looks_measured(column: ColumnSample, company: _Company) -> bool:
    """There is one for each year or day, or the rows are ranked by it, or it follows another column."""
    low, high = column.values.min(), column.values.max()
    is_ranking = column.is_sorted and column.distinct > 4 and column.values[0] == high > 1.5 * low
    if is_ranking or (company.is_a_series and column.distinct == len(column.values)):
        return True
    # A list in order of its numbers can follow anything by chance, so only a history is then evidence.
    is_narrow = high - low < low / 20
    is_a_list = (column is company.leader and is_narrow) or (company.has_names and (is_narrow or column.is_sorted))
    others = [each for each in (company.times if is_a_list else company.values) if each is not column]
    return any(_follows(column, each) for each in others[:_COMPARED])


def _looks_issued(column: ColumnSample, digits: int, company: _Company) -> bool:
    """Whether these look like issued numbers. The shorter they are, the more other evidence it takes."""
    leads = column is company.leader
    beside_names, columns = company.has_names, company.width
    if leads and columns > 2 and column.rises_by_one and column.values[0] % 100 == 1:  # 101, 102, 103
        return True
    low, spread = column.values.min(), np.ptp(column.values)
    if digits >= 7 or (digits == 6 and (leads or beside_names)):
        return True
    if digits >= 5 and spread < low / 10:
        return leads or beside_names or columns > 2
    once_each = column.distinct == len(column.values)
    return beside_names and once_each and ((leads and digits > 3) or spread < 2 * column.distinct)


def _is_regular(times: ColumnSample) -> bool:
    """Whether they are evenly spaced, to within the difference between months."""
    steps = np.abs(np.diff(times.values))
    return times.is_sorted and len(steps) > 2 and 0 < steps.max() < 1.2 * steps.min()


def _is_time(column: ColumnSample) -> bool:
    return column.kind is Kind.DATE or (column.is_whole and _tells_the_time(column, len(f"{column.values.max():.0f}")))


def _tells_the_time(column: ColumnSample, digits: int) -> bool:
    """Years, 202403, 20240301, or a computer's seconds since 1970, in order."""
    values = column.values
    if digits in (10, 13, 16, 19):
        return column.is_sorted and values.max() < 2.2 * 10 ** (digits - 1)
    if digits not in (4, 6, 8):
        return False
    years, rest = np.divmod(values, 10 ** (digits - 4))
    months, days = np.divmod(rest, 100) if digits == 8 else (rest, 1)
    in_a_year = digits == 4 or np.all((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31))
    return bool(in_a_year and years.min() >= 1500 and years.max() <= 2100)


def _follows(column: ColumnSample, other: ColumnSample) -> bool:
    """Whether the two are closely correlated, as a population is with the years. An issued number follows nothing."""
    x, y = paired(column, other)
    r = abs(correlation(x, y) or 0)
    return r > 0.8 and r**2 * (len(x) - 2) > _FAR_FROM_CHANCE**2 * (1 - r**2)


def is_birth_date(column: ColumnSample, table: Sequence[ColumnSample]) -> bool:
    """By its name, or as days in no order, spread over months, straight after the rows' names."""
    if column.kind is not Kind.DATE or not len(column.values):
        return False
    if _BIRTH.search(column.words):
        return True
    if column.has_times or column.is_sorted or np.ptp(column.values) < 180 * SECONDS_A_DAY:
        return False
    place = table.index(column)
    return any(each.labels_rows for each in table[max(0, place - 2) : place])
