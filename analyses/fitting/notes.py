"""What the reader of a result should know about how it was reached."""

from collections.abc import Iterator, Sequence

from analyses.by_hand.exact import Sums
from analyses.fitting.data import ModelData
from analyses.fitting.result import ModelRow, Term
from analyses.fitting.selection import numbers_in
from analyses.fitting.variables import cells_at
from analyses.model.terms import on_their_own
from analyses.tables import suspected_missing_codes
from analyses.tables.table import Column, Kind, Table
from analyses.text.digits import count, figure_in_full, number_text
from analyses.text.notices import Note, Option
from analyses.text.wording import listed

_HIGH_VIF = 10
_ROUNDING_SHARE = 1e-26  # of the total sum of squares: scatter in about the fourteenth digit


def notes_on(table: Table, data: ModelData, sums: Sums, terms: Sequence[Term], model: ModelRow) -> tuple[Note, ...]:
    """The notes on a sum of terms."""
    return tuple(dict.fromkeys((*notes_on_rows(table, data, model), *_on_model(data, sums, terms))))


def notes_on_rows(table: Table, data: ModelData, model: ModelRow) -> tuple[Note, ...]:
    """The notes that apply to a fit of any family."""
    of_columns = [
        note for name in data.spec.columns for note in table[name].info.notes if _applies(note, table[name], data)
    ]
    notes = (*_missing_codes(table, data), *of_columns, *_on_scatter(data, model), *_on_scales(data))
    return tuple(dict.fromkeys(notes))


def _applies(note: Note, column: Column, data: ModelData) -> bool:
    """Whether a column's note still says something about this model."""
    if note.code in ("labelled_codes", "value_labels"):
        return (note.code == "value_labels") == (column.info.name in data.spec.categorical)
    if note.code == "labelled_missing_code":
        ((_, assignment),) = note.options[0].fields
        return _rows_with(float(assignment.rpartition("=")[2]), column, data) > 0
    return True


def _rows_with(code: float, column: Column, data: ModelData) -> int:
    return int((numbers_in(cells_at(column, data.rows - 1)) == code).sum())


def _missing_codes(table: Table, data: ModelData) -> Iterator[Note]:
    spec = data.spec
    for name in spec.columns:
        column = table[name]
        if name not in spec.modelled_columns or spec.kind_of(column.info) is not Kind.NUMBER:
            continue
        for code in suspected_missing_codes(column):
            if rows := _rows_with(code, column, data):
                shown = figure_in_full(code)
                yield Note(
                    "suspected_missing_code",
                    f"{name} is {shown} in {count(rows, 'row')}, far from its other values. That is often a code for "
                    "“missing”, but it has been used here as a real value.",
                    warning=True,
                    options=(Option(f"Treat {shown} as missing", (("missing", f"{name}={number_text(code)}"),)),),
                )


def _on_scatter(data: ModelData, model: ModelRow) -> Iterator[Note]:
    y = data.y.variable.name
    if not model.ss_total:
        message = f"{y} is the same in every row used, so there is nothing to explain: R² and p do not exist."
        yield Note("constant_y", message, warning=True)
    elif not model.df_residual:
        yield Note(
            "no_residual_df",
            f"With {count(model.n, 'row')} and as many coefficients, the fit passes through every row whatever the "
            "data. Standard errors, p-values and intervals need at least one more row.",
            warning=True,
        )
    elif not model.ss_residual:
        yield Note(
            "perfect_fit",
            f"Every row lies exactly on the fit. With no scatter, t, F and p do not exist. Was {y} "
            "calculated from the other values?",
        )
    elif model.ss_residual < _ROUNDING_SHARE * model.ss_total:
        yield Note(
            "near_perfect_fit",
            "The rows miss the fit only in their last digits, so the standard errors and p-values describe rounding. "
            f"Was {y} calculated from the other values?",
        )


def _is_yes_or_no(data: ModelData) -> bool:
    y = data.y.variable
    return (y.kind, y.low, y.high) == ("number", 0, 1) and not (data.y.original % 1).any()


def _on_scales(data: ModelData) -> Iterator[Note]:
    spec, y = data.spec, data.y.variable.name
    for variable in (*data.predictors, data.y.variable):
        if variable.origin:
            what = "time" if variable.is_time_of_day else "date"
            message = f"{variable.name} is counted in days since {variable.origin_text}, the earliest {what} used."
            yield Note("date_origin", message)
    if _is_yes_or_no(data):
        yield Note(
            "binary_y",
            f"{y} is only ever 0 or 1, so the fit estimates the chance of a 1. A straight line cannot keep that "
            "between 0 and 1, and its prediction intervals and R² mean little. Logistic regression, which Showfit "
            "does not do, is made for such data.",
            warning=True,
        )
    if spec.y_transform:
        yield Note(
            "transformed_y",
            f"R² and the residuals are on the transformed scale. Back in the units of {y}, the fit estimates its "
            "median, not its mean.",
        )


def _on_model(data: ModelData, sums: Sums, terms: Sequence[Term]) -> Iterator[Note]:
    spec = data.spec
    if not spec.intercept:
        yield Note(
            "through_origin",
            "Without an intercept, R² measures variation about 0, not about the mean. It is not comparable with the R² "
            "of a fit that has one, and is usually higher.",
        )
    if spec.robust:
        yield Note(
            "robust",
            "Standard errors, intervals and tests are robust (HC3). The ANOVA table, the derivation and the arithmetic "
            "check show the ordinary ones.",
        )
    # The levels of one category always overlap, by an amount that depends only on the choice of baseline.
    if inflated := [term.name for term in on_their_own(terms) if not term.has_level and (term.vif or 0) > _HIGH_VIF]:
        yield Note(
            "high_vif",
            f"{listed(inflated, 4)} can be largely predicted from the other predictors (VIF above {_HIGH_VIF}). "
            "That widens the intervals of separate coefficients, but does not harm predictions near the data.",
            warning=True,
        )
    if not sums.exact:
        yield Note(
            "rounded_sums",
            "A column spans too many orders of magnitude to be summed exactly in this model. The by-hand calculation "
            "rounded its smallest values, keeping at least 45 digits of the largest.",
        )
