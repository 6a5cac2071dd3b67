"""The options of a request, each declared once. Forms, API, its schema and the docs' check all follow from these.

They are the words in which every layer offers a remedy, so they know nothing of Django.
"""

from collections.abc import Mapping

from analyses.options.declaration import RequestOption
from analyses.options.fields import Fields, grouped, one, one_line, pairs_of, several
from analyses.options.model import MODEL_FIELDS, controls_for, edited_choices, fields_of_choices, title_from
from analyses.options.reading import READING_FIELDS, fields_of_options, read_options_from

__all__ = [
    "MODEL_FIELDS",
    "OPTIONS",
    "READING_FIELDS",
    "REPEATING",
    "Fields",
    "RequestOption",
    "controls_for",
    "edited_choices",
    "fields_of_choices",
    "fields_of_options",
    "grouped",
    "merged",
    "one",
    "one_line",
    "pairs_of",
    "read_options_from",
    "require_within_limits",
    "several",
    "title_from",
]

OPTIONS: Mapping[str, RequestOption] = {**MODEL_FIELDS, **READING_FIELDS}
REPEATING = tuple(name for name, option in OPTIONS.items() if option.repeats)


def require_within_limits(fields: Fields) -> None:
    """Refuses an option that is repeated too often. It is quick, so it comes before any data is read."""
    for name in REPEATING:
        OPTIONS[name].require_at_most(len(several(fields, name)))


def merged(present: Fields, changes: Fields) -> dict[str, list[str]]:
    """One request that means the same as one request followed by another."""
    fields = {name: list(values) for name, values in present.items()}
    for name, values in changes.items():
        kept = fields.get(name, []) if name in OPTIONS and OPTIONS[name].adds_to(changes) else []
        fields[name] = list(dict.fromkeys([*kept, *values]))
    return fields
