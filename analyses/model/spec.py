"""A model: the rows that it uses, its response and predictors as trees, and its weights."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from analyses.model.curves import CURVES, Formula
from analyses.model.expressions.tree import Call, Tree, call, names_in, to_the_power
from analyses.model.expressions.writing import name_of
from analyses.model.uncertainty import Uncertainty, precision_of, sensitivities
from analyses.tables.table import ColumnInfo, Kind

MAX_DEGREE = 10
MAX_TERMS = 50
MAX_WAYS = 3  # predictors in one interaction
MAX_EXCLUDED = 20_000
RECIPROCAL_WEIGHTS = {"1/x": 1.0, "1/x^2": 2.0}  # each with its power of x


class Transform(StrEnum):
    """The functions that have a shorthand. Around the whole of y, they are undone in every prediction."""

    LN = "ln"
    LOG10 = "log10"
    SQRT = "sqrt"
    INVERSE = "inverse"


_TRANSFORMS = {transform.value: transform for transform in Transform}


@dataclass(frozen=True)
class Filter:
    """Keeps rows within a range (ends included; ISO text for a date column), or with one of some levels."""

    column: str
    low: str | None = None
    high: str | None = None
    levels: tuple[str, ...] = ()

    @property
    def as_typed(self) -> list[str]:
        """The values of the request field that ask for it."""
        return [assignment(self.column, value) for value in self.levels or [f"{self.low or ''}..{self.high or ''}"]]


@dataclass(frozen=True)
class Exclusion:
    """Rows left out by hand for one reason. A row is in only one exclusion."""

    rows: tuple[int, ...]  # from 1
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    """All of a model but y, x and the weights. Columns are named exactly as the table names them."""

    interactions: tuple[tuple[Tree, ...], ...] = ()  # each is a product of some of x
    intercept: bool = True
    robust: bool = False
    exclusions: tuple[Exclusion, ...] = ()
    filters: tuple[Filter, ...] = ()
    missing_codes: tuple[tuple[str, float], ...] = ()  # (column, value that stands for "missing")
    categorical: tuple[str, ...] = ()  # number columns to treat as categories
    baselines: tuple[tuple[str, str], ...] = ()  # (column, level)
    curve: str | None = None  # a key of CURVES
    equation: Tree | None = None  # over the columns of x, and parameters
    start: tuple[tuple[str, float], ...] = ()  # (parameter, value)
    by: str | None = None  # the model is fitted for each level of this column
    also_y: tuple[str, ...] = ()  # or for each of these columns too, in the place of y's
    uncertainties: tuple[Uncertainty, ...] = ()
    weight_by_uncertainty: bool = True  # where y has one, and no other weights are given

    @property
    def is_curve(self) -> bool:
        return self.curve is not None or self.equation is not None

    def kind_of(self, column: ColumnInfo) -> Kind:
        """What the model takes a column as. One that it treats as categories is text, whatever its cells hold."""
        return Kind.TEXT if column.name in self.categorical else column.kind

    @property
    def exclude(self) -> tuple[int, ...]:
        """Every row left out by hand, in order."""
        return tuple(sorted(row for exclusion in self.exclusions for row in exclusion.rows))

    @property
    def exclude_reason(self) -> str:
        """Every reason given for leaving rows out."""
        return "; ".join(dict.fromkeys(exclusion.reason for exclusion in self.exclusions if exclusion.reason))

    def missing_codes_of(self, column: str) -> list[float]:
        return [code for name, code in self.missing_codes if name == column]


@dataclass(frozen=True)
class ModelSpec(ModelSettings):
    y: Tree
    x: tuple[Tree, ...]
    weights: Tree | None = field(default=None, kw_only=True)
    origins: tuple[tuple[str, str], ...] = ()  # (column, ISO date) to count days from, if not from the earliest used

    @property
    def is_grouped(self) -> bool:
        return self.by is not None or bool(self.also_y)

    @cached_property
    def of_one_group(self) -> "ModelSpec":
        return replace(self, by=None, also_y=())

    @property
    def family(self) -> str:
        """How the model, or each group's, is fitted: a key in `fitting/families.py` and `report/families.py`."""
        if self.is_curve:
            return "curve"
        if not self.errors_are_known:
            return "least_squares"
        return "york" if len(self.weighed) > 1 else "known_errors"

    @cached_property
    def errors_are_known(self) -> bool:
        """Whether the weights are 1/σ², so that standard errors need nothing from the scatter."""
        return self.weights == precision_of(self.y)

    def is_uncertain(self, *trees: Tree) -> bool:
        return any(sensitivities(tree, self.uncertainties) for tree in trees)

    @property
    def is_straight(self) -> bool:
        """Whether the model is one straight line on its fitted scale, provided that its x is a number."""
        return len(self.x) == 1 and not self.is_curve

    @property
    def weighed(self) -> tuple[Tree, ...]:
        """The trees whose uncertainties enter the fit. Those of x do so only for a straight line, which is York's."""
        if not self.errors_are_known:
            return ()
        return (self.y, *self.x) if self.is_straight and self.is_uncertain(*self.x) else (self.y,)

    @cached_property
    def formula(self) -> Formula:
        """What a curve fits."""
        return CURVES[str(self.curve)].formula if self.equation is None else Formula.of(self.equation, self.x_columns)

    @cached_property
    def x_columns(self) -> tuple[str, ...]:
        """The columns that the predictors use, in order of first use. A prediction needs a value of each."""
        return names_in(*self.x)

    @property
    def weight_columns(self) -> tuple[str, ...]:
        return () if self.weights is None else names_in(self.weights)

    @cached_property
    def modelled_columns(self) -> tuple[str, ...]:
        return names_in(*self.x, self.y, *self.also_y, *self.weight_columns)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """Every column that the analysis uses, which is all that a viewer may get."""
        sizes = (name for each in self.uncertainties for name in each.size_columns)
        return tuple(dict.fromkeys((*self.needed_columns, *sizes)))

    @cached_property
    def needed_columns(self) -> tuple[str, ...]:
        """The columns in which a row must have a value. It can do without an error bar that is only drawn."""
        reaching = (each for tree in self.weighed for each in sensitivities(tree, self.uncertainties))
        sizes = (name for each in reaching for name in each.size_columns)
        of_rows = filter(None, (self.by, *(kept.column for kept in self.filters)))
        return tuple(dict.fromkeys((*self.modelled_columns, *sizes, *of_rows)))

    @cached_property
    def bases(self) -> tuple[Tree, ...]:
        """The x that are not powers of another x. Every term is a product of these, or of their levels."""
        return tuple(dict.fromkeys(self.as_power(tree)[0] for tree in self.x))

    def as_power(self, tree: Tree) -> tuple[Tree, int]:
        """One of x as a base and a whole power of it. The power is 1 unless the base is among x too."""
        match tree:
            case Call("^", (base, float(power))) if base in self.x and power in range(2, MAX_DEGREE + 1):
                root, inner = self.as_power(base)
                return root, inner * int(power)
        return tree, 1

    @cached_property
    def is_polynomial(self) -> bool:
        """Whether the terms are the first x and then its powers in turn, as in a straight line or a quadratic."""
        return bool(self.x) and not (self.interactions or self.is_curve) and self.x == powers_of(self.x[0], len(self.x))

    @property
    def degree(self) -> int:
        """The degree of a polynomial; 1 for any other model."""
        return len(self.x) if self.is_polynomial else 1

    @property
    def first_slope(self) -> int:
        """The position of the first term that is not the intercept."""
        return 1 if self.intercept else 0

    @property
    def y_transform(self) -> Transform | None:
        return peeled(self.y)[0]

    @property
    def is_curved(self) -> bool:
        """Whether the fit bends when it is drawn in the original units of x and y."""
        return self.is_curve or bool(self.y_transform) or any(isinstance(tree, Call) for tree in self.x)

    @property
    def weight_column(self) -> str | None:
        return self.weights if isinstance(self.weights, str) else None

    @cached_property
    def weights_follow_x(self) -> bool:
        """Whether a new row's weight can be worked out from its predictors."""
        is_formula = isinstance(self.weights, Call) and not self.errors_are_known
        return is_formula and set(self.weight_columns) <= set(self.x_columns)

    @property
    def weights_are_given(self) -> bool:
        """Whether each row brings its own weight, so that a new row's has to be given or assumed."""
        return self.weights is not None and not self.weights_follow_x

    @property
    def weights_shorthand(self) -> str | None:
        """The key of RECIPROCAL_WEIGHTS that the weights amount to, if any."""
        if len(self.x_columns) != 1 or not self.weights_follow_x:
            return None
        return next((key for key in RECIPROCAL_WEIGHTS if reciprocal(key, self.x_columns[0]) == self.weights), None)

    @property
    def weights_name(self) -> str | None:
        if self.errors_are_known:
            return "1/σ²"
        return None if self.weights is None else self.weights_shorthand or name_of(self.weights)


def assignment(column: str, value: str) -> str:
    """`column=value`. A space keeps a column named T=1 from taking in the level 1=p of T."""
    return f"{column} ={value}" if "=" in value and "=" not in column else f"{column}={value}"


def powers_of(base: Tree, degree: int) -> tuple[Tree, ...]:
    return tuple(to_the_power(base, float(power)) for power in range(1, degree + 1))


def reciprocal(shorthand: str, column: str) -> Tree:
    """The tree that a key of RECIPROCAL_WEIGHTS stands for."""
    return call("inverse", to_the_power(column, RECIPROCAL_WEIGHTS[shorthand]))


def peeled(tree: Tree) -> tuple[Transform | None, Tree]:
    """The transform around the whole of a tree, if there is one, and what it is applied to."""
    if isinstance(tree, Call) and tree.function in _TRANSFORMS:
        return _TRANSFORMS[tree.function], tree.arguments[0]
    return None, tree
