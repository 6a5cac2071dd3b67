"""What is declared of an option, and how options edit the typed value that they describe."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from analyses.fitting.result import Fit
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import typed_among
from analyses.options.controls import Control
from analyses.options.fields import Fields, one, several
from analyses.tables import find_column
from analyses.tables.table import ColumnInfo
from analyses.text.notices import Refusal
from analyses.text.wording import shortened

Columns = Sequence[ColumnInfo]
Reader = Callable[[str, str, Columns], Any]  # given one text, the option's name and the table's columns
Writer = Callable[[Any, Columns], str]  # one value, as its reader takes it among these columns
Offer = Callable[[Fit, Columns], Iterable[Control]]  # the controls that suit a fit, which may be none
_Target = TypeVar("_Target")

_FLAGS = {"true": True, "1": True, "yes": True, "on": True, "false": False, "0": False, "no": False, "off": False}


def as_sent(text: str, name: str, columns: Columns) -> str:
    return text


def as_written(value: object, columns: Columns) -> str:
    return str(value)


def tree_written(tree: Tree, columns: Columns) -> str:
    return typed_among(columns, tree)


def column_name(text: str, name: str, columns: Columns) -> str:
    return find_column(columns, text, name)


def whole_number(text: str, name: str, columns: Columns) -> int:
    digits = text.strip()
    if not (digits.isdecimal() and len(digits) < 10):
        raise Refusal("bad_option", f"“{name}” takes a whole number, not “{text}”.", field=name)
    return int(digits)


def true_or_false(text: str, name: str, columns: Columns) -> bool:
    if text.strip().lower() not in _FLAGS:
        raise Refusal("bad_option", f"“{name}” is true or false, not “{text}”.", field=name)
    return _FLAGS[text.strip().lower()]


@dataclass(frozen=True)
class RequestOption:
    """A request field. Sent empty, it goes back to its default. The value of one that repeats is a tuple."""

    name: str
    help: str
    read: Reader = as_sent
    write: Writer = as_written
    words: tuple[str, ...] = ()  # all that it can be, for `word_sent`
    most: int = 1  # times that it may be given
    adds: bool = False  # to the present values, unless "" is among the new ones; otherwise it replaces them
    control: Control | Offer | None = None  # in the form of options, or in that of the reading
    phrase: str = ""  # how a list of analyses words it, with {} for the values
    # Where its value is kept: the attribute of that name, unless these say otherwise.
    attribute: str = ""
    get: Callable[[Any], Any] | None = None
    put: Callable[[Any, Any], Any] | None = None

    @property
    def repeats(self) -> bool:
        return self.most > 1

    def require_at_most(self, given: int) -> None:
        if given > self.most:
            message = f"“{self.name}” can have up to {self.most:,} values, not {given:,}."
            raise Refusal("too_many_values", message, field=self.name)

    def adds_to(self, fields: Fields) -> bool:
        return self.adds and "" not in fields[self.name]

    def value_sent(self, fields: Fields, columns: Columns, default: Any) -> Any:
        if self.repeats:
            texts = several(fields, self.name)
            self.require_at_most(len(texts))
            return tuple(self.read(text, self.name, columns) for text in texts)
        text = one(fields, self.name)
        return default if text is None else self.read(text, self.name, columns)

    def word_sent(self, fields: Fields) -> str | None:
        word = one(fields, self.name)
        if word is not None and word not in self.words:
            message = f"“{self.name}” takes {' or '.join(self.words)}, not “{shortened(word)}”."
            raise Refusal("bad_option", message, field=self.name)
        return word

    def value_in(self, target: Any) -> Any:
        return self.get(target) if self.get else getattr(target, self.attribute or self.name)

    def texts_in(self, target: Any, blank: Any, columns: Columns) -> list[str]:
        """Its value in the target, as a request writes it; nothing if it is as in `blank`."""
        if (value := self.value_in(target)) == self.value_in(blank):
            return []
        return [self.write(each, columns) for each in (value if self.repeats else [value])]

    def with_value(self, target: Any, value: Any) -> Any:
        return self.put(target, value) if self.put else replace(target, **{self.attribute or self.name: value})


def by_name(*options: RequestOption) -> dict[str, RequestOption]:
    return {option.name: option for option in options}


def values_sent(options: Iterable[RequestOption], fields: Fields, columns: Columns, blank: Any) -> dict[str, Any]:
    """The typed value of each option that was sent. `blank` holds the defaults."""
    sent = (option for option in options if option.name in fields)
    return {option.name: option.value_sent(fields, columns, option.value_in(blank)) for option in sent}


def with_values(
    options: Iterable[RequestOption], target: _Target, values: Mapping[str, Any], fields: Fields
) -> _Target:
    """The target, edited by the values that these fields gave."""
    for option in options:
        if option.name in values:
            value = values[option.name]
            if option.adds:
                kept = option.value_in(target) if option.adds_to(fields) else ()
                value = tuple(dict.fromkeys((*kept, *value))) if kept else value
                option.require_at_most(len(value))
            target = option.with_value(target, value)
    return target


def fields_of(options: Iterable[RequestOption], target: Any, blank: Any, columns: Columns) -> dict[str, list[str]]:
    """The fields that ask for the target: one for each option that is not as in `blank`."""
    return {option.name: texts for option in options if (texts := option.texts_in(target, blank, columns))}
