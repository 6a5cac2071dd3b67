"""Text that sorts rows into a few groups, such as Yes and No, and so tells nobody apart."""

import re

import pyarrow.compute as pc

from analyses.model.private.identifiers import IDENTIFIER_HEADING
from analyses.model.private.samples import words_of
from analyses.tables.table import Column, Kind

_MOST_CATEGORIES = 12
_ROWS_A_CATEGORY = 3  # on average, at the least
_MOST_WORDS = 4

_PEOPLE_OR_REMARKS_HEADING = re.compile(
    r"names?\b|\b(who|by|person|people|initials|user|login|e ?mail|address|street|author|owner|customer|client|employee"
    r"|teacher|tutor|student|pupil|patient|participant|subject|doctor|nurse|therapist|manager|agent|rep|salesperson"
    r"|operator|analyst|rater|driver|player|nome?|nombre|naam|navn|namn|nimi|comment|note|remark|feedback)s?\b"
)
# It says what the values are, and they cannot be people. “Group” does not: one is often named after its leader.
_HEADING_OF_THINGS = re.compile(
    r"\b(condition|treatment|arm|level|status|sex|gender|education|species|variety|season|region|country|origin"
    r"|department|channel|product|plan|tier|method|material|colou?r|diet|supp(lement)?|\w+ (type|kind))$"
)
_HEADING_OF_GROUPS = re.compile(r"\b(group|category|type|kind|segment)$")
_EVERYDAY_WORD = re.compile(
    r"yes|no|true|false|male|female|non|binary|other|none|unknown|prefer|not|to|say|low|medium|high|small|large|good|bad"
    r"|control|ctrl|placebo|treated|treatment|experimental|intervention|test|drug|dose|group|type"
    r"|before|after|pre|post|strongly|very|somewhat|agree|disagree|neutral|neither|nor|never"
    r"|sometimes|often|always|north|south|east|west|urban|rural|domestic|foreign|spring|summer|autumn|fall|winter"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|ja|nein|nee|oui|si|sim|nao|q[1-4]"
)
_is_a_code = re.compile(r"[a-z]|[a-z]{0,3}\d+[a-z]{0,2}").fullmatch  # B, 7a, trt1
_CONTACT_OR_NUMBER = re.compile(r"@|://|\d{5}|\d[\d ().-]{6,}\d")


def is_plain_category(column: Column) -> bool:
    """Whether it has a few short values that repeat, and nothing about them or its heading suggests people.

    Every row is read, since one remark at the foot of a column is enough to name somebody.
    """
    heading = words_of(column.info.name)
    if column.info.kind is not Kind.TEXT or _PEOPLE_OR_REMARKS_HEADING.search(heading):
        return False
    filled = column.values.drop_null()
    counted = pc.value_counts(filled)
    if IDENTIFIER_HEADING.search(heading) or len(counted) > min(_MOST_CATEGORIES, len(filled) / _ROWS_A_CATEGORY):
        return False
    rows_of = {each["values"]: each["counts"] for each in counted.to_pylist()}
    if any(len(value.split()) > _MOST_WORDS or _CONTACT_OR_NUMBER.search(value) for value in rows_of):
        return False
    unfamiliar = [value for value in rows_of if _unfamiliar_words(value)]
    if any(rows_of[value] == 1 or _may_be_a_full_name(value) for value in unfamiliar):  # A lone one may be a remark.
        return False
    if _HEADING_OF_GROUPS.search(heading):
        unfamiliar = [value for value in unfamiliar if not all(map(_is_a_code, _unfamiliar_words(value)))]
    # Anna and Adelie look alike, as do JS and OJ, so the heading or most of the other values must speak for them.
    return bool(_HEADING_OF_THINGS.search(heading)) or 2 * len(unfamiliar) < len(rows_of)


def _unfamiliar_words(value: str) -> list[str]:
    if len(value) == 1 and value.isascii():  # Groups A and B
        return []
    return [word for word in words_of(value).split() if not _EVERYDAY_WORD.fullmatch(word)]


def _may_be_a_full_name(value: str) -> bool:
    """Anna Roth may, but not Drug A or Dose 10."""
    return len([word for word in _unfamiliar_words(value) if len(word) > 1 and word.isalpha()]) > 1
