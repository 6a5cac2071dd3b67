"""A tree as text: as it is typed, as a name, as a label, and in Python and R."""

from collections.abc import Callable, Sequence
from typing import Final, Literal

from analyses.model.expressions.functions import CONSTANTS, FUNCTIONS, Grip
from analyses.model.expressions.parsing import is_bare_name, names_a_column
from analyses.model.expressions.tree import Call, Tree
from analyses.tables.table import ColumnInfo
from analyses.text.digits import figure_in_full, number_text, superscript

Dialect = Literal["text", "guarded", "label", "python", "r"]
Piece = tuple[str, Grip]
Neighbours = Sequence[ColumnInfo] | None  # the columns among which a text will be read
ANY_COLUMNS: Final = None  # for a remedy, which is stored with the fit and knows only the columns that it used


def typed_form(tree: Tree) -> str:
    """The tree as a person would type it. What is to be read back goes through `typed_among`."""
    return tree if isinstance(tree, str) else spelt(tree, "text", _quoted)[0]


def typed_among(columns: Neighbours, tree: Tree) -> str:
    """The text that `tree_over` reads back as this tree: in brackets, if a column of that very name would win."""
    if isinstance(tree, str):
        return tree
    if columns is ANY_COLUMNS:
        return f"({spelt(tree, 'guarded', _quoted)[0]})"
    is_shadowed = any(names_a_column(columns, name) for name in CONSTANTS)
    text = spelt(tree, "guarded" if is_shadowed else "text", _quoted)[0]
    while names_a_column(columns, text):
        text = f"({text})"
    return text


def typed_interaction(members: Sequence[Tree], columns: Neighbours) -> str:
    """The text that the option `interact` reads back as these members."""
    return ":".join(
        _quoted(tree)[0] if isinstance(tree, str) and {":", "`"} & set(tree) else typed_among(columns, tree)
        for tree in members
    )


def name_of(tree: Tree) -> str:
    """What a table of results calls it: the typed form, without backticks."""
    return tree if isinstance(tree, str) else spelt(tree, "text", lambda name: (name, Grip.ATOM))[0]


def spelt(tree: Tree, dialect: Dialect, leaf: Callable[[str], Piece]) -> Piece:
    """The tree in a dialect, with only the brackets that it needs. `leaf` writes each name."""
    if isinstance(tree, str):
        return leaf(tree)
    if not isinstance(tree, Call):
        return _numeral(tree, dialect)
    operands = [spelt(argument, dialect, leaf) for argument in tree.arguments]
    if dialect == "label" and tree.function == "^" and isinstance(power := tree.arguments[1], float) and not power % 1:
        return held(operands[0], Grip.ATOM) + superscript(int(power)), Grip.POWER
    function = FUNCTIONS[tree.function]
    spelling = getattr(function, dialect) or function.text
    needs = spelling.needs or [Grip.LOOSE] * len(operands)
    texts = [held(operand, need) for operand, need in zip(operands, needs, strict=True)]
    has_sum = any(grip is Grip.SUM for _, grip in operands)
    template = spelling.around_sums if has_sum and spelling.around_sums else spelling.template
    return template.format(*texts, all=", ".join(texts), count=len(texts)), spelling.grip


def held(piece: Piece, need: Grip) -> str:
    """The piece's text, in brackets unless it holds together as tightly as is needed."""
    text, grip = piece
    return text if grip >= need else f"({text})"


def _quoted(name: str) -> Piece:
    return name if is_bare_name(name) else "`" + name.replace("`", "``") + "`", Grip.ATOM


def _numeral(number: float, dialect: Dialect) -> Piece:
    text = figure_in_full(number) if dialect == "label" else number_text(number)
    if "×" in text:
        return text, Grip.PRODUCT
    return text, Grip.SIGN if number < 0 else Grip.ATOM
