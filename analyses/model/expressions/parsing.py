"""From typed text to a tree, by a closed grammar. Nothing is ever given to `eval`.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("-" | "+") signed | atom ["^" signed | superscript]
atom    = number | name | `any name` | constant ["(" ")"] | function "(" sum {"," sum} ")" | "(" sum ")"
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

from analyses.model.expressions.functions import CONSTANTS, NAMED_FUNCTIONS
from analyses.model.expressions.tree import Tree, call, subtrees, to_the_power
from analyses.tables import find_column
from analyses.tables.headings import name_and_unit
from analyses.tables.lookup import UnknownColumn, column_named
from analyses.tables.table import ColumnInfo
from analyses.text.digits import count
from analyses.text.notices import Refusal
from analyses.text.numerals import PLAIN_NUMBER, from_superscript
from analyses.text.wording import listed, shortened

MAX_LENGTH = 1000
MAX_DEPTH = 20  # of brackets, signs and powers within one another
MAX_PARTS = 120  # names, numbers, operators and functions

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = rf"(?:[^\W{_RAISED}]|\.)"
_TOKEN = re.compile(
    rf"(?P<number>{PLAIN_NUMBER}(?!{_LETTER}|\.))|(?P<word>{_LETTER}+)"
    rf"|(?P<quoted>`(?:[^`]|``)+`)|(?P<raised>⁻?[{_RAISED}]+)|(?P<sign>\*\*|\S)"
)
_SIGNS = {"−": "-", "×": "*", "·": "*", "÷": "/", "**": "^"}


class BadExpression(Refusal):
    """Text that cannot be parsed. `position` counts the characters before the fault, and `length` those in it."""

    def __init__(self, text: str, position: int, problem: str, field: str, length: int = 0) -> None:
        place = f"at “{text[position : position + 20]}”" if position < len(text) else "at its end"
        super().__init__("bad_expression", f"“{shortened(text)}” cannot be read {place}. {problem}", field=field)
        self.position, self.length, self.problem = position, length, problem


class _Lexeme(NamedTuple):
    kind: str  # a group of _TOKEN, or the sign itself, or "end"
    text: str
    position: int


def tree_over(columns: Sequence[ColumnInfo], text: str, field: str) -> Tree:
    """What the text means in a table: the column of that very name, or else an expression over its columns."""
    column = cache(partial(_column, columns, field=field))
    try:
        return column(text)
    except UnknownColumn:
        if not _looks_calculated(columns, text[:MAX_LENGTH]):
            raise
    try:
        return parse(text, field, column)
    except Refusal:
        _require_backticks(columns, text[:MAX_LENGTH], field)
        raise


def _column(columns: Sequence[ColumnInfo], reference: str, field: str) -> str:
    """The column that a name stands for. Beside a column T, t is still `t (s)`."""
    name = reference.strip()
    is_exact = any(info.name == name for info in columns)
    return name if is_exact else named_without_unit(columns, name) or find_column(columns, reference, field)


def names_a_column(columns: Sequence[ColumnInfo], text: str) -> bool:
    """Whether `tree_over` would take the text as a column's name."""
    return bool(named_without_unit(columns, text) or column_named(columns, text))


def column_in_equation(columns: Sequence[ColumnInfo], word: str) -> str | None:
    """The column that a word of an equation stands for. A letter but x must be in its case, as a and A often differ."""
    name = column_named(columns, word)
    return name if name == word or len(word) > 1 or word.lower() == "x" else None


def named_without_unit(columns: Sequence[ColumnInfo], name: str) -> str | None:
    """The one column that has this name and then a unit, as `T (s)` has T."""
    starting = (info.name for info in columns if info.name.startswith(name))
    found = [each for each in starting if (name_and_unit(each) or ("",))[0] == name]
    return found[0] if name and len(found) == 1 else None


def with_quoted_names_hidden(text: str) -> str:
    """The text with backticks in place of each name that stands between them, so that all else keeps its place."""
    return re.sub("`[^`]*`", lambda quoted: "`" * len(quoted[0]), text)


def _require_backticks(columns: Sequence[ColumnInfo], text: str, field: str) -> None:
    """Points at a name that stands bare in the text, though it cannot."""
    unquoted = with_quoted_names_hidden(text).lower()
    names = [info.name for info in columns if info.name.lower() in unquoted and not is_bare_name(info.name)]
    if name := max((name for name in names if not name.isdecimal()), key=len, default=""):
        problem = f"Put this name in backticks: `{name}`."
        raise BadExpression(text, unquoted.index(name.lower()), problem, field, len(name)) from None


def _looks_calculated(columns: Sequence[ColumnInfo], text: str) -> bool:
    """Whether it is more likely an expression than a mistyped name, such as “Weight (kg)” or “follow-up”."""
    tokens = list(_lexemes(text))
    kinds = {token.kind for token in tokens}
    if kinds & {"quoted", "raised", "^", "*", "+"} or "(" in (tokens[0].kind, *_after_functions(tokens)):
        return True
    names = {word for info in columns for word in info.name.casefold().split()}
    return bool(kinds & {"-", "/", "("}) and any(
        token.kind == "number" or token.text.casefold() in names for token in tokens
    )


def _after_functions(tokens: list[_Lexeme]) -> Iterator[str]:
    return (following.kind for token, following in pairwise(tokens) if token.text.lower() in NAMED_FUNCTIONS)


