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
    r"name\b|\b(who|by|person|people|initials|user|login|e ?mail|address|street|author|owner|customer|client|employee"
    r"|teacher|tutor|student|pupil|patient|participant|subject|doctor|nurse|therapist|manager|agent|rep|salesperson"
    r"|operator|analyst|rater|driver|player|nome?|nombre|naam|navn|namn|nimi|comments?|notes?|remarks?|feedback)\b"
)
_CATEGORY_HEADING = re.compile(
    r"\b(group|condition|treatment|arm|category|type|kind|level|status|sex|gender|education|species|variety|season"
    r"|region|country|origin|department|segment|channel|product|plan|tier|method|material|colou?r)$"
)
_EVERYDAY_WORD = re.compile(
    r"yes|no|true|false|male|female|non|binary|other|none|unknown|prefer|not|to|say|low|medium|high|small|large|good|bad"
    r"|control|placebo|treated|before|after|pre|post|strongly|very|somewhat|agree|disagree|neutral|neither|nor|never"
    r"|sometimes|often|always|north|south|east|west|urban|rural|domestic|foreign|spring|summer|autumn|fall|winter"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day|ja|nein|nee|oui|si|sim|nao"
)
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
    unfamiliar = [value for value in rows_of if not all(map(_EVERYDAY_WORD.fullmatch, words_of(value).split()))]
    if any(rows_of[value] == 1 for value in unfamiliar):
        return False
    # Anna and Adelie are written alike, so such values need the heading, or most of the others, to speak for them.
    like_names = [value for value in unfamiliar if _is_written_like_a_name(value)]
    is_vouched_for = bool(_CATEGORY_HEADING.search(heading)) or 2 * len(unfamiliar) < len(rows_of)
    return not like_names or (is_vouched_for and not any(map(_is_written_like_a_full_name, like_names)))


def _is_written_like_a_name(value: str) -> bool:
    """With a capital, or in a script that has none. A, OJ and Q3 are too short to be names."""
    is_a_code = value.isascii() and sum(letter.isalpha() for letter in value) <= 2
    return not is_a_code and not value.islower()


def _is_written_like_a_full_name(value: str) -> bool:
    return sum(map(_is_written_like_a_name, value.split())) > 1
