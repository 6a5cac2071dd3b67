"""Copying between two families of dataclasses whose fields have the same names."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

Copier = Callable[[Any], Any]


def copier(target: type) -> Copier:
    """A function that builds the target dataclass, and those within it, from an object with the same attributes."""
    names = [field.name for field in fields(target)]

    @cache
    def nested() -> list[tuple[str, Copier]]:
        """Found at first use, since a dataclass may hold another of its own kind."""
        hints = get_type_hints(target)
        return [(name, part) for name in names if (part := _copier_of(hints[name]))]

    def copy(source: Any) -> Any:
        # Filling the attributes at once is several times quicker than a frozen dataclass's own constructor.
        made: Any = object.__new__(target)
        values, given = vars(made), vars(source)
        for name in names:
            values[name] = given[name]
        for name, part in nested():
            values[name] = part(values[name])
        return made

    return copy


@cache
def _copier_of(kind: Any) -> Copier | None:
    """The copier for a field's type; None where the value can be shared as it is."""
    if isinstance(kind, type) and (is_dataclass(kind) or issubclass(kind, Enum)):
        return copier(kind) if is_dataclass(kind) else kind
    origin, parts = get_origin(kind), [part for part in get_args(kind) if part not in (NoneType, ...)]
    inner = _copier_of(parts[0]) if origin in (tuple, Union, UnionType) and len(parts) == 1 else None
    if inner is None:
        return None
    if origin is tuple:
        return lambda values: tuple(map(inner, values))
    return lambda value: None if value is None else inner(value)