def parse(text: str, field: str, resolve: Callable[[str], str] = str) -> Tree:
    """The tree of an expression. `resolve` gives the exact name for one as typed, or raises a Refusal."""
    if len(text) > MAX_LENGTH:
        raise BadExpression(text, MAX_LENGTH, f"An expression can have {MAX_LENGTH:,} characters.", field)
    tree = _Parser(text, field, resolve).whole()
    if sum(1 for _ in subtrees(tree)) > MAX_PARTS:
        raise BadExpression(text, 0, f"An expression can have {MAX_PARTS} names, numbers and signs.", field)
    return tree


def is_bare_name(name: str) -> bool:
    """Whether a name can stand in an expression without backticks."""
    token = _TOKEN.fullmatch(name)
    return token is not None and token.lastgroup == "word" and not constant_named(name)


def constant_named(word: str) -> str | None:
    name = "pi" if word == "π" else word.lower()
    return name if name in CONSTANTS else None


def _lexemes(text: str) -> Iterator[_Lexeme]:
    for found in _TOKEN.finditer(text):
        kind = _SIGNS.get(found[0], found[0]) if found.lastgroup == "sign" else str(found.lastgroup)
        yield _Lexeme(kind, found[0], found.start())
    yield _Lexeme("end", "", len(text))


class _Parser:
    def __init__(self, text: str, field: str, resolve: Callable[[str], str]) -> None:
        self.text, self.field, self.resolve = text, field, resolve
        self.ahead = list(_lexemes(text))[::-1]

    def whole(self) -> Tree:
        tree = self._sum(0)
        self._expect("end", "Put +, -, *, / or ^ between two values, and a name of several words in `backticks`.")
        return tree

    def _take(self, *kinds: str) -> _Lexeme | None:
        return self.ahead.pop() if self.ahead[-1].kind in kinds else None

    def _expect(self, kind: str, problem: str) -> None:
        if not self._take(kind):
            raise self._fault(self.ahead[-1], problem)

    def _fault(self, token: _Lexeme, problem: str) -> BadExpression:
        return BadExpression(self.text, token.position, problem, self.field, len(token.text))

    def _sum(self, depth: int) -> Tree:
        tree = self._product(depth)
        while sign := self._take("+", "-"):
            tree = call(sign.kind, tree, self._product(depth))
        return tree

    def _product(self, depth: int) -> Tree:
        tree = self._signed(depth)
        while sign := self._take("*", "/"):
            right = self._signed(depth)
            tree = call("inverse", right) if sign.kind == "/" and tree == 1 else call(sign.kind, tree, right)
        return tree

    def _signed(self, depth: int) -> Tree:
        if depth > MAX_DEPTH:
            raise self._fault(self.ahead[-1], f"Brackets and powers can lie {MAX_DEPTH} deep.")
        if sign := self._take("-", "+"):
            operand = self._signed(depth + 1)
            if sign.kind == "+":
                return operand
            return -operand if isinstance(operand, float) else call("negative", operand)
        base = self._atom(depth)
        if raised := self._take("raised"):
            return to_the_power(base, self._number(raised, from_superscript(raised.text)))
        return to_the_power(base, self._signed(depth + 1)) if self._take("^") else base

    def _atom(self, depth: int) -> Tree:
        if number := self._take("number"):
            return self._number(number, number.text)
        if quoted := self._take("quoted"):
            return self.resolve(quoted.text[1:-1].replace("``", "`"))
        if word := self._take("word"):
            return self._function(word, depth) if self._take("(") else self._name(word.text)
        self._expect("(", "A name, a number or a bracket belongs here.")
        tree = self._sum(depth + 1)
        self._expect(")", "A closing bracket belongs here.")
        return tree

    def _number(self, token: _Lexeme, digits: str) -> float:
        if not math.isfinite(number := float(digits)):
            raise self._fault(token, "That number is too large.")
        return number

    def _name(self, word: str) -> Tree:
        """A column or a constant. A table's own column called pi comes first, and then the constant is pi()."""
        if not (constant := constant_named(word)):
            return self.resolve(word)
        try:
            return call(constant) if self.resolve is str else self.resolve(word)
        except Refusal:
            return call(constant)

    def _function(self, word: _Lexeme, depth: int) -> Tree:
        if constant := constant_named(word.text):
            self._expect(")", "Put * between it and a bracket.")
            return call(constant)
        name = word.text.lower()
        if name == "log":
            raise self._fault(word, "Write ln for the natural logarithm, or log10 for the one to base 10.")
        if name not in NAMED_FUNCTIONS:
            raise self._fault(word, f"The functions are {listed(list(NAMED_FUNCTIONS))}.")
        arguments = [self._sum(depth + 1)]
        while self._take(","):
            arguments.append(self._sum(depth + 1))
        self._expect(")", "A closing bracket belongs here.")
        wanted = NAMED_FUNCTIONS[name].arguments
        if wanted is not None and wanted != len(arguments):
            raise self._fault(word, f"{name} takes {count(wanted, 'value')}. Write decimals with a point.")
        if wanted is None and len(arguments) == 1:  # In R, this would be the mean of a whole column.
            problem = f"{name} works across a row, as in {name}(a, b, c). To centre a column, subtract a number."
            raise self._fault(word, problem)
        return call(name, *arguments)
