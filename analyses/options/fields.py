"""A request's fields, as text."""

from collections.abc import Iterable, Mapping, Sequence

from analyses.text.notices import Refusal

Fields = Mapping[str, Sequence[str]]


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, value in pairs:
        fields.setdefault(name, []).append(value)
    return fields


def pairs_of(fields: Fields) -> tuple[tuple[str, str], ...]:
    return tuple((name, value) for name, values in fields.items() for value in values)


def several(fields: Fields, name: str) -> list[str]:
    return [value for value in fields.get(name, ()) if value]


def one(fields: Fields, name: str) -> str | None:
    values = set(several(fields, name))
    if len(values) > 1:
        raise Refusal("bad_option", f"“{name}” takes one value, but was given {len(values)}.", field=name)
    return values.pop() if values else None


def one_line(text: str, name: str, limit: int) -> str:
    line = " ".join(text.replace("\0", "").split())
    if len(line) > limit:
        raise Refusal("bad_option", f"Keep the {name.replace('_', ' ')} within {limit} characters.", field=name)
    return line
