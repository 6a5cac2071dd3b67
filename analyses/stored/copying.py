"""Copying between the domain's dataclasses and the stored records, whose fields have the same names."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, Generic, TypeVar, Union, get_args, get_origin, get_type_hints

from pydantic import TypeAdapter

Copier = Callable[[Any], Any]
_Value = TypeVar("_Value")


class StoredJson(Generic[_Value]):
    """Writes and reads a dataclass by way of the record that fixes its stored shape."""

    def __init__(self, kind: type[_Value], record: type) -> None:
        self._adapter: TypeAdapter[Any] = TypeAdapter(record)
        self._as_record, self._as_value = copier(record), copier(kind)

    def written(self, value: _Value) -> Any:
        """As dicts, lists and plain values."""
        return self._adapter.dump_python(self._as_record(value), mode="json")

    def read(self, stored: Any) -> _Value:
        return self._as_value(self._adapter.validate_python(stored))

    def written_as_bytes(self, value: _Value) -> bytes:
        return self._adapter.dump_json(self._as_record(value))

    def read_bytes(self, content: bytes) -> _Value:
        return self._as_value(self._adapter.validate_json(content))


def copier(target: type) -> Copier:
    """A function that builds the target dataclass, and those within it, from an object with the same attributes."""
    names = [field.name for field in fields(target)]

    @cache
    def nested() -> list[tuple[str, Copier]]:
        """The fields that need copiers of their own. They are found at first use, since a type may hold itself."""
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
    if isinstance(kind, type) and is_dataclass(kind):
        return copier(kind)
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind
    origin, parts = get_origin(kind), [part for part in get_args(kind) if part not in (NoneType, ...)]
    inner = _copier_of(parts[0]) if origin in (tuple, Union, UnionType) and len(parts) == 1 else None
    if inner is None:
        return None
    if origin is tuple:
        return lambda values: tuple(map(inner, values))
    return lambda value: None if value is None else inner(value)
