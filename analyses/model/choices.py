"""A model as it is asked for, with its shorthand. Requests edit this, and only its `spec` is ever fitted."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain
from typing import Any

from analyses.model.curves import X
from analyses.model.expressions.parsing import column_in_equation
from analyses.model.expressions.tree import Call, Tree, call, names_in, substituted
from analyses.model.refusals import bad_option, require_columns_settled
from analyses.model.spec import (
    MAX_DEGREE,
    ModelSettings,
    ModelSpec,
    Transform,
    peeled,
    powers_of,
    reciprocal,
)
from analyses.model.uncertainty import in_use, precision_of
from analyses.tables.table import ColumnInfo, Kind, Table


@dataclass(frozen=True)
class Reciprocal:
    """Weights that follow the one predictor, whatever it is called. A tree would take `1/x` for a column's name."""

    key: str  # of RECIPROCAL_WEIGHTS


@dataclass(frozen=True)
class Choices(ModelSettings):
    """A model as a request gives it. A y or x that is absent has yet to be guessed."""

    y: Tree | None = None
    x: tuple[Tree, ...] = ()
    degree: int = 1
    x_transform: Transform | None = None  # applies to every x that is a number
    y_transform: Transform | None = None
    weights: Tree | Reciprocal | None = None

    @classmethod
    def of(cls, spec: ModelSpec, numbers: Collection[str]) -> "Choices":
        """The shortest way to ask for a model. `numbers` are the columns of x that it takes as numbers."""
        y_transform, y = peeled(spec.y)
        if isinstance(y, Call):
            y_transform, y = None, spec.y
        degree = spec.degree if spec.degree <= MAX_DEGREE else 1
        x = spec.x[:1] if degree > 1 else spec.x
        parts = {tree: peeled(tree) for tree in x if isinstance(tree, Call) or tree in numbers}
        transforms = {transform if inner in numbers else None for transform, inner in parts.values()}
        x_transform = transforms.pop() if len(transforms) == 1 else None
        bare = {tree: inner for tree, (_, inner) in parts.items()} if x_transform else {}
        weights = Reciprocal(spec.weights_shorthand) if spec.weights_shorthand else spec.weights
        settings: dict[str, Any] = _settings(spec, bare) | {
            "weights": None if spec.errors_are_known else weights,
            "uncertainties": tuple(each for each in spec.uncertainties if each.size is not None),
        }
        return cls(y, tuple(bare.get(tree, tree) for tree in x), degree, x_transform, y_transform, **settings)

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that is named."""
        weights = None if isinstance(self.weights, Reciprocal) else self.weights
        trees = (*self.x, self.y, weights, self.by, *self.also_y, *(kept.column for kept in self.filters))
        named = names_in(*(tree for tree in trees if tree is not None))
        sizes = (each.size_columns for each in self.uncertainties if set(names_in(each.of)) <= set(named))
        return tuple(dict.fromkeys(chain(named, *sizes)))

    def spec(self, table: Table) -> ModelSpec:
        """The model with its shorthand written out as trees, and without settings for columns that it does not use."""
        assert self.y is not None
        used, x_columns = self.columns, names_in(*self.x)
        require_columns_settled(table, used)
        kinds = {name: self.kind_of(table[name].info) for name in x_columns}
        numbers = [tree for tree in self.x if not isinstance(tree, str) or kinds[tree] is Kind.NUMBER]
        self._require_shorthand_applies(list(kinds.values()), has_numbers=bool(numbers))
        transformed: dict[Tree, Tree] = {tree: _within(self.x_transform, tree) for tree in numbers}
        x = tuple(transformed.get(tree, tree) for tree in self.x)
        settings: dict[str, Any] = _settings(self, transformed) | {
            # A code in a column that is no longer used would give away that column's name.
            "missing_codes": tuple(pair for pair in self.missing_codes if pair[0] in used),
            "categorical": tuple(name for name in self.categorical if name in x_columns),
            "baselines": tuple(pair for pair in self.baselines if pair[0] in x_columns),
            "exclusions": tuple(exclusion for exclusion in self.exclusions if exclusion.rows),
        }
        weights = self.weights
        settings["weights"] = reciprocal(weights.key, x_columns[0]) if isinstance(weights, Reciprocal) else weights
        if self.equation is not None:
            settings["equation"] = self._equation_over(x)
            x = tuple(name for name in names_in(settings["equation"]) if name in x_columns)
        x = powers_of(x[0], self.degree) if self.degree > 1 else x
        return _with_uncertainties(ModelSpec(_within(self.y_transform, self.y), x, **settings), table)

    def with_columns(self, new_names: Mapping[str, str], columns: Sequence[ColumnInfo]) -> "Choices":
        """The same choices among new columns, under their new names, less whatever uses a column that has none."""

        def is_kept(*trees: Tree | None) -> bool:
            return all(tree is not None and new_names.keys() >= set(names_in(tree)) for tree in trees)

        def renamed(trees: tuple[Tree, ...]) -> tuple[Tree, ...]:
            return tuple(substituted(tree, new_names) for tree in trees if is_kept(tree))

        def one(tree: Tree | None) -> Tree | None:
            return substituted(tree, new_names) if tree is not None and is_kept(tree) else None

        parameters = self._parameters_among(columns)
        equation = self.equation if is_kept(*self.x) else None
        start = tuple((parameters.get(name, name), value) for name, value in self.start)
        return replace(
            self,
            y=one(self.y),
            x=renamed(self.x),
            equation=None if equation is None else substituted(equation, {**new_names, **parameters}),
            start=start if is_kept(*self.x) else (),
            interactions=tuple(renamed(members) for members in self.interactions if is_kept(*members)),
            weights=self.weights if isinstance(self.weights, Reciprocal) else one(self.weights),
            filters=tuple(
                replace(kept, column=new_names[kept.column]) for kept in self.filters if is_kept(kept.column)
            ),
            missing_codes=tuple((new_names[name], code) for name, code in self.missing_codes if is_kept(name)),
            by=new_names.get(self.by) if self.by else None,
            also_y=tuple(new_names[name] for name in self.also_y if is_kept(name)),
            uncertainties=tuple(
                replace(each, of=substituted(each.of, new_names), size=one(each.size))
                for each in self.uncertainties
                if is_kept(each.of, each.size)
            ),
            categorical=tuple(new_names[name] for name in self.categorical if is_kept(name)),
            baselines=tuple((new_names[name], level) for name, level in self.baselines if is_kept(name)),
        )

    def _equation_over(self, x: tuple[Tree, ...]) -> Tree:
        """The equation with any transform of its columns written in, and the chosen predictor for the letter x."""
        assert self.equation is not None
        if set(self.x) <= set(names_in(self.equation)):
            return substituted(self.equation, dict(zip(map(str, self.x), x, strict=True)))
        if len(x) > 1:
            raise bad_option("equation", "There are several predictors, so write each one's name in place of x.")
        return substituted(self.equation, {X: x[0]})

    def _parameters_among(self, columns: Sequence[ColumnInfo]) -> dict[str, str]:
        """Each parameter of the equation with its new name. It gives way to a column that it would be taken for."""
        names = () if self.equation is None else names_in(self.equation)
        parameters = {name: name for name in names if name not in names_in(*self.x)}
        for name, new in parameters.items():
            while column_in_equation(columns, new) or (new != name and new in parameters.values()):
                new += "_"
            parameters[name] = new
        return parameters

    def _require_shorthand_applies(self, kinds: list[Kind], *, has_numbers: bool) -> None:
        """Refuses shorthand that has no meaning here. `kinds` are those of the columns that x uses."""
        if not 1 <= self.degree <= MAX_DEGREE:
            raise bad_option("degree", f"The degree must be from 1 to {MAX_DEGREE}, not {self.degree}.")
        if self.degree > 1 and self.is_curve:
            raise bad_option("degree", "Choose a polynomial or a curve, and not both.")
        if self.start and not self.is_curve:
            raise bad_option("start", "Only a curve or an equation has starting values.")
        if self.degree > 1 and (len(self.x) != 1 or Kind.TEXT in kinds):
            raise bad_option("degree", "A polynomial needs exactly one x, which holds numbers or dates.")
        if isinstance(self.weights, Reciprocal) and kinds != [Kind.NUMBER]:
            raise bad_option("weights", f"Weights of {self.weights.key} need exactly one x, which holds numbers.")
        if self.x_transform and not has_numbers:
            raise bad_option("x_transform", "Only numbers can be transformed, and no x here is a number.")


def _with_uncertainties(spec: ModelSpec, table: Table) -> ModelSpec:
    """The model with just the uncertainties that reach it, those of cells included, and the weights that they give."""
    trees = (spec.y, *spec.also_y, *spec.x)
    infos = (table[name].info for name in names_in(*trees))
    in_cells = [info.name for info in infos if info.has_uncertainty and spec.kind_of(info) is Kind.NUMBER]
    if not (in_cells or spec.uncertainties):
        return spec
    spec = replace(spec, uncertainties=in_use(spec.uncertainties, trees, in_cells))
    weighs = spec.weight_by_uncertainty and spec.weights is None and spec.is_uncertain(spec.y)
    return replace(spec, weights=precision_of(spec.y)) if weighs else spec


def _within(transform: Transform | None, tree: Tree) -> Tree:
    return call(transform.value, tree) if transform else tree


def _settings(model: ModelSettings, new_x: Mapping[Tree, Tree]) -> dict[str, Any]:
    """The settings by name, with the members of interactions following a change in x."""
    interactions = tuple(tuple(new_x.get(tree, tree) for tree in members) for members in model.interactions)
    return {field.name: getattr(model, field.name) for field in fields(ModelSettings)} | {"interactions": interactions}
