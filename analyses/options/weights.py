"""Reading and writing the option `weights`, whose shorthand 1/x can be a column's name or a formula too."""

from collections.abc import Iterator

from analyses.fitting.result import Fit
from analyses.model.choices import Reciprocal
from analyses.model.expressions.parsing import tree_over
from analyses.model.expressions.tree import Tree
from analyses.model.expressions.writing import typed_among
from analyses.model.spec import RECIPROCAL_WEIGHTS
from analyses.options.controls import Control, Menu
from analyses.options.declaration import Columns
from analyses.tables.table import Kind


def read(text: str, name: str, columns: Columns) -> Tree | Reciprocal:
    return _shorthand(text) or tree_over(columns, text, name)


def written(weights: Tree | Reciprocal, columns: Columns) -> str:
    """The text that `read` reads back as these weights."""
    if isinstance(weights, Reciprocal):
        return weights.key
    text = typed_among(columns, weights)
    if not _shorthand(text):
        return text
    return f"`{text}`" if isinstance(weights, str) else f"({text})"


def offer(fit: Fit, columns: Columns) -> Iterator[Control]:
    chosen = () if fit.choices.weights is None else (written(fit.choices.weights, columns),)
    numbers = (written(info.name, columns) for info in columns if info.kind is Kind.NUMBER)
    offered = {text: _label(text) for text in (*RECIPROCAL_WEIGHTS, *numbers, *chosen)}
    yield Menu("Weights", {"": "1/σ²" if fit.spec.errors_are_known else "none", **offered}, chosen=chosen)


def _label(text: str) -> str:
    return f"the column {text.strip('`')}" if text[0] == "`" and _shorthand(text.strip("`")) else text


def _shorthand(text: str) -> Reciprocal | None:
    key = text.lower().replace(" ", "").replace("²", "^2")
    return Reciprocal(key) if key in RECIPROCAL_WEIGHTS else None
